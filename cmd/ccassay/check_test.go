package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

const faultyScript = "../../testdata/checks/affected.js"

// editedScript saves a copy of a script with each pair of texts replaced.
func editedScript(t *testing.T, original string, edits ...string) string {
	t.Helper()
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(t.TempDir(), "cli.js")
	if err := os.WriteFile(name, []byte(strings.NewReplacer(edits...).Replace(string(source))), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestCodeNestedPastTheLimitIsUnknown(t *testing.T) {
	const depth = 1_000_000
	source, err := os.ReadFile(faultyScript)
	if err != nil {
		t.Fatal(err)
	}
	source = append(source, strings.Repeat("(", depth)+strings.Repeat(")", depth)+";\n"...)
	output := newSession(t).expect(4, "check", buntest.Source("9.0.0", string(source)).Write(t)).stdout
	assertContains(t, output, "nested deeper than the limit", "0 affected, 0 clear, 6 unknown")
}
