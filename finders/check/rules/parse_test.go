package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/recording"
	"ccassay/internal/testkit/buntest"
)

const head = "id: a\nfault: It is broken.\n"

// when makes a rule whose condition is on line 3.
func when(condition string) string { return head + "affected_when: " + condition + "\n" }

const ownScenario = "scenario:\n  runs:\n    - steps:\n        - prompt: one\n        - prompt: two\n"

// mistakesOfForm are those that the schema must refuse too.
var mistakesOfForm = [][2]string{
	{head, "line 1: a rule needs id, fault and affected_when"},
	{"- id: a\n", "line 1: this is a list"},
	{"id:a\n", "line 1: a rule needs keys and values, with a space after each colon"},
	{when("{text: x}") + "exampels: {}\n", `line 4: a rule has no key "exampels"; its keys are affected_when, cost, examples, fault,`},
	{when("\n  all:\n    - text: x\n    - txet: y"), `line 6: an item of all has no key "txet"`},
	{when("{request: {path: a, contain: b}}"), `line 3: request has no key "contain"`},
	{when("{text: x, regex: y}"), "line 3: a condition has one key"},
	{when("{}"), "line 3: a condition has one key"},
	{when("{all: []}"), "line 3: all is an empty list"},
	{when("{all: {text: x}}"), "line 3: all needs a list"},
	{when("\n  text:"), "line 4: text has no value"},
	{when("\n  text: #hash"), "line 4: text has no value"},
	{when("{text: ''}"), "line 3: there is nothing to look for"},
	{when("\n  text: [4,7,20]"), "line 4: text needs a text; put one that starts with [ or { in quotes"},
	{when("{item: {kind: gate, name: x}}"), `line 3: kind cannot be "gate"; choose from env, gates,`},
	{when("{item: {kind: env}}"), "line 3: item needs kind and name"},
	{when("{item: {kind: env, name: X, equals: 1}}"), "line 3: equals needs the fact"},
	{when("{request: {contains: x}}"), "line 3: request needs path"},
	{when("{request: {path: a, over: many}}"), "line 3: over needs a number"},
	{when("{request: {path: a, contains: x, equals: y}}"), "line 3: give only one of contains and equals"},
	{when("{request: {path: a, contains: ''}}"), "line 3: contains is empty"},
	{when("\n  header:\n    name: a\n    which: second"), `line 6: which cannot be "second"`},
	{when("{break: {kind: cache, scenario: git}}"), `line 3: kind cannot be "cache"`},
	{when("{change: {part: betas}}"), `line 3: part cannot be "betas"`},
	{when("{change: {part: beta, change: new}}"), `line 3: change cannot be "new"`},
	{when("{growth: 0.05}"), "line 3: growth needs a percentage"},
	{when("{growth: '2,5%'}"), "line 3: growth needs a percentage"},
	{when("{text: x}") + "examples: {affected: 2.1.1}\n", "line 4: affected needs a list"},
	{when("{text: x}") + "examples:\n  clear:\n    - 2.1.1\n    - /usr/bin/claude\n", "line 7: an example is a version"},
	{when("{text: x}") + "examples: {clear: [installed]}\n", "line 4: an example is a version"},
	{strings.Replace(when("{text: x}"), "id: a", "id: --a b", 1), "line 1: an id is up to"},
	{when("{text: x}") + "who: " + strings.Repeat("x", maxProseBytes+1), "line 4: who is limited"},
	{when("{break: {}}") + ownScenario + "          replys: []\n", `line 9: an item of steps has no key "replys"`},
	{when("{break: {}}") + ownScenario + "          kill: perhaps\n", "line 9: kill needs true or false"},
	{when("{break: {}}") + ownScenario + "          replies:\n            - status: 200\n", "line 10: scenario: runs, item 1: steps, item 2: replies, item 1: status must be"},
	{when("{break: {}}") + ownScenario + "  driver: web\n", `line 9: scenario: driver "web"`},
}

