//go:build releases

package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// wordsOf splits a command as a shell would, for arguments that hold no apostrophe.
func wordsOf(command string) (words []string) {
	for i, part := range strings.Split(command, "'") {
		if i%2 == 1 {
			words = append(words, part)
		} else {
			words = append(words, strings.Fields(part)...)
		}
	}
	return words
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func TestEveryEvidenceCommandShowsItsExcerpt(t *testing.T) {
	s := newRealSession(t)
	for _, release := range []string{"2.1.14", "2.1.69", "2.1.84", "2.1.108", "2.1.113@win32-x64", "2.1.217@linux-x64", "2.1.250@darwin-arm64", "2.1.337@linux-x64", "2.1.339@linux-x64", "2.1.358@linux-x64"} {
		result := s.run("check", release, "--format", "json").stdout
		evidence := gjson.Get(result, "[findings.#.evidence,headers.#.evidence]|@flatten:{\"deep\":true}").Array()
		if len(evidence) == 0 {
			t.Errorf("%s has no evidence", release)
		}
		for _, item := range evidence {
			words := wordsOf(item.Get("command").Str)[1:]
			shown := s.expect(0, append(words, "--format", "json")...).stdout
			if words[0] != "show" {
				continue
			}
			var code strings.Builder
			for _, snippet := range gjson.Get(shown, "snippets.#.code").Array() {
				code.WriteString(snippet.Str)
			}
			if excerpt := strings.TrimSuffix(item.Get("excerpt").Str, "…"); !strings.Contains(withoutSpaces(code.String()), withoutSpaces(excerpt)) {
				t.Errorf("%s does not show %s, but %.300s", item.Get("command").Str, excerpt, code.String())
			}
		}
	}
}

func TestShowTellsRenamingFromChange(t *testing.T) {
	s := newRealSession(t)
	const gate = "tengu_prompt_cache_1h_config"
	assertContains(t, s.expect(0, "show", gate, "2.1.217@linux-x64", "2.1.218@linux-x64").stdout, "No change but names.")
	assertContains(t, s.expect(0, "show", gate, "2.1.107", "2.1.108").stdout, "The code changed.", "FORCE_PROMPT_CACHING_5M")
}
