package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestShowKeepsControlsOutOfTheTerminal(t *testing.T) {
	source, err := os.ReadFile(faultyScript)
	path := filepath.Join(t.TempDir(), "cli.js")
	if err != nil || os.WriteFile(path, append(source, "\nfunction z(){return\"HIT\x1b[2J\"}"...), 0o600) != nil {
		t.Fatal("cannot write the script")
	}
	assertContains(t, newSession(t).expect(0, "show", "HIT", path).stdout, `"HIT\x1b[2J"`)
}
