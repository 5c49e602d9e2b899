// Manual writes a man page for each command into the folder that it is given.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"github.com/aftwake/aftwake/cmd/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	root := cli.NewRoot("aftwake")
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "aftwake"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
