package main

import (
	"testing"

	"ccassay/finders"
	"ccassay/internal/testkit/buntest"
)

func TestMarkerFilesAsPeopleSaveThem(t *testing.T) {
	s := newSession(t)
	script := buntest.WriteFile(t, t.TempDir(), "cli.js", []byte(buntest.Script("1.0.0", `f("one","café");`)))
	utf16, _ := finders.UTF16.Encode("\uFEFFone\r\ncafé\r\n")
	for _, s.stdin = range []string{"one\ncafé\n", "\uFEFFone\r\n\r\ncafé", " one\t\rcafé \r", string(utf16)} {
		if got := s.expect(0, "compare", script, "--markers", "-", "--format", "csv").stdout; got != "marker,1.0.0\none,1\ncafé,1\n" {
			t.Errorf("%q gives %q", s.stdin, got)
		}
	}
	s.stdin = "one\ncaf\xe9\n"
	assertContains(t, s.expect(1, "compare", script, "--markers", "-").stderr, "line 2 is not UTF-8")
}
