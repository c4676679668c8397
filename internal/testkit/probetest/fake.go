package probetest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/finders/release"
	"ccassay/internal/probe"
)

//go:embed fake.mjs
var fakeSource string

// Fake writes a small cli.js that behaves well but for the named faults, which fake.mjs defines.
func Fake(t *testing.T, faults ...string) probe.Target {
	t.Helper()
	RequireNode(t)
	for _, fault := range faults {
		if !strings.Contains(fakeSource, fmt.Sprintf("has(%q)", fault)) {
			t.Fatalf("fake.mjs has no fault %q", fault)
		}
	}
	path := filepath.Join(t.TempDir(), "cli.js")
	must(t, os.WriteFile(path, []byte(strings.Replace(fakeSource, "FAULTS", strings.Join(faults, " "), 1)), 0o600))
	r, err := release.Open(path)
	must(t, err)
	defer func() { must(t, r.Close()) }()
	return probe.TargetOf(r)
}
