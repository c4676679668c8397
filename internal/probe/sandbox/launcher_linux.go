package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// The launcher is this executable, run as process 1 of the sandbox:
//
//	launcher [confine] pipes|terminal DIRECTORY VARIABLE=VALUE... -- COMMAND...
//
// Only a process inside can listen on that loopback, so it opens the listener, the scratch
// folder and any terminal, and hands them out over the control socket. It starts the program
// when one byte comes back. When the program ends or the socket has no more to give, it ends
// every other process, sends their processor time, and exits.
const (
	controlDescriptor = 3
	confineArgument   = "confine"
	pipesArgument     = "pipes"
	terminalArgument  = "terminal"
	endOfEnvironment  = "--"
	// exitLaunchFailed is what a shell gives for a command that it cannot run.
	exitLaunchFailed = 126
	// exitSignalled is what a shell adds to the number of the signal that ended a command.
	exitSignalled = 128

	terminalColumns, terminalRows = 120, 40
)

// A hook here, and not in main, serves every test binary as well.
func init() {
	if len(os.Args) < 3 || os.Args[0] != launcherPath {
		return
	}
	var code int
	var err error
	switch end := slices.Index(os.Args, endOfEnvironment); os.Args[1] {
	case relayArgument:
		err = relay(os.Args[2])
	case confineArgument:
		err = confine(slices.Delete(os.Args, 1, 2))
	default:
		code, err = launch(os.Args[1] == terminalArgument, os.Args[2], os.Args[3:end], os.Args[end+1:])
	}
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, err)
		code = exitLaunchFailed
	}
	os.Exit(code)
}

func launch(onTerminal bool, directory string, environment, command []string) (int, error) {
	if err := shedInheritance(); err != nil || len(command) == 0 {
		return 0, err
	}
	attributes := &os.ProcAttr{Dir: directory, Env: environment, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}}
	var handed []*os.File
	if onTerminal {
		keyboard, terminal, err := pty.Open()
		if err != nil {
			return 0, err
		}
		if err := pty.Setsize(keyboard, &pty.Winsize{Cols: terminalColumns, Rows: terminalRows}); err != nil {
			return 0, err
		}
		attributes.Files, attributes.Sys = []*os.File{terminal, terminal, terminal}, &syscall.SysProcAttr{Setsid: true, Setctty: true}
		handed = append(handed, keyboard)
	}
	if err := handOut(handed); err != nil {
		return 0, err
	}
	control := os.NewFile(controlDescriptor, "control")
	if _, err := control.Read(make([]byte, 1)); err != nil {
		return 0, err
	}
	program, err := os.StartProcess(command[0], command, attributes)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("%w (is it linked against a C library that this machine lacks?)", err)
	}
	if err != nil {
		return 0, err
	}
	go func() {
		_, _ = control.Read(make([]byte, 1)) // returns when the other end closes
		killOthers()
	}()
	code := reap(program.Pid)
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &usage)
	_ = binary.Write(control, binary.LittleEndian, usage.Utime.Nano()+usage.Stime.Nano()) // nobody may be listening any more
	return code, nil
}

// killOthers reaches only the sandbox's own processes, since its first one calls it.
func killOthers() {
	if os.Getpid() == 1 {
		_ = unix.Kill(-1, unix.SIGKILL) // it fails if there is none
	}
}

// reap waits for every process, and returns the program's exit code.
func reap(program int) (code int) {
	for {
		var status unix.WaitStatus
		ended, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return code
		case ended == program:
			code = status.ExitStatus()
			if status.Signaled() {
				code = exitSignalled + int(status.Signal())
			}
			killOthers()
		}
	}
}

// relay is what RelayCommand runs.
func relay(path string) error {
	connection, err := net.Dial("tcp4", Address)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(connection, "GET %s HTTP/1.1\r\nHost: %s\r\n\r\n", path, Address); err != nil {
		return err
	}
	go func() { _, _ = io.Copy(os.Stdout, connection) }() // ends with the process
	_, err = io.Copy(connection, os.Stdin)
	return err
}

// shedInheritance keeps from the program what namespaces let through: the
// caller's open files and kernel keyring, and the launcher's own memory.
func shedInheritance() error {
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		return err
	}
	for _, entry := range open {
		if descriptor, err := strconv.Atoi(entry.Name()); err == nil && descriptor >= controlDescriptor {
			unix.CloseOnExec(descriptor)
		}
	}
	// Where keyrings are absent or forbidden, they are so for the program too.
	if _, err := unix.KeyctlInt(unix.KEYCTL_JOIN_SESSION_KEYRING, 0, 0, 0, 0); err != nil && !errors.Is(err, unix.ENOSYS) && !errors.Is(err, unix.EPERM) {
		return fmt.Errorf("leaving the caller's keyring: %w", err)
	}
	return errors.Join(unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}), unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

// handOut sends the listener, the scratch folder and any other files.
func handOut(others []*os.File) error {
	address, err := net.ResolveTCPAddr("tcp4", Address)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp4", address)
	if err != nil {
		return err
	}
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer socket.Close()
	scratch, err := os.Open(".")
	if err != nil {
		return err
	}
	defer scratch.Close()
	descriptors := []int{int(socket.Fd()), int(scratch.Fd())}
	for _, other := range others {
		descriptors = append(descriptors, int(other.Fd()))
	}
	defer closeAll(others)
	rights := unix.UnixRights(descriptors...)
	return errors.Join(unix.Sendmsg(controlDescriptor, []byte{0}, rights, nil, 0), listener.Close())
}
