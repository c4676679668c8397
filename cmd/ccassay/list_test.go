package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/internal/buntest"
)

const listedScript = "../../testdata/lists/sample.js"

func jsonStrings(document, path string) []string {
	var texts []string
	for _, value := range gjson.Get(document, path).Array() {
		texts = append(texts, value.String())
	}
	return texts
}

func (s *session) listed(arguments ...string) []string {
	s.t.Helper()
	return jsonStrings(s.expect(0, append([]string{"list", "--format", "json"}, arguments...)...).stdout, "items.#.name")
}

func assertNames(t *testing.T, what string, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%s: got %q, want %s", what, got, want)
	}
}

func TestListFindsEachKindAndNoNearMiss(t *testing.T) {
	s := newSession(t)
	for kind, want := range map[string]string{
		"env":         "CLAUDE_DIRECT CLAUDE_WRAPPED SAMPLE_ALIASED SAMPLE_HOME SAMPLE_PORT",
		"gates":       "plain_gate tengu_fast tengu_guarded tengu_limits",
		"events":      "tengu_failed tengu_started",
		"betas":       "one-2025-03-04 sample-beta-2026-01-02 two-2025-05-06",
		"models":      "claude-haiku-9 claude-opus-9-20300101",
		"endpoints":   "/api/hello /v1/samples/${}",
		"commands":    "colours explain tidy",
		"flags":       "--depth --quiet",
		"hooks":       "PostToolUse PreToolUse Stop Wake",
		"settings":    "apiKeyHelper cleanupPeriodDays spread voice",
		"tools":       "Peek",
		"attachments": "changed_files clock edited_text_file file",
	} {
		assertNames(t, kind, s.listed(kind, listedScript), want)
	}
	if prompts := s.listed("prompts", listedScript); len(prompts) != 1 || !strings.HasPrefix(prompts[0], "You are a careful assistant for the ${} sample.") {
		t.Errorf("prompts: %q", prompts)
	}
}

func TestListGivesGatesTheirDefaults(t *testing.T) {
	got := gjson.Get(newSession(t).expect(0, "list", "Gates", listedScript, "--format", "json").stdout, "items.#.facts.default").Raw
	if want := `[null,"false","true","{longest:1000,modes:[\"a\",\"b\"]}"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestListKeepsAwkwardStringsAsText(t *testing.T) {
	s := newSession(t)
	assertContains(t, s.expect(0, "list", "strings", listedScript).stdout, "\ntab\\there\n", "\n\\x1b[31mred\n", "\ncafé\n")
	assertContains(t, s.expect(0, "list", "strings", listedScript, "--format", "csv").stdout, "name,module,offset\n", "\n'=1+1,")
	assertContains(t, s.expect(0, "list", "strings", listedScript, "--format", "markdown").stdout, "| `=1+1` |")
	document := s.expect(0, "list", "strings", listedScript, "--format", "json").stdout
	assertContains(t, document, `"\ud83d"`, `"\ud83e"`, `"\u001b[31mred"`)
	if !json.Valid([]byte(document)) {
		t.Errorf("not JSON:\n%s", document)
	}
}

func TestListFilters(t *testing.T) {
	s := newSession(t)
	assertNames(t, "filtered", s.listed("env", listedScript, "-m", "WRAP", "-e", "(?i)^sample_h"), "CLAUDE_WRAPPED SAMPLE_HOME")
	assertNames(t, "nothing", s.listed("env", listedScript, "-m", "absent"), "")
	if got := s.listed("prompts", listedScript, "-m", "write the fix"); len(got) != 1 {
		t.Errorf("a filter must see the whole prompt: %q", got)
	}
	s.expect(2, "list", "env", listedScript, "-e", "(")
	assertContains(t, s.expect(2, "list", "colours", listedScript).stderr, "choose from env, gates")
}

func TestListWithoutSourceGoesBySpelling(t *testing.T) {
	s := newSession(t)
	file := buntest.Compiled("9.0.1", buntest.Image{
		Literals: []string{"tengu_fast", "--depth <n>", "--no-pager", "/v1/samples/"},
		Names:    []string{"CLAUDE_DIRECT", "DEEP_RED"},
	}).Write(t)
	assertNames(t, "env", s.listed("env", file), "CLAUDE_DIRECT")
	assertNames(t, "gates", s.listed("gates", file), "tengu_fast")
	flags := s.expect(0, "list", "flags", file, "--format", "json").stdout
	assertNames(t, "declared", jsonStrings(flags, `items.#(facts.declared=="yes")#.name`), "--depth")
	assertContains(t, s.expect(0, "list", "events", file).stderr, "cannot be told apart")
}

func TestListThatCannotBeReadIsUnknown(t *testing.T) {
	s := newSession(t)
	for name, arguments := range map[string][]string{
		"no source":     {"tools", buntest.Compiled("9.0.1", buntest.Image{}).Write(t)},
		"bad tables":    {"strings", buntest.Compiled("9.0.1", buntest.Image{Stray: "stray"}).Write(t)},
		"lost anchor":   {"hooks", editedScript(t, listedScript, "PreToolUse", "BeforeTool")},
		"broken source": {"strings", buntest.Source("9.0.0", "var a = (;").Write(t)},
	} {
		document := s.expect(0, append([]string{"list", "--format", "json"}, arguments...)...).stdout
		if gjson.Get(document, "items").Raw != "null" || gjson.Get(document, "unknown").String() == "" {
			t.Errorf("%s:\n%s", name, document)
		}
		assertContains(t, s.expect(0, append([]string{"list"}, arguments...)...).stdout, "unknown: ")
		s.expect(1, append([]string{"list", "--format", "csv"}, arguments...)...)
	}
}
