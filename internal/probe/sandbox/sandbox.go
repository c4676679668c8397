// Package sandbox runs an untrusted program under bubblewrap. The program has
// no network but its own loopback, and writes only to memory of a fixed size,
// so that nothing is left to clean up however the run ends.
package sandbox

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"
)

// Address is where a job's Handler answers, on the sandbox's own loopback.
const Address = "127.0.0.1:8642"

// ErrUnavailable marks every error that says this machine cannot make a sandbox.
var ErrUnavailable = errors.New("no sandbox works here")

// Mount shows one file or folder of this machine inside the sandbox, read-only.
type Mount struct {
	Source, Target string
	// Executable lets the program run a file that could not be run where it is.
	Executable bool
}

// Job is one run of a program. Every path but a Mount's Source is inside the sandbox.
type Job struct {
	Command []string
	// Environment is the program's whole environment.
	Environment []string
	Mounts      []Mount
	// Scratch is the one folder, besides /tmp, that the program can write to.
	Scratch string
	// Files is what Scratch holds at the start.
	Files Files
	// Directory is where the program starts.
	Directory string
	Handler   http.Handler
	Deadline  time.Duration
	// Terminal gives the program a pseudo-terminal in place of pipes.
	Terminal bool
	// Watcher, if set, gets all that the program writes to stdout.
	Watcher io.Writer
	// Drive, if set, runs while the program does, and must return once its context ends. Without it, stdin is closed.
	Drive func(context.Context, Process)
}

// Process is a hold on a running program.
type Process struct {
	// Input is the program's stdin or terminal.
	Input io.WriteCloser
	// Scratch can hold anything, such as a named pipe, so open no file that is there already.
	Scratch *os.Root
	// Kill ends every process in the sandbox at once.
	Kill func()
}

// RelayCommand is a command for the sandbox that joins its stdin and stdout to a connection, which the Handler takes over at that path.
func RelayCommand(path string) []string { return []string{launcherPath, relayArgument, path} }

const launcherPath, relayArgument = "/.ccassay-launcher", "relay"

// Outcome is what a program left behind.
type Outcome struct {
	ExitCode int
	TimedOut bool
	// Output is the end of stdout and stderr.
	Output string
	// Files is the plain files and folders in Scratch.
	Files Files
	// Running is the time from the program's start to the end of its last process.
	Running time.Duration
	// CPU is the processor time of the program and of all that it started.
	CPU time.Duration
}

// Sandbox is a bubblewrap that has been seen to work.
type Sandbox struct {
	bubblewrap string
	// self is this executable, which runs again as the sandbox's first process.
	self string
	// isOld is set for a bubblewrap before 0.8, whose missing options the launcher makes up for.
	isOld bool
}
