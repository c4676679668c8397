package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func TestInfoCommand(t *testing.T) {
	s, executable := newSession(t), buntest.Executable{Container: buntest.PE, Signed: true, Modules: buntest.SampleModules()}
	path, hash := executable.Write(t), fmt.Sprintf("%x", sha256.Sum256(executable.Bytes()))
	assertContains(t, s.expect(0, "info", path, "--hash").stdout, "9.8.7", "win32-x64", "1.5.0 (0123abcde)", "6: 2 JavaScript, 4 assets (1 zstd)", "signature", "100.0%", hash)
	out := s.expect(0, "info", path, "--format", "json").stdout
	assertContains(t, out, `"schema": 1`, `"layout": "bundle"`, `"container": "pe"`, `"bun_version": "1.5.0"`, `"modules": 6`, `"source_bytes": 100`, `"build_time": null`)
	if strings.Contains(out, hash) || strings.Contains(out, filepath.Base(filepath.Dir(filepath.Dir(path)))) {
		t.Errorf("a hash or a folder that was not asked for:\n%s", out)
	}
	compiled := buntest.Compiled("2.0.0", buntest.Image{Names: []string{"a", "a"}}).Write(t)
	assertContains(t, s.expect(0, "info", compiled).stdout, buntest.BuildTime, "none: compiled ahead of time", "3 distinct (2 literals, 2 names, 0 coded, 0 inlined; image format 6)")
}

func TestBadFileIsOneLineOfText(t *testing.T) {
	s, folder := newSession(t), t.TempDir()
	path := filepath.Join(folder, "two\nlines\x1b[2J")
	if err := os.WriteFile(path, buntest.Source("1.0.0", "run();").Bytes()[:300], 0o644); err != nil {
		t.Skip("this system has no such names: ", err)
	}
	for _, arguments := range [][]string{{"info", path}, {"compare", path}, {"extract", path, "-o", folder}} {
		got := s.expect(1, arguments...)
		assertContains(t, got.stderr, `two\nlines\x1b[2J: truncated or damaged`)
		if got.stdout != "" || strings.Count(got.stderr, "\n") != 1 {
			t.Errorf("%+v", got)
		}
	}
}
