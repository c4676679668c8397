package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestShowPrintsTheFunctionAndItsCommandRepeatsIt(t *testing.T) {
	s := newSession(t)
	shown := s.expect(0, "show", "-e", `x-anthropic-\w+-header: cc_`, faultyScript, "--format", "json").stdout
	snippet := gjson.Get(shown, "snippets.0")
	assertContains(t, snippet.Get("code").Str, "function ", "x-anthropic-billing-header")
	at := strings.Fields(snippet.Get("command").Str)[3]
	assertContains(t, s.expect(0, "show", "--at", at, faultyScript).stdout, snippet.Get("code").Str)
	assertContains(t, s.expect(0, "show", `x-anthropic-\w+`, faultyScript).stdout, "0 matches")
}

func TestShowComparesTwoReleases(t *testing.T) {
	s := newSession(t)
	assertContains(t, s.expect(0, "show", "cc_job", faultyScript, faultyScript).stdout, "No change but names.")
	edited := editedScript(t, faultyScript, "cc_job", "cc_job_v2")
	assertContains(t, s.expect(0, "show", "cc_job", faultyScript, edited, "--format", "markdown").stdout, "The code changed.", "```diff\n@@", "\n-", "\n+")
}

func TestShowKeepsControlsOutOfTheTerminal(t *testing.T) {
	source, err := os.ReadFile(faultyScript)
	path := filepath.Join(t.TempDir(), "cli.js")
	if err != nil || os.WriteFile(path, append(source, "\nfunction z(){return\"HIT\x1b[2J\"}"...), 0o600) != nil {
		t.Fatal("cannot write the script")
	}
	assertContains(t, newSession(t).expect(0, "show", "HIT", path).stdout, `"HIT\x1b[2J"`)
}

func TestShowRefusesBadInput(t *testing.T) {
	s := newSession(t)
	for _, arguments := range [][]string{
		{"x"}, {"", faultyScript}, {"-e", "(", faultyScript}, {"--at", "12", faultyScript}, {"--at", "a:-1", faultyScript},
		{"--at", "a:1", "x", faultyScript}, {"--limit", "-1", "x", faultyScript},
	} {
		s.expect(2, append([]string{"show"}, arguments...)...)
	}
	assertContains(t, s.expect(1, "show", "--at", "other.js:1", faultyScript).stderr, `no module or asset "other.js"`)
	assertContains(t, s.expect(1, "show", "cc_job", faultyScript, "--follow", "nothing").stderr, `cannot follow "nothing"`)
}
