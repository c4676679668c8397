package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxOutputBytes = 16 << 10
	maxHeaderBytes = 64 << 10
	maxConnections = 32
	// killGrace is how long the launcher has to end the sandbox before bubblewrap is killed.
	killGrace = 2 * time.Second
)

// Run runs a job, and returns once no process of it is left. A program that
// fails or passes its deadline gives an Outcome, not an error.
func (s *Sandbox) Run(ctx context.Context, job Job) (Outcome, error) {
	// --die-with-parent watches the thread that started bubblewrap.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	limited, cancel := context.WithTimeout(ctx, job.Deadline)
	defer cancel()

	control, inner, err := controlPair()
	if err != nil {
		return Outcome{}, err
	}
	defer func() { _ = control.Close() }()
	command, err := s.command(limited, job, inner)
	if err != nil {
		return Outcome{}, err
	}
	var output tail
	command.Stdout, command.Stderr = &output, &output
	command.Cancel, command.WaitDelay = control.Close, killGrace
	err = command.Start()
	closeAll(command.ExtraFiles)
	if err != nil {
		return Outcome{}, err
	}

	inside, err := attach(control, job)
	if err != nil {
		cancel()
	}
	defer inside.close()
	started := time.Now()
	_ = command.Wait() // the exit code and the contexts say all that its error does
	outcome := Outcome{
		ExitCode: command.ProcessState.ExitCode(),
		TimedOut: errors.Is(limited.Err(), context.DeadlineExceeded),
		Output:   strings.TrimSpace(string(output)),
		Running:  time.Since(started),
	}
	switch {
	case ctx.Err() != nil:
		return Outcome{}, ctx.Err()
	case err != nil && outcome.TimedOut:
		return outcome, nil
	case err != nil:
		return Outcome{}, fmt.Errorf("the sandbox did not start (%w): %s", err, outcome.Output)
	}
	outcome.Files, err = ReadFiles(inside.scratch)
	return outcome, err
}

func controlPair() (*net.UnixConn, *os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	outer, inner := os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control")
	defer outer.Close()
	connection, err := net.FileConn(outer)
	if err != nil {
		inner.Close()
		return nil, nil, err
	}
	return connection.(*net.UnixConn), inner, nil
}

// attachment is this process's hold on a sandbox. The scratch folder stays readable after the sandbox has gone.
type attachment struct {
	scratch *os.Root
	server  *http.Server
}

func (a attachment) close() {
	if a.scratch != nil {
		a.scratch.Close()
	}
	if a.server != nil {
		_ = a.server.Close()
	}
}

// attach fills the scratch folder, starts serving, and tells the launcher to go on.
func attach(control *net.UnixConn, job Job) (attachment, error) {
	var a attachment
	handed, err := receiveFiles(control)
	defer closeAll(handed)
	if err != nil {
		return a, err
	}
	if a.scratch, err = os.OpenRoot(fmt.Sprintf("/proc/self/fd/%d", handed[1].Fd())); err != nil {
		return a, err
	}
	if err := job.Files.Write(a.scratch); err != nil {
		return a, err
	}
	listener, err := net.FileListener(handed[0])
	if err != nil {
		return a, err
	}
	a.server = boundedServer(job.Handler)
	go func() { _ = a.server.Serve(listener) }() // ends at close
	_, err = control.Write([]byte{0})
	return a, err
}

// receiveFiles returns the listener and the scratch folder.
func receiveFiles(control *net.UnixConn) ([]*os.File, error) {
	const count, descriptorSize = 2, 4
	ancillary := make([]byte, unix.CmsgSpace(count*descriptorSize))
	_, size, _, _, err := control.ReadMsgUnix(make([]byte, 1), ancillary)
	if err != nil {
		return nil, err
	}
	messages, err := unix.ParseSocketControlMessage(ancillary[:size])
	if err != nil || len(messages) == 0 {
		return nil, errors.Join(io.ErrUnexpectedEOF, err)
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	var files []*os.File
	for _, descriptor := range descriptors {
		files = append(files, os.NewFile(uintptr(descriptor), "sandbox"))
	}
	if len(files) != count {
		return files, errors.Join(io.ErrUnexpectedEOF, err)
	}
	return files, nil
}

func boundedServer(handler http.Handler) *http.Server {
	var open atomic.Int32
	return &http.Server{
		Handler:        handler,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       log.New(io.Discard, "", 0),
		ConnState: func(connection net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				open.Add(-1)
			} else if state == http.StateNew && open.Add(1) > maxConnections {
				_ = connection.Close()
			}
		},
	}
}

// tail keeps the last maxOutputBytes written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = slices.Delete(*t, 0, max(len(*t)-maxOutputBytes, 0))
	return len(data), nil
}
