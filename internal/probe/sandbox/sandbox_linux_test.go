package sandbox_test

import (
	"bytes"
	"context"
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

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/probe/sandbox"
	"ccassay/internal/testkit/probetest"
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
		fmt.Println(os.WriteFile("/tmp/big", make([]byte, 65<<20), 0o600))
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
	for _, path := range []string{secret, "/home", "/root", "/etc/passwd", "/run", "/sys", "/bin", "/usr/bin"} {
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
}

func guestJob(t *testing.T, act, argument string) (*sandbox.Sandbox, sandbox.Job) {
	t.Helper()
	probetest.Prober(t)
	box, err := sandbox.New(t.Context(), os.Getenv("PATH"))
	must(t, err)
	self, err := os.Executable()
	must(t, err)
	return box, sandbox.Job{
		Command:     []string{guest, act, argument},
		Environment: []string{"GOCOVERDIR=/tmp"},
		Mounts:      []sandbox.Mount{{Source: self, Target: guest, Executable: true}},
		Scratch:     "/scratch",
		Directory:   "/scratch",
		Handler:     http.NotFoundHandler(),
		Deadline:    time.Minute,
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeSecret(t *testing.T) string {
	t.Helper()
	secret := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(secret, []byte("secret"), 0o600))
	return secret
}

func TestTheProgramSeesNothingOfTheCaller(t *testing.T) {
	secret := writeSecret(t)
	t.Setenv("HOME", filepath.Dir(secret))
	t.Setenv("CALLERS_TOKEN", "secret")
	leaked, err := syscall.Open(secret, syscall.O_RDONLY, 0) // not closed on exec, like a shell's 9<file
	must(t, err)
	defer func() { must(t, syscall.Close(leaked)) }()
	box, job := guestJob(t, "look", secret)
	outcome, err := box.Run(t.Context(), job)
	must(t, err)
	const want = "environment: [GOCOVERDIR=/tmp]\nuser: 1000\ninterface: lo\nwritable: /tmp\nwritable: /scratch\nprocesses: 2"
	if diff := cmp.Diff(want, outcome.Output); diff != "" {
		t.Error(diff)
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	for _, ending := range []string{"exit", "deadline", "cancel"} {
		t.Run(ending, func(t *testing.T) {
			mark := t.TempDir()
			box, job := guestJob(t, "spawn-and-hang", mark)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var wantErr error
			switch ending {
			case "exit":
				job.Command[1] = "spawn"
			case "deadline":
				job.Deadline = 2 * time.Second
			case "cancel":
				wantErr = context.Canceled
				job.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
					if processesWith(mark) == 0 {
						t.Error("the running processes were not found, so their absence would prove nothing")
					}
					cancel()
				})
			}
			outcome, err := box.Run(ctx, job)
			if !errors.Is(err, wantErr) || outcome.TimedOut != (ending == "deadline") || (err == nil && outcome.Output != "started: <nil>") {
				t.Errorf("got %+v, %v", outcome, err)
			}
			if left := processesWith(mark); left > 0 {
				t.Errorf("%d processes are left", left)
			}
		})
	}
}

func processesWith(argument string) int {
	count := 0
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if line, err := os.ReadFile(path); err == nil && bytes.Contains(line, []byte(argument)) {
			count++
		}
	}
	return count
}

func TestOnlyPlainFilesComeBackAndKeepTheirTimes(t *testing.T) {
	box, job := guestJob(t, "odd-files", writeSecret(t))
	old := sandbox.File{Data: []byte("old"), Modified: time.Unix(1e9, 123)}
	job.Files = sandbox.Files{"deep/old": old}
	outcome, err := box.Run(t.Context(), job)
	must(t, err)
	if outcome.Output != "<nil>" {
		t.Fatal(outcome.Output)
	}
	want := sandbox.Files{"deep": {Folder: true}, "deep/old": old, "plain": {Data: []byte{}, Modified: outcome.Files["plain"].Modified}}
	if diff := cmp.Diff(want, outcome.Files); diff != "" {
		t.Error(diff)
	}
}

func TestASparseFileIsNotRead(t *testing.T) {
	box, job := guestJob(t, "sparse", "")
	if _, err := box.Run(t.Context(), job); !errors.Is(err, sandbox.ErrTooManyFiles) {
		t.Errorf("got %v", err)
	}
}

func TestOutputAndSpaceAreBounded(t *testing.T) {
	box, job := guestJob(t, "flood", "")
	outcome, err := box.Run(t.Context(), job)
	must(t, err)
	if len(outcome.Output) > 16<<10 || !strings.HasSuffix(outcome.Output, "no space left on device") {
		t.Errorf("%d bytes of output, ending %q", len(outcome.Output), strings.Trim(outcome.Output, "\x00"))
	}
}

func TestAFileWithoutTheExecuteBitRuns(t *testing.T) {
	box, job := guestJob(t, "spawn", "")
	data, err := os.ReadFile(job.Mounts[0].Source)
	must(t, err)
	job.Mounts[0].Source = filepath.Join(t.TempDir(), "download")
	must(t, os.WriteFile(job.Mounts[0].Source, data, 0o400))
	outcome, err := box.Run(t.Context(), job)
	if err != nil || outcome.Output != "started: <nil>" {
		t.Errorf("got %+v, %v", outcome, err)
	}
}

func TestAMissingMountIsAnError(t *testing.T) {
	box, job := guestJob(t, "spawn", "")
	job.Mounts = append(job.Mounts, sandbox.Mount{Source: filepath.Join(t.TempDir(), "gone"), Target: "/gone"})
	if _, err := box.Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), "gone") {
		t.Errorf("got %v", err)
	}
}
