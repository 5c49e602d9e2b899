.PHONY: build test

build:
	go build -o bin/aftwake ./cmd/aftwake

test:
	go test ./...