var otherMistakes = [][2]string{
	{"# nothing\n---\n", "it holds no rule"},
	{head + "affected_when:\n\ttext: x\n", "line 4: found character that cannot start any token; indent with spaces"},
	{when(`{regex: "a\w"}`), "put a text with a backslash in single quotes"},
	{when("{text: caf\xe9 x}"), "line 3: it is not UTF-8 text"},
	{"```yaml\n" + when("{text: x}") + "```\n", "line 1: remove the ```"},
	{"id: a\nfault:\u00a0b\naffected_when: {text: x}\n", "line 2: it has a no-break space"},
	{when("\n  text: !important thing"), "line 4: text starts with !"},
	{when("\n  text: “pasted”"), "line 4: text is in curly quotes"},
	{when("{regex: '('}"), "line 3: error parsing regexp"},
	{when("{text: x}") + "ID: b\n", `line 4: mapping key "id" already defined at line 1`},
	{when("{text: x}") + "---\n" + when("{text: y}"), "line 5: a rule in f.yaml has the id a already"},
	{strings.Replace(when("{text: x}"), "id: a", "id: suffix-drift", 1), "line 1: the id suffix-drift belongs to ccassay's own"},
	{strings.Replace(when("{text: x}"), "id: a", "id: run/mine", 1), "line 1: the id run/mine belongs"},
	{when(`{request: {path: "tools[0].name"}}`), "line 3: a path is keys and numbers"},
	{when(`{request: {path: "$.model"}}`), "line 3: a path is keys and numbers"},
	{when(`{request: {path: "@tostr|@tostr|@tostr"}}`), "line 3: a path can use only @this"},
	{when(`{request: {path: 'tools.#(name=="A"'}}`), "line 3: the path leaves a bracket"},
	{when("{request: {path: a, scenario: ../x}}"), `line 3: there is no scenario "../x"`},
	{when("{break: {}}"), "line 3: break needs a scenario"},
	{when("{text: x}") + "scenario: git\n", "line 4: no condition looks at this scenario"},
	{when("{growth: 5%}") + "examples: {clear: [2.1.1]}\n", "line 4: this rule compares two releases, so write: 2.1.1 against BASELINE"},
	{when("{break: {}}") + ownScenario + "  name: short\n", "line 9: a built-in scenario is named short already"},

	// A stranger's scenario cannot leave the sandbox, or choose where requests go.
	{when("{break: {}}") + ownScenario + "  files: {../../x: y}\n", "is not a file inside the workspace"},
	{when("{break: {}}") + ownScenario + "  needs: [/etc/passwd]\n", "line 9: scenario: needs, item 1"},
	{when("{break: {}}") + ownScenario + "  env: {ANTHROPIC_BASE_URL: x}\n", "line 9: scenario: env: only the probe sets"},

	// Limits.
	{when("{text: x}") + "#" + strings.Repeat("x", MaxFileBytes), "limited to 256 KiB"},
	{when(strings.Repeat("{not: ", maxDepth) + "{text: x}" + strings.Repeat("}", maxDepth)), "line 3: a rule is limited to 32 levels"},
	{when(strings.Repeat("[", 100_000)), "max depth"},
	{when("&loop {not: *loop}"), "line 3: a rule is limited to 32 levels"},
	{when(aliasBomb()), "with their aliases written out"},
	{when("{function: [&a " + strings.Repeat("x", 4000) + strings.Repeat(", *a", 2000) + "]}"), "with their aliases written out"},
	{when("&a {text: x}") + "---\nid: b\nfault: c\naffected_when: *a\n", "line 7: an alias cannot reach into another rule"},
	{when("{<<: {text: x}}"), "line 3: a key must be a plain word"},
	{when("{" + strings.Repeat("a: b, ", maxKeys+1) + "}"), "more than 1000 keys"},
	{when("{any: [" + strings.Repeat("{text: x}, ", maxConditions+1) + "]}"), "10000 conditions"},
	{manyRules(maxRules + 1), "limited to 1000 rules"},
}

