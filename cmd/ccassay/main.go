// Command ccassay analyses published Claude Code releases.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
)

func main() {
	postponeFirstCollection()
	os.Exit(run(context.Background(), process{
		arguments: os.Args[1:],
		getenv:    os.Getenv,
		environ:   os.Environ,
		stdin:     os.Stdin,
		stdout:    os.Stdout,
		stderr:    os.Stderr,
	}))
}

// postponeFirstCollection lets the heap reach 32 MB instead of 4, so that most commands end without a collection.
func postponeFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
