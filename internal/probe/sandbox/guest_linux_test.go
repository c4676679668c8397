package sandbox_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/term"

	"ccassay/internal/probe/sandbox"
)

// guest is where this test binary is mounted, to play the untrusted program.
const guest = "/guest"

func TestMain(m *testing.M) {
	if os.Args[0] != guest {
		os.Exit(m.Run())
	}
	switch argument := os.Args[2]; os.Args[1] {
	case "look":
		look(argument)
	case "spawn", "spawn-and-hang":
		child := exec.Command(guest, "hang", argument)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		fmt.Println("started:", child.Start())
		if os.Args[1] == "spawn" {
			return
		}
		if response, err := http.Get("http://" + sandbox.Address); err == nil {
			response.Body.Close()
		}
		fallthrough
	case "hang":
		time.Sleep(time.Hour)
	case "odd-files":
		fmt.Println(errors.Join(os.Symlink(argument, "link"), os.Symlink(filepath.Dir(argument), "folder"), syscall.Mkfifo("pipe", 0o600), os.WriteFile("plain", nil, 0o600)))
	case "sparse":
		fmt.Println(errors.Join(os.WriteFile("sparse", nil, 0o600), os.Truncate("sparse", 1<<40)))
	case "flood":
		_, _ = os.Stdout.Write(make([]byte, 8<<20))
		fmt.Println(os.WriteFile(argument, make([]byte, 65<<20), 0o600))
		_ = os.Remove(argument)
	case "echo":
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		fmt.Printf("%v %s", term.IsTerminal(0), line)
	}
}

func look(secret string) {
	fmt.Println("environment:", os.Environ())
	fmt.Println("user:", os.Getuid())
	interfaces, _ := net.Interfaces()
	for _, each := range interfaces {
		if each.Flags&net.FlagUp != 0 { // a kernel puts idle tunnel devices in every namespace
			fmt.Println("interface:", each.Name)
		}
	}
	for _, path := range []string{secret, "/home", "/root", "/etc/passwd", "/run", "/sys", "/bin/sh", "/usr/bin"} {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			fmt.Println("visible:", path)
		}
	}
	for _, path := range []string{"/new", "/usr/lib/new", "/dev/new", "/dev/shm/new", "/tmp/new", "/scratch/new"} {
		if syscall.Access(filepath.Dir(path), 2) == nil {
			fmt.Println("writable:", filepath.Dir(path))
		}
	}
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") || target == secret {
			fmt.Println("inherited:", target)
		}
	}
	processes, _ := filepath.Glob("/proc/[0-9]*")
	fmt.Println("processes:", len(processes))
	status, _ := os.ReadFile("/proc/self/status")
	for line := range strings.Lines(string(status)) {
		if name, bits, _ := strings.Cut(strings.TrimSpace(line), ":\t"); strings.HasPrefix(name, "Cap") && name != "CapBnd" && strings.Trim(bits, "0") != "" {
			fmt.Println("capabilities:", name)
		}
	}
	nested := exec.Command(guest, "nothing", "")
	nested.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	if nested.Run() == nil {
		fmt.Println("it can make a user namespace")
	}
}