func aliasBomb() string {
	bomb := "{all: [&a0 {text: x}"
	for i := range 9 {
		bomb += fmt.Sprintf(", &a%d {all: [%s]}", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	return bomb + "]}"
}

func manyRules(n int) string {
	var file strings.Builder
	for i := range n {
		fmt.Fprintf(&file, "---\n{id: r%d, fault: f, affected_when: {text: t%d}}\n", i, i)
	}
	return file.String()
}

func TestAMistakeGetsItsLineAndCause(t *testing.T) {
	for _, test := range slices.Concat(mistakesOfForm, otherMistakes) {
		if _, err := Parse("f.yaml", []byte(test[0])); !strings.Contains(fmt.Sprint(err), test[1]) {
			t.Errorf("%.200q:\n got %.300v\nwant %s", test[0], err, test[1])
		}
	}
}

func TestAFileAsPeopleSaveItIsTheSameRule(t *testing.T) {
	const clean = "id: a\nfault: It is broken.\naffected_when:\n  all:\n    - text: café au lait\n    - item: {kind: env, name: CLAUDE_X}\nexamples: {clear: [2.1.10]}\n"
	utf16, _ := finders.UTF16.Encode("\ufeff" + clean)
	build := sourceBuild(`say("café au lait",process.env.CLAUDE_X)`)
	const want = `affected It is broken. The release holds "café au lait"; the list of env has "CLAUDE_X". [{2.1.10  clear}]`
	for name, file := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16": string(utf16), "no last line break": strings.TrimSpace(clean),
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "blank lines": strings.ReplaceAll(clean, "\n", "  \n\n"),
		"separators":  "# Ours.\n---\n" + clean + "---\n",
		"letter case": strings.NewReplacer("id: a", "ID: A", "text", "Text", "kind: env", "Kind: ENV").Replace(clean),
		"folded":      strings.NewReplacer("text: café au", "text: >\n        café au\n       ", "It is", "|\n  It\n  is").Replace(clean),
	} {
		loaded, err := Parse("f.yaml", []byte(file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		finding := Checks(loaded).Read(build).Findings[0]
		if got := fmt.Sprint(finding.Verdict, " ", finding.Reason, " ", loaded[0].Examples); got != want || finding.Check != "a" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestLoadReadsFoldersAndEachFileOnce(t *testing.T) {
	folder := t.TempDir()
	for name, id := range map[string]string{"b.yaml": "b", "sub/A.YML": "a", "._b.yaml": "hidden", ".github/ci.yml": "ci", "notes.txt": "notes", "gateway/own.yaml": "own"} {
		buntest.WriteFile(t, folder, name, []byte(strings.Replace(when("{text: x}"), "id: a", "id: "+id, 1)))
	}
	t.Chdir(folder)
	for sources, want := range map[string]string{
		". b.yaml": "b own a", "./gateway": "own", "Gateway gateway": "gateway/model",
		"missing": `"missing" is neither a file, a folder nor a built-in set of rules (gateway)`,
	} {
		loaded, err := Load(strings.Fields(sources)...)
		if got := strings.Join(Checks(loaded).IDs(), " "); got != want && !strings.HasPrefix(got, want+" gateway/beta") && fmt.Sprint(err) != want {
			t.Errorf("%s: %s, %v", sources, got, err)
		}
	}
	if err := os.Mkdir("empty", 0o700); err != nil {
		t.Fatal(err)
	}
	buntest.WriteFile(t, folder, "sub/bad.yaml", []byte(head))
	_, emptyErr := Load("empty")
	_, badErr := Load(".")
	want := []string{"empty: it holds no file that ends in .yaml or .yml", filepath.Join("sub", "bad.yaml") + ": line 1: a rule needs id, fault and affected_when"}
	if diff := cmp.Diff(want, []string{fmt.Sprint(emptyErr), fmt.Sprint(badErr)}); diff != "" {
		t.Error(diff)
	}
}

// FuzzParse also judges what it parses, and reads each rule's own spelling back.
func FuzzParse(f *testing.F) {
	f.Add(string(File("gateway")))
	for _, test := range slices.Concat(mistakesOfForm, otherMistakes) {
		if len(test[0]) < 1000 {
			f.Add(test[0])
		}
	}
	for _, test := range slices.Concat(readCases, sentCases) {
		f.Add(when(test.condition))
	}
	recordings := map[string]*recording.Recording{"short": recorded("short", newBody), "turns": recorded("turns", newBody, oldBody)}
	baseline := &recording.Set{Recordings: map[string]*recording.Recording{"short": recorded("short", oldBody)}}
	f.Fuzz(func(t *testing.T, file string) {
		loaded, err := Parse("f.yaml", []byte(file))
		if err != nil {
			return
		}
		checks, build := Checks(loaded), sourceBuild(program)
		if _, err := checks.Scenarios(); err != nil && len(checks) == 1 {
			t.Fatalf("the rule parses, and its scenario cannot be played: %v", err)
		}
		for i, finding := range checks.Observe(build, checks.Read(build), check.Probe{Baseline: baseline}, recordings).Findings {
			if _, err := Parse("again.yaml", []byte(loaded[i].Text)); err != nil || finding.Verdict == "" || finding.Reason == "" {
				t.Fatalf("%+v, and %q gives %v", finding, loaded[i].Text, err)
			}
		}
	})
}
