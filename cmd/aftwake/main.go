// Aftwake explains a Kubernetes or OpenShift failure after the fact, from whatever was collected.
package main

import (
	"os"

	"github.com/aftwake/aftwake/cmd/internal/cli"
)

//go:generate sh -c "go run . rules -o markdown > ../../docs/rules.md"

func main() { os.Exit(cli.Main()) }
