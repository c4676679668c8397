package main

import (
	"os"
	"path/filepath"
	"testing"

	"ccassay/internal/library"
	"ccassay/internal/testkit/buntest"
)

func TestMachineCodeIsReadOnlyWhenNeededAndOnlyOnce(t *testing.T) {
	s, file := newSession(t), buntest.Compiled("9.0.1", buntest.Assistant("9.0.1", false)).Write(t)
	graphs := func() []string {
		paths, err := filepath.Glob(filepath.Join(s.env["CCASSAY_CACHE_DIR"], "*", library.GraphsArea, "9.0.1*"))
		must(t, err)
		return paths
	}
	s.expect(0, "info", file)
	s.expect(0, "compare", file, "-m", "tengu_started", "-m", "no such text", "-e", "tengu_q.*")
	if kept := graphs(); kept != nil {
		t.Fatalf("info or compare read the code: %q", kept)
	}

	assertNames(t, "at first", s.listed("tools", file), "Chisel Hammer")
	if len(graphs()) != 1 {
		t.Fatalf("graphs in the cache: %q", graphs())
	}
	first, err := os.Stat(graphs()[0])
	must(t, err)
	os.SameFile(first, first) // Windows looks up a file's identity only when it is first compared
	assertNames(t, "from the cache", s.listed("tools", file), "Chisel Hammer")
	second, err := os.Stat(graphs()[0])
	must(t, err)
	if !os.SameFile(first, second) {
		t.Error("the graph was written again")
	}

	must(t, os.Truncate(graphs()[0], first.Size()/2))
	assertNames(t, "after the cache was cut short", s.listed("tools", file), "Chisel Hammer")
}
