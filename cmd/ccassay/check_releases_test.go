//go:build releases

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/internal/testkit/releasetest"
)

// verdictLetters spells the verdicts by their first letters, and untested as a dash.
func verdictLetters(s *session, release string) string {
	var letters strings.Builder
	for _, verdict := range gjson.Get(s.run("check", "--format", "json", release).stdout, "findings.#.verdict").Array() {
		letters.WriteString(strings.Replace(verdict.Str, "untested", "-", 1)[:1])
	}
	return letters.String()
}

func TestChecksOnBothSidesOfEachBoundary(t *testing.T) {
	s := newRealSession(t)
	for want, releases := range map[string]string{
		"caacac": "1.0.128 2.0.77 2.1.14",
		"aaacac": "2.1.15 2.1.39",
		"aaacaa": "2.1.40 2.1.68",
		"aaaaaa": "2.1.69 2.1.85",
		"aaaaca": "2.1.86 2.1.89",
		"aaacca": "2.1.90 2.1.91",
		"caacca": "2.1.92 2.1.96",
		"c-ccca": "2.1.97 2.1.107",
		"c-cccc": "2.1.108 2.1.113@linux-x64 2.1.113@darwin-arm64 2.1.113@win32-x64 2.1.137@linux-x64 2.1.268@linux-x64 2.1.337@linux-x64 2.1.337@darwin-arm64 2.1.337@win32-x64",
		"cacccc": "2.1.150@linux-x64 2.1.200@linux-x64 2.1.241@linux-x64 2.1.242@linux-x64 2.1.267@linux-x64",
		"uuuuuc": "2.1.339@linux-x64 2.1.358@darwin-arm64",
	} {
		for release := range strings.FieldsSeq(releases) {
			if got := verdictLetters(s, release); got != want {
				t.Errorf("%s: got %s, want %s", release, got, want)
			}
		}
	}
}

func TestDriftGivesWhatReleasesSent(t *testing.T) {
	s := newRealSession(t)
	for version, want := range map[string][2]string{"2.1.68": {"1fc", "898"}, "2.1.69": {"109", "8ca"}, "2.1.84": {"c8e", "f51"}, "2.1.97": {"86f", "86f"}} {
		output := s.expect(0, "drift", version, "--prompt", "Please explain the build system of this repo", "--format", "json").stdout
		if got := gjson.Get(output, "[fresh,resumed]").Raw; got != fmt.Sprintf(`["%[1]s.%s","%[1]s.%[3]s"]`, version, want[0], want[1]) {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

func TestEditedReleaseGivesItsOwnRecipe(t *testing.T) {
	s := newRealSession(t)
	edited := editedScript(t, releasetest.Open(t, "2.1.84").Path, "2.1.84", "7.7.7", "59cf53e54c78", "another salt", "[4,7,20]", "[1,19,22,30]")
	if got := verdictLetters(s, edited); got != "aaaaaa" {
		t.Errorf("got %s", got)
	}
	result := gjson.Parse(s.expect(0, "drift", edited, "--format", "json").stdout)
	if got := result.Get("[recipe.salt,recipe.indices|@ugly,conversations.0.picked]").Raw; got != `["another salt",[1,19,22,30],"shfg"]` || !strings.HasPrefix(result.Get("fresh").Str, "7.7.7.") {
		t.Errorf("got %s and %s", got, result.Get("fresh"))
	}
}
