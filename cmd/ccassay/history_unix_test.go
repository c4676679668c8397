//go:build unix

package main

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

const threeHaveIt = "name,first,last,releases,state,detail\nneedle,1.0.0,1.0.2,3,present,\n"

func historyOfThree(t *testing.T, code func() string) (*session, *npmtest.Registry, []string) {
	s, registry := newSession(t), npmtest.NewRegistry(t)
	for i := range 3 {
		version := fmt.Sprintf("1.0.%d", i)
		registry.PublishScript(version, buntest.Script(version, `f("needle");`+code()))
	}
	return s, registry, strings.Fields("history 1.0.0..1.0.2 -m needle --format csv --registry " + registry.URL + " --cache-dir " + s.env["CCASSAY_CACHE_DIR"])
}

func TestHistoryCarriesOnAfterCtrlCAndAfterAKill(t *testing.T) {
	program := asProcess(t)
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		s, registry, arguments := historyOfThree(t, func() string { return "" })
		var resumed atomic.Bool
		registry.Intercept = func(_ http.ResponseWriter, r *http.Request, _ int, _ []byte) bool {
			hangs := strings.Contains(r.URL.Path, "1.0.2") && !resumed.Load()
			if hangs {
				<-r.Context().Done()
			}
			return hangs
		}
		command, _ := program(arguments...)
		command.Stderr = nil
		stderr, err := command.StderrPipe()
		must(t, err)
		must(t, command.Start())
		last := ""
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			last = lines.Text()
			if strings.Contains(last, "(2 of 3)") {
				must(t, command.Process.Signal(signal))
			}
		}
		if command.Wait() == nil || signal == os.Interrupt && !strings.Contains(last, "interrupted; 2 of 3 releases were indexed") {
			t.Fatalf("%v: it ended with %q", signal, last)
		}
		resumed.Store(true)
		if got := s.expect(0, arguments...); got.stdout != threeHaveIt || !strings.Contains(got.stderr, "to index: 1, of which to download: 1") {
			t.Errorf("%v: %+v", signal, got)
		}
	}
}

// A cap on the size of files fails a write just as a full disk does. It lets each release through, but not the whole index.
func TestHistoryCarriesOnAfterAFullDisk(t *testing.T) {
	s, registry, arguments := historyOfThree(t, func() string {
		var code strings.Builder
		for range 20_000 {
			code.WriteString(`f("` + rand.Text() + `");`)
		}
		return code.String()
	})
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2 << 20, Max: usual.Max}))
	full := s.run(arguments...)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	assertContains(t, full.stderr, "file too large; 1 of 3 releases were indexed")
	got := s.expect(0, arguments...)
	if _, downloads := registry.Counts(); full.code != 1 || got.stdout != threeHaveIt || !strings.Contains(got.stderr, "to index: 2,") || downloads > 4 {
		t.Errorf("%+v, then %+v, after %d downloads", full, got, downloads)
	}
}
