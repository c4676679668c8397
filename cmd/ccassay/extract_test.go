package main

import (
	"os"
	"path/filepath"
	"testing"

	"ccassay/internal/buntest"
)

func TestExtractCommand(t *testing.T) {
	s, path, folder := newSession(t), buntest.Executable{Modules: buntest.SampleModules()}.Write(t), t.TempDir()
	assertContains(t, s.expect(2, "extract", path).stderr, `"output" not set`)
	assertContains(t, s.expect(2, "extract", path, "-o", "").stderr, "-o needs a folder")
	assertContains(t, s.expect(0, "extract", path, "-o", folder).stdout, "Wrote 2 modules and 4 assets")
	assertContains(t, s.expect(1, "extract", path, "-o", folder).stderr, "manifest.json exists", "--force")
	assertContains(t, s.expect(0, "extract", path, "-o", folder, "--force", "--pretty", "--format", "json").stdout, `"schema": 1`, `"path": "lib/wide.js"`, `"pretty": true`)
	source, err := os.ReadFile(filepath.Join(folder, "lib", "wide.js"))
	if err != nil {
		t.Fatal(err)
	}
	assertContains(t, string(source), `greeting = "你好 😀"`)
}
