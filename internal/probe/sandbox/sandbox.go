// Package sandbox runs an untrusted program under bubblewrap. The program has
// no network but its own loopback, and writes only to memory of a fixed size,
// so that nothing is left to clean up however the run ends.
package sandbox

import (
	"errors"
	"net/http"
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
}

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
}

// Sandbox is a bubblewrap that has been seen to work.
type Sandbox struct {
	bubblewrap string
	// self is this executable, which runs again as the sandbox's first process.
	self string
}
