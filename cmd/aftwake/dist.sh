#!/bin/sh
# Builds a release archive into dist/ for each OS/ARCH given. Run it through `make dist`. It needs git, tar and zip.
set -eu

version=$(git describe --tags --always --dirty)
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) # dates the man pages
export SOURCE_DATE_EPOCH CGO_ENABLED=0

rm -rf dist
mkdir -p dist/common/completions dist/common/man
cp LICENSE README.md dist/common
go run ./cmd/internal/manual dist/common/man
for shell in bash zsh fish powershell; do
	go run ./cmd/aftwake completion $shell >dist/common/completions/aftwake.$shell
done
mv dist/common/completions/aftwake.powershell dist/common/completions/aftwake.ps1

for platform in "$@"; do
	os=${platform%/*} arch=${platform#*/}
	name=aftwake_${version}_${os}_$arch
	cp -R dist/common "dist/$name"
	GOOS=$os GOARCH=$arch go build -buildvcs=true -trimpath -ldflags='-s -w' -o "dist/$name/" ./cmd/aftwake
	if [ "$os" = windows ]; then
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -rf "dist/$name"
done

rm -rf dist/common
cd dist
if command -v sha256sum >/dev/null; then sha256sum aftwake_*; else shasum -a 256 aftwake_*; fi >checksums.txt
