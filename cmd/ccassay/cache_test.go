package main

import (
	"strings"
	"testing"
)

func TestCacheCommand(t *testing.T) {
	s := newDownloadSession(t)
	assertContains(t, s.expect(0, "cache").stdout, "0 releases, 0 B of at most 10 GB")
	s.expect(0, "info", "1.0.9..1.0.10", "2.0.0@linux-x64", "2.0.0@win32-x64")
	assertContains(t, s.expect(0, "cache", "--cache-dir", t.TempDir(), "--format", "json").stdout, `"entries": []`)
	assertContains(t, s.expect(0, "__complete", "info", "").stdout, "latest\n", "1.0.9\n", "2.0.0@win32-x64\n")
	for _, step := range []struct {
		code            int
		arguments, left string
	}{
		{2, "1.0.9 nonsense", "1.0.9 1.0.10 2.0.0@linux-x64 2.0.0@win32-x64"},
		{0, "2.0.0@linux-x64 1.0.9", "1.0.10 2.0.0@win32-x64"},
		{0, "2.0.0", "1.0.10"},
		{0, "", ""},
	} {
		s.expect(step.code, strings.Fields("cache clean "+step.arguments)...)
		var left []string
		for _, row := range strings.Split(strings.TrimSpace(s.expect(0, "cache", "--format", "csv").stdout), "\n")[1:] {
			left = append(left, strings.Split(row, ",")[0])
		}
		if strings.Join(left, " ") != step.left {
			t.Errorf("cleaning %q leaves %v", step.arguments, left)
		}
	}
}
