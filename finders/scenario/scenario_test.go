package scenario_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"ccassay/finders/scenario"
)

const sample = `name: sample
runs:
  - steps:
      - prompt: Read my notes.
        replies:
          - {call: Read, input: {limit: 2, file_path: /probe/work/notes.txt, all: [True, ~, "3", 0x1]}}
`

func ExampleParse() {
	s, err := scenario.Parse([]byte(sample))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.StartOf(0), s.Runs[0].Steps[0].Replies[0].Input)
	// Output: new {"limit":2,"file_path":"/probe/work/notes.txt","all":[true,null,"3","0x1"]}
}

func TestEveryBuiltinScenarioIsValidAndSaysWhatItIs(t *testing.T) {
	digests := map[string]bool{}
	for _, name := range scenario.Names() {
		s, err := scenario.Builtin(name)
		if err != nil || s.Validate() != nil || s.Name != name || !strings.HasSuffix(s.About, ".") || digests[s.Digest()] {
			t.Fatalf("%s: %v, %+v", name, err, s)
		}
		digests[s.Digest()] = true
	}
}

func TestAFileAsPeopleSaveItIsTheSameScenario(t *testing.T) {
	clean, _ := scenario.Parse([]byte(sample))
	saved, err := scenario.Parse([]byte("\ufeff" + strings.ReplaceAll("\n"+sample+"\n", "\n", "\r\n")))
	if err != nil || saved.Digest() != clean.Digest() {
		t.Errorf("%v, %+v", err, saved)
	}
}

func TestMistakes(t *testing.T) {
	const start = "name: sample\n"
	for _, test := range []struct{ old, replacement, want string }{
		{"prompt:", "promt:", "line 4: field promt not found"},
		{"call:", "cal:", "line 6: field cal not found"},
		{"call: Read", "say: hi, call: Read", "runs, item 1: steps, item 1: replies, item 1: blocks, item 1: a block has one of"},
		{"replies:", "kill: true\n        replies:", "a step does one of"},
		{"replies:", "await: mcp none\n        replies:", `no server "none"`},
		{"replies:", "await: file ../x\n        replies:", "a file in the workspace"},
		{"replies:", "intended: [all]\n        replies:", `kind "all" is not one of`},
		{"replies:", "witness_new: (\n        replies:", "witness_new"},
		{"Read my notes.", "/compact", "need a cue"},
		{"sample", "../up", "small letters"},
		{start, start + "files: {../x: y}\n", "inside the workspace"},
		{start, start + "files: {/etc/x: y}\n", "inside the workspace"},
		{start, start + "needs: [../../home/me/tool]\n", "small letters"},
		{start, start + "env: {ANTHROPIC_BASE_URL: x}\n", "only the probe sets"},
		{start, start + "settings: {env: {https_proxy: x}}\n", "only the probe sets"},
		{start, start + "env: {CLAUDE_CODE_USE_VERTEX: x}\n", "write provider"},
		{start, start + "env: {'--': x}\n", "cannot name a variable"},
		{start, start + "settings: &a {b: *a}\n", "line 2: an alias"},
		{start, start + "#" + strings.Repeat("x", scenario.MaxBytes), "256 KiB"},
		{start, start + "about: &a " + strings.Repeat("x", 100_000) + "\nflags: [*a, *a, *a, *a, *a, *a]\n", "aliases written out"},
		{sample, sample + "---\n" + sample, "one scenario"},
		{sample, start, "runs: there must be 1 to 8"},
	} {
		if _, err := scenario.Parse([]byte(strings.Replace(sample, test.old, test.replacement, 1))); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.60q: got %v, want %q", test.replacement, err, test.want)
		}
	}
}

func TestExpand(t *testing.T) {
	const text = "{{3 x ab}} {{n}} {{other}} ${n} {{9999999 x c}}"
	if got := scenario.Expand(text, map[string]string{"n": "7"}); got != "ababab 7 {{other}} ${n} {{9999999 x c}}" {
		t.Error(got)
	}
}

func FuzzParseScenario(f *testing.F) {
	for _, name := range []string{"hooks", "image", "mcp-change", "subagent"} {
		f.Add(append([]byte("name: x\n"), scenario.File(name)...))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		s, err := scenario.Parse(file)
		if err == nil && s.Settings != "" && !json.Valid([]byte(s.Settings)) {
			t.Fatalf("the settings are not JSON: %s", s.Settings)
		}
		if err == nil && s.Digest() == "" {
			t.Fatal("there is no digest")
		}
	})
}
