package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"ccassay/internal/layout"
	"ccassay/internal/testkit/probetest"
	"ccassay/internal/testkit/transcripttest"
)

// mendedScript hashes the first prompt, and saves every attachment.
func mendedScript(t *testing.T) string {
	t.Helper()
	return editedScript(t, faultyScript, "stamp(outgoing)", "stamp(history)", `entry.type === "user"`, `entry.type === "user" && !entry.isMeta`,
		"return keptKinds.has", "return !keptKinds.has", `["note"]`, "[]")
}

func assertLacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, piece := range unwanted {
		if strings.Contains(text, piece) {
			t.Errorf("%q is in:\n%s", piece, text)
		}
	}
}

func TestReportFitsAnIssue(t *testing.T) {
	for count, want := range map[int]string{30: "has the evidence of", 400: "leaves out 396 releases"} {
		releases := slices.Concat(slices.Repeat([]string{faultyScript}, count/2), slices.Repeat([]string{mendedScript(t)}, count/2))
		got := newSession(t).expect(0, append([]string{"report"}, releases...)...)
		if length := utf8.RuneCountInString(got.stdout); length > layout.IssueLimit || got.stderr != "" {
			t.Errorf("%d releases give %d characters: %s", count, length, got.stderr)
		}
		assertContains(t, got.stdout, want, "$ ccassay show --at", "## How to reproduce this")
	}
}

func TestReportAndDriftQuoteNothingOfATranscript(t *testing.T) {
	s := newSession(t)
	conversation := transcripttest.NewBuilder(t).Answer().Save()
	script := mendedScript(t)
	want := gjson.Get(s.expect(0, "drift", script, "--prompt", "a private prompt", "--format", "json").stdout, "fresh").Str
	if sample := gjson.Get(s.expect(0, "drift", script, "--format", "json").stdout, "fresh").Str; sample == want {
		t.Fatal("the prompt makes no difference")
	}
	for _, command := range [][]string{{"drift", "text"}, {"drift", "json"}, {"report", "markdown"}, {"report", "html"}, {"report", "json"}} {
		got := s.expect(0, command[0], script, "--transcript", conversation, "--format", command[1]).stdout
		assertContains(t, got, want)
		assertLacks(t, got, "private", filepath.Dir(conversation), filepath.Dir(script))
	}
	assertContains(t, s.expect(0, "drift", script, "--transcript", conversation).stdout, "another release")
	assertContains(t, s.expect(1, "drift", script, "--transcript", filepath.Dir(conversation)).stderr, "not one conversation")
	s.expect(2, "drift", script, "--transcript", conversation, "--prompt", "x")
}

// runnable gives a fake release, which behaves well, the code of a script to be read.
func runnable(t *testing.T, script string, faults ...string) string {
	t.Helper()
	path := probetest.Fake(t, faults...).Path
	fake, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	code, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(code), `from "crypto";`)
	if err := os.WriteFile(path, append(fake, "\nfunction neverCalled(){\n"+body+"\n}"...), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCheckWithProbeShowsDisagreementsAndHidesNoFault(t *testing.T) {
	s := withSandbox(newSession(t))
	only := []string{"--only", "resume-prefix", "--probe"}
	assertContains(t, s.expect(3, append([]string{"check", runnable(t, faultyScript)}, only...)...).stdout, "read as affected, observed clear")
	drifting := runnable(t, mendedScript(t), "new-system")
	s.expect(4, "check", drifting, "--only", "resume-prefix")
	assertContains(t, s.expect(3, append([]string{"check", drifting}, only...)...).stdout, "resume-prefix: affected (observed)")
	assertContains(t, s.expect(0, append([]string{"report", runnable(t, faultyScript)}, only...)...).stdout, "Reading and running disagree")
	assertContains(t, s.expect(0, append([]string{"check", probetest.Fake(t).Path}, only...)...).stdout, "clear (observed)")
}
