package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/probe/sandbox"
	"ccassay/internal/testkit/probetest"
)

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

// withEachBubblewrap also runs a test with a bubblewrap that lacks the options of 0.7 and 0.8, as 0.6 does.
func withEachBubblewrap(t *testing.T, test func(*testing.T)) {
	probetest.Prober(t)
	t.Run("installed", test)
	t.Run("old", func(t *testing.T) {
		installed, _ := sandbox.LookPath(os.Getenv("PATH"), "bwrap")
		folder := t.TempDir()
		script := `#!/bin/sh
for word; do case $word in --size|--disable-userns) echo "bwrap: Unknown option $word" >&2; exit 1;; esac; done
exec ` + installed + ` "$@"`
		must(t, os.WriteFile(filepath.Join(folder, "bwrap"), []byte(script), 0o700))
		t.Setenv("PATH", folder)
		if _, err := sandbox.New(t.Context(), folder); err != nil && strings.Contains(err.Error(), "making a mount namespace") {
			t.Skip("this system keeps capabilities from the sandbox, as none with such a bubblewrap does")
		}
		test(t)
	})
}

func TestTheProgramSeesNothingOfTheCaller(t *testing.T) {
	withEachBubblewrap(t, seesNothingOfTheCaller)
}

func seesNothingOfTheCaller(t *testing.T) {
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
	if _, err := box.Run(t.Context(), job); !errors.Is(err, sandbox.ErrFiles) {
		t.Errorf("got %v", err)
	}
}

func TestOutputAndSpaceAreBounded(t *testing.T) {
	withEachBubblewrap(t, func(t *testing.T) {
		for _, file := range []string{"/tmp/big", "/scratch/big"} {
			box, job := guestJob(t, "flood", file)
			outcome, err := box.Run(t.Context(), job)
			must(t, err)
			if len(outcome.Output) > 16<<10 || !strings.HasSuffix(outcome.Output, "no space left on device") {
				t.Errorf("%d bytes of output, ending %q", len(outcome.Output), strings.Trim(outcome.Output, "\x00"))
			}
		}
	})
}

func TestAProgramIsDrivenThroughPipesOrATerminal(t *testing.T) {
	withEachBubblewrap(t, func(t *testing.T) {
		for _, onTerminal := range []bool{false, true} {
			box, job := guestJob(t, "echo", "")
			job.Terminal, job.Drive = onTerminal, func(_ context.Context, p sandbox.Process) { _, _ = io.WriteString(p.Input, "typed\n") }
			outcome, err := box.Run(t.Context(), job)
			if err != nil || !strings.HasSuffix(outcome.Output, fmt.Sprint(onTerminal, " typed")) || outcome.CPU <= 0 {
				t.Errorf("got %+v, %v", outcome, err)
			}
		}
	})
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
