// Command ccassay analyses published Claude Code releases.
package main

import (
	"context"
	"os"
)

func main() {
	os.Exit(run(context.Background(), process{
		arguments: os.Args[1:],
		getenv:    os.Getenv,
		environ:   os.Environ,
		stdin:     os.Stdin,
		stdout:    os.Stdout,
		stderr:    os.Stderr,
	}))
}
