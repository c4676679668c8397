package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/program"
)

// cacheScripts fills the session's cache with one small cli.js for each source, as 1.0.0, 1.0.1 and so on.
func (s *session) cacheScripts(sources ...string) {
	s.t.Helper()
	files, versions := map[string]string{}, []string{}
	for i, source := range sources {
		version := "1.0." + string(rune('0'+i))
		files[version+"@script"], versions = "// Version: "+version+"\n"+source+";\n", append(versions, version)
	}
	files["versions-script"] = versions[len(versions)-1] + "\n" + strings.Join(versions, "\n")
	folder := filepath.Join(s.env["CCASSAY_CACHE_DIR"], "releases")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		s.t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
}

func TestCompareTable(t *testing.T) {
	s := newSession(t)
	s.cacheScripts(`f("old","a,b")`, `f("new","new","a,b")`)
	want := "marker  1.0.0  1.0.1\nn\\w+        0    ▲ 2\nold         1    ▼ 0\n\n- n\\w+: added by 1.0.1\n- old: removed by 1.0.1\n"
	if diff := cmp.Diff(want, s.expect(0, "compare", "1.0.0..1.0.1", "-e", `n\w+`, "-m", "old").stdout); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff("marker,1.0.1 (file)\n\"a,b\",1\n", s.expect(0, "compare", "v1.0.1", "-m", "a,b", "--format", "CSV", "--scope", "file").stdout); diff != "" {
		t.Error(diff)
	}
	assertContains(t, s.expect(0, "compare", "1.0.1", "--format", "json").stdout, `"schema": 1`, `"layout": "script"`, `"marker": "cch=00000"`, `"count": 0`)
}

func TestMarkerFilesAsPeopleSaveThem(t *testing.T) {
	s := newSession(t)
	s.cacheScripts(`f("one","café")`)
	utf16, _ := program.UTF16.Encode("\uFEFFone\r\ncafé\r\n")
	for _, s.stdin = range []string{"one\ncafé\n", "\uFEFFone\r\n\r\ncafé", " one\t\rcafé \r", string(utf16)} {
		if got := s.expect(0, "compare", "1.0.0", "--markers", "-", "--format", "csv").stdout; got != "marker,1.0.0\none,1\ncafé,1\n" {
			t.Errorf("%q gives %q", s.stdin, got)
		}
	}
	s.stdin = "one\ncaf\xe9\n"
	assertContains(t, s.expect(1, "compare", "1.0.0", "--markers", "-").stderr, "line 2 is not UTF-8")
}

func TestMarkerUsageErrors(t *testing.T) {
	s := newSession(t)
	s.cacheScripts("f()", "f()")
	for cause, arguments := range map[string][]string{
		"a marker is empty":     {"compare", "1.0.0", "-m", ""},
		"missing closing )":     {"compare", "1.0.0", "-e", "(a"},
		"can match empty text":  {"compare", "1.0.0", "-e", "a*"},
		`no scope "everything"`: {"compare", "1.0.0", "--scope", "everything"},
		`no format "html"`:      {"compare", "1.0.0", "--format", "html"},
		"say what to follow":    {"bisect", "1.0.0..1.0.1"},
		"needs a range":         {"bisect", "1.0.0", "-m", "f"},
		"older version":         {"bisect", "1.0.1..1.0.0", "-m", "f"},
	} {
		assertContains(t, s.expect(2, arguments...).stderr, cause)
	}
}

func TestBisectCommand(t *testing.T) {
	s := newSession(t)
	s.cacheScripts("f()", "f()", "f()", `f("it's new")`, `f("it's new")`)
	assertContains(t, s.expect(0, "bisect", "1.0.0..1.0.4", "-m", "it's new", "-m", "f(").stdout,
		"it's new: 0 in 1.0.2, 1 in 1.0.3", `ccassay compare 1.0.3 -m 'it'\''s new'`, "f(: both ends agree", "assumes one change")
	assertContains(t, s.expect(0, "bisect", "1.0.0..1.0.4", "-m", "new", "--format", "json").stdout, `"before": "1.0.2"`, `"after": "1.0.3"`)
	assertContains(t, s.expect(4, "bisect", "1.0.0..1.0.4", "--check", "read-state-rebuild").stdout, "unknown in every release")
}
