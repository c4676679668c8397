package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The launcher is this executable, run as process 1 of the sandbox. Only a
// process inside can listen on that loopback, so it opens the listener and the
// scratch folder and hands both out over the control socket. It starts the
// program when one byte comes back, and exits when the program ends or the
// socket closes, at which the kernel ends every other process in the sandbox.
const (
	launcherPath      = "/.ccassay-launcher"
	controlDescriptor = 3
	endOfEnvironment  = "--"
	// exitLaunchFailed is what a shell gives for a command that it cannot run.
	exitLaunchFailed = 126
)

// A hook here, and not in main, serves every test binary as well.
func init() {
	if len(os.Args) < 3 || os.Args[0] != launcherPath {
		return
	}
	end := slices.Index(os.Args, endOfEnvironment)
	code, err := launch(os.Args[1], os.Args[2:end], os.Args[end+1:])
	if err != nil {
		_, _ = fmt.Fprintln(os.Stderr, err)
		code = exitLaunchFailed
	}
	os.Exit(code)
}

func launch(directory string, environment, command []string) (int, error) {
	if err := shedInheritance(); err != nil || len(command) == 0 {
		return 0, err
	}
	if err := handOut(); err != nil {
		return 0, err
	}
	control := os.NewFile(controlDescriptor, "control")
	signal := make([]byte, 1)
	if _, err := control.Read(signal); err != nil {
		return 0, err
	}
	program := &exec.Cmd{Path: command[0], Args: command, Env: environment, Dir: directory, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := program.Start(); errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("%w (is it linked against a C library that this machine lacks?)", err)
	} else if err != nil {
		return 0, err
	}
	go func() {
		_, _ = control.Read(signal) // returns when the other end closes
		os.Exit(1)
	}()
	if err := program.Wait(); program.ProcessState == nil {
		return 0, err
	}
	if status, ok := program.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return program.ProcessState.ExitCode(), nil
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

func handOut() error {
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
	rights := unix.UnixRights(int(socket.Fd()), int(scratch.Fd()))
	return errors.Join(unix.Sendmsg(controlDescriptor, []byte{0}, rights, nil, 0), listener.Close())
}
