//go:build unix

package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// asProcess starts this test again as the real program, since signals reach only a process.
func asProcess(t *testing.T) func(arguments ...string) (command *exec.Cmd, finish func() (stderr string)) {
	if arguments := os.Getenv("CCASSAY_TEST_ARGUMENTS"); arguments != "" {
		os.Args = strings.Split("ccassay\n"+arguments, "\n")
		main()
	}
	return func(arguments ...string) (*exec.Cmd, func() string) {
		var stderr strings.Builder
		cache := t.TempDir()
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = []string{"CCASSAY_CACHE_DIR=" + cache, "CCASSAY_TEST_ARGUMENTS=" + strings.Join(arguments, "\n")}
		command.Stderr = &stderr
		return command, func() string {
			err := command.Wait()
			if _, failed := errors.AsType[*exec.ExitError](err); !failed {
				t.Errorf("%q did not fail: %v", arguments, err)
			}
			partial, _ := filepath.Glob(cache + "/*partial*")
			releases, _ := filepath.Glob(cache + "/*/releases/*")
			if left := slices.Concat(partial, releases); left != nil {
				t.Errorf("%q left %v", arguments, left)
			}
			return stderr.String()
		}
	}
}

func TestClosedStdoutEndsQuietlyAndLeavesNothing(t *testing.T) {
	program := asProcess(t)
	script := buntest.Script("1.0.0", `run("a string");`)
	for _, content := range [][]byte{[]byte(script), npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: script})} {
		command, finish := program("list", "strings", buntest.WriteFile(t, t.TempDir(), "release", content))
		stdout, err := command.StdoutPipe()
		if err != nil || stdout.Close() != nil || command.Start() != nil {
			t.Fatal("cannot start: ", err)
		}
		if stderr := finish(); stderr != "" {
			t.Error(stderr)
		}
	}
}

func TestInterruptedDownloadLeavesNothing(t *testing.T) {
	program, registry, asked := asProcess(t), npmtest.NewRegistry(t), make(chan struct{})
	registry.PublishScript("1.0.0", "run();")
	registry.Intercept = func(w http.ResponseWriter, r *http.Request, _ int, tarball []byte) bool {
		_, _ = w.Write(tarball[:20])
		_ = http.NewResponseController(w).Flush()
		close(asked)
		<-r.Context().Done()
		return true
	}
	command, finish := program("info", "1.0.0", "--registry", registry.URL)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	assertContains(t, finish(), "downloading 1.0.0: interrupt")
}

func TestInterruptedExtractLeavesNothing(t *testing.T) {
	program, folder := asProcess(t), filepath.Join(t.TempDir(), "out")
	assets := slices.Repeat([]buntest.Module{{Name: "a", Kind: buntest.File}}, 90_000)
	command, finish := program("extract", buntest.Source("1.0.0", "run();", assets...).Write(t), "-o", folder)
	must(t, command.Start())
	isWriting := func() bool {
		_, err := os.Stat(filepath.Join(folder, "cli.js"))
		return err == nil
	}
	for deadline := time.Now().Add(time.Minute); !isWriting() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	must(t, command.Process.Signal(os.Interrupt))
	assertContains(t, finish(), "interrupt")
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		t.Error("the folder is left: ", err)
	}
}
