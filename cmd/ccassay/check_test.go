package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/internal/buntest"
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

func TestCheckExitCodes(t *testing.T) {
	s := newSession(t)
	mended := editedScript(t, faultyScript, "stamp(outgoing)", "stamp(history)")
	obscure := editedScript(t, faultyScript, "sha256", "md5")
	assertContains(t, s.expect(3, "check", faultyScript).stdout, "suffix-drift: affected", "$ ccassay show --at", "cannot show whether the runtime rewrites", "5 affected")
	s.expect(0, "check", "--only", "Suffix-Drift", mended)
	s.expect(4, "check", "--only", "suffix-drift", obscure)
	assertContains(t, s.expect(0, "check", "--baseline", faultyScript, mended).stdout, "Nothing got worse", "affected before, now clear")
	assertContains(t, s.expect(3, "check", "--baseline", mended, faultyScript).stdout, "Something got worse")
	s.expect(4, "check", "--baseline", obscure, obscure)
}

func TestCodeNestedPastTheLimitIsUnknown(t *testing.T) {
	const depth = 1_000_000
	source, err := os.ReadFile(faultyScript)
	if err != nil {
		t.Fatal(err)
	}
	source = append(source, strings.Repeat("(", depth)+strings.Repeat(")", depth)+";\n"...)
	output := newSession(t).expect(4, "check", buntest.Source("9.0.0", string(source)).Write(t)).stdout
	assertContains(t, output, "nested deeper than the limit", "0 affected, 0 clear, 5 unknown")
}

func TestCheckFormats(t *testing.T) {
	s := newSession(t)
	csv := s.expect(3, "check", "--format", "csv", "--only", "resume-prefix,suffix-drift", faultyScript).stdout
	assertContains(t, csv, "release,suffix-drift,resume-prefix\n", ",affected,affected\n")
	result := gjson.Parse(s.expect(3, "check", "--format", "json", faultyScript).stdout)
	if got := result.Get("[findings.#,findings.0.verdict,headers.0.facts.salt]").Raw; got != `[5,"affected","pepper"]` {
		t.Errorf("got %s", got)
	}
}

func TestCheckUsage(t *testing.T) {
	s := newSession(t)
	assertContains(t, s.expect(0, "check", "--explain", "cache-ttl-default").stdout, "Who is affected", "OAuth", "Workaround")
	assertContains(t, s.expect(0, "check", "--explain", "resume-prefix").stdout, "skill listing", "ANTHROPIC_MODEL=")
	assertContains(t, s.expect(2, "check", "--only", "nonsense", faultyScript).stderr, "choose from suffix-drift")
	s.expect(2, "check")
	s.expect(2, "check", "--explain", "suffix-drift", faultyScript)
}

func TestDrift(t *testing.T) {
	s := newSession(t)
	assertContains(t, s.expect(0, "drift", faultyScript).stdout, "cc_version=9.0.0.d835; cch=…;", `"yeh"`, "The suffix drifts", "gateways")
	result := gjson.Parse(s.expect(0, "drift", faultyScript, "--fresh", "one", "--resumed", "the", "--format", "json").stdout)
	if got := result.Get("[recipe.salt,drifts,conversations.0.picked]").Raw; got != `["pepper",false,"e--"]` {
		t.Errorf("got %s", got)
	}
	s.expect(2, "drift", faultyScript, "--fresh", "alone")
}
