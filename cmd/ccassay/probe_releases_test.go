//go:build releases

package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// notClear probes afresh, and returns the other verdicts by check. An affected scenario gives the kinds of its breaks.
func notClear(s *session, arguments ...string) map[string]string {
	found := map[string]string{}
	got := s.run(append([]string{"probe", "--fresh", "--format", "json"}, arguments...)...)
	findings := gjson.Get(got.stdout, "findings").Array()
	if len(findings) == 0 {
		s.t.Fatalf("%q: %s", arguments, got.stderr)
	}
	for _, finding := range findings {
		if breaks := finding.Get("facts.breaks"); breaks.Exists() {
			found[finding.Get("check").Str] = breaks.Get("#.kind|@ugly").Raw
		} else if verdict := finding.Get("verdict").Str; verdict != "clear" {
			found[finding.Get("check").Str] = verdict
		}
	}
	return found
}

func TestScenariosOnRealReleases(t *testing.T) {
	const tools, system, history, invalid = `["tools"]`, `["system"]`, `["history"]`, `["invalid"]`
	s := newRealSession(t)
	for _, test := range []struct {
		arguments []string
		want      map[string]string
	}{
		// Every witness is borne out here, so no scenario has stopped doing what it is for.
		{[]string{"2.1.358"}, map[string]string{"run/upgrade": "untested"}},
		{
			[]string{"2.1.358", "--env", "ENABLE_TOOL_SEARCH=false", "--only", "run/mcp-slow-resume,run/print-to-tui,run/mcp-gone,run/tool-search"},
			map[string]string{"run/mcp-slow-resume": tools, "run/print-to-tui": tools, "run/tool-search": "untested"},
		},
		{
			[]string{"2.1.200", "--only", "run/git,run/killed,run/blank-prompt,run/max-tokens,run/turns"},
			map[string]string{"run/git": system, "run/killed": history, "run/blank-prompt": invalid, "run/max-tokens": `["messages"]`},
		},
		{[]string{"2.1.113", "--only", "resume-prefix"}, map[string]string{"resume-prefix": "affected"}},
		{[]string{"2.1.268", "--only", "resume-prefix"}, map[string]string{}},
	} {
		if diff := cmp.Diff(test.want, notClear(s, test.arguments...)); diff != "" {
			t.Errorf("%q:\n%s", test.arguments, diff)
		}
	}
}

func TestFirstRequestsOfRealReleases(t *testing.T) {
	s := newRealSession(t)
	for before, want := range map[string]string{"2.1.357": `[]`, "2.1.339": `["claude-opus-5-6"]`} {
		result := s.expect(0, "diff", before, "2.1.358", "--probe", "--kind", "betas", "--format", "json").stdout
		changes := gjson.Get(result, "requests.changes")
		if got := changes.Get(`#(part=="model")#.after`).Raw; got != want || (want == `[]`) != (changes.Raw == `[]`) {
			t.Errorf("from %s: %s", before, changes.Raw)
		}
	}
}
