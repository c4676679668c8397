package sandbox

import (
	"context"
	"encoding/binary"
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
	"sync"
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
	var stdout io.Writer = &output
	if job.Watcher != nil {
		stdout = io.MultiWriter(&output, job.Watcher)
	}
	command.Stdout, command.Stderr = stdout, &output
	command.Cancel, command.WaitDelay = control.CloseWrite, killGrace
	var input io.WriteCloser
	if job.Drive != nil && !job.Terminal {
		input, err = command.StdinPipe()
	}
	if err == nil {
		err = command.Start()
	}
	closeAll(command.ExtraFiles)
	if err != nil {
		return Outcome{}, err
	}

	running, ended := context.WithCancel(limited)
	defer ended()
	inside, err := attach(running, control, job)
	defer inside.close()
	var helpers sync.WaitGroup
	if inside.terminal != nil {
		input = inside.terminal
		helpers.Go(func() { _, _ = io.Copy(stdout, inside.terminal) }) // ends with the sandbox's last process
	}
	if err != nil {
		cancel()
	} else if job.Drive != nil {
		helpers.Go(func() { job.Drive(running, Process{input, inside.scratch, func() { _ = control.CloseWrite() }}) })
	}
	started := time.Now()
	_ = command.Wait() // the exit code and the contexts say all that its error does
	outcome := Outcome{ExitCode: command.ProcessState.ExitCode(), TimedOut: errors.Is(limited.Err(), context.DeadlineExceeded), Running: time.Since(started)}
	ended()
	if inside.terminal != nil {
		_ = inside.terminal.SetWriteDeadline(time.Now()) // frees a driver that is typing at a full terminal
	}
	helpers.Wait()
	outcome.Output = strings.TrimSpace(string(output.kept))
	_ = binary.Read(control, binary.LittleEndian, &outcome.CPU) // a launcher that failed sends none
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
	// terminal is nil unless the job asked for one.
	terminal *os.File
}

func (a attachment) close() {
	if a.scratch != nil {
		a.scratch.Close()
	}
	if a.terminal != nil {
		a.terminal.Close()
	}
	if a.server != nil {
		_ = a.server.Close()
	}
}

// attach fills the scratch folder, starts serving, and tells the launcher to go on.
func attach(ctx context.Context, control *net.UnixConn, job Job) (attachment, error) {
	var a attachment
	handed, err := receiveFiles(control)
	if len(handed) > handedAlways {
		handed, a.terminal = handed[:handedAlways], handed[handedAlways]
	}
	defer closeAll(handed)
	if err != nil {
		return a, err
	}
	a.scratch, err = os.OpenRoot(fmt.Sprintf("/proc/self/fd/%d", handed[1].Fd()))
	if err != nil {
		return a, err
	}
	if err := job.Files.Write(a.scratch); err != nil {
		return a, fmt.Errorf("%w: %w", ErrFiles, err)
	}
	listener, err := net.FileListener(handed[0])
	if err != nil {
		return a, err
	}
	a.server = boundedServer(ctx, job.Handler)
	go func() { _ = a.server.Serve(listener) }() // ends at close
	_, err = control.Write([]byte{0})
	return a, err
}

const handedAlways = 2

// receiveFiles returns the listener, the scratch folder and any terminal.
func receiveFiles(control *net.UnixConn) ([]*os.File, error) {
	const descriptorSize = 4
	ancillary := make([]byte, unix.CmsgSpace((handedAlways+1)*descriptorSize))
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
		_ = unix.SetNonblock(descriptor, true) // so that a deadline can end a write
		files = append(files, os.NewFile(uintptr(descriptor), "sandbox"))
	}
	if len(files) < handedAlways {
		return files, errors.Join(io.ErrUnexpectedEOF, err)
	}
	return files, nil
}

func boundedServer(ctx context.Context, handler http.Handler) *http.Server {
	var open atomic.Int32
	return &http.Server{
		Handler:        handler,
		BaseContext:    func(net.Listener) context.Context { return ctx },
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
type tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, data...)
	t.kept = slices.Delete(t.kept, 0, max(len(t.kept)-maxOutputBytes, 0))
	return len(data), nil
}
