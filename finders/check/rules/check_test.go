package rules

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/finders/release"
	"ccassay/internal/testkit/buntest"
)

const program = `var NAMED="a named text";
function one(){if(process.env.CLAUDE_ONE)return gate("tengu_gate",!1)?"first text":{cacheScope:null}}
function two(){say(NAMED,"second text","CLAUDE_PASSED");return()=>"inner text"}
function three(){log("tengu_event",{});say("Set CLAUDE_OLD to go back.")}
function gate(n,d){return client().getFeatureValue(n,d)}`

func sourceBuild(source string) *query.Build {
	return query.New(&finders.Program{Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
}

func compiledBuild(t *testing.T) *query.Build {
	image := buntest.Image{Literals: []string{"first text", "second text", "tengu_gate"}, Names: []string{"CLAUDE_ONE", "cacheScope", "oddName"}}
	r, err := release.Open(buntest.Compiled("9.0.0", image).Write(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return query.New(&r.Program)
}

func checksOf(t *testing.T, file string) check.Set {
	t.Helper()
	loaded, err := Parse("f.yaml", []byte(file))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return Checks(loaded)
}

type conditionCase struct {
	condition string
	// want is for source or with a baseline, and otherwise is for a compiled build or without one.
	want, otherwise truth
}

var readCases = []conditionCase{
	{"{text: first text}", holds, holds},
	{"{text: tengu_gone}", fails, fails},
	{`{not: {text: "cacheScope:null"}}`, fails, inDoubt},
	{`{regex: 'tengu_g\w+'}`, holds, holds},
	{`{regex: 'tengu_x\w+'}`, fails, inDoubt},
	{"{item: {kind: env, name: CLAUDE_ONE}}", holds, holds},
	{"{item: {kind: env, name: CLAUDE_GONE}}", fails, fails},
	{"{item: {kind: env, name: CLAUDE_OLD}}", fails, fails},
	{"{item: {kind: env, name: CLAUDE_PASSED}}", inDoubt, fails},
	{"{item: {kind: env, name: oddName}}", fails, inDoubt},
	{"{item: {kind: gates, name: tengu_gate, fact: default, equals: False}}", holds, inDoubt},
	{"{item: {kind: gates, name: tengu_gate, fact: default, equals: true}}", fails, inDoubt},
	{"{item: {kind: gates, name: tengu_gate, fact: fallback}}", inDoubt, inDoubt},
	{"{item: {kind: gates, name: tengu_event}}", fails, fails},
	{"{item: {kind: tools, name: first}}", inDoubt, inDoubt},
	{"{function: [CLAUDE_ONE, tengu_gate, first]}", holds, inDoubt},
	{"{function: [first text, second text]}", fails, inDoubt},
	{"{function: [a named text, second text]}", holds, fails},
	{"{function: [second text, inner text]}", fails, fails},
	{"{function: [first text, tengu_gone]}", fails, fails},
	{"{any: [{text: first text}, {request: {path: model}}]}", holds, holds},
	{"{all: [{text: first text}, {request: {path: model}}]}", untested, untested},
	{"{all: [{text: tengu_gone}, {request: {path: model}}]}", fails, fails},
	{"{not: {growth: 5%}}", untested, untested},
}

func TestConditionsThatAreRead(t *testing.T) {
	source, compiled := sourceBuild(program), compiledBuild(t)
	for _, test := range readCases {
		checks := checksOf(t, when(test.condition))
		for build, want := range map[*query.Build]truth{source: test.want, compiled: test.otherwise} {
			finding := checks.Read(build).Findings[0]
			if finding.Verdict != want || want.Decided() && len(finding.Evidence) == 0 {
				t.Errorf("%s on %s: want %s, got %+v", test.condition, build.Basis(), want, finding)
			}
		}
	}
}

func TestOpenConditionsStayOpen(t *testing.T) {
	const yes, no, unknown, unrun = "{text: first text}", "{text: tengu_gone}", `{text: "a:b"}`, "{request: {path: model}}"
	parts, build := []string{yes, no, unknown, unrun}, compiledBuild(t)
	// A row for each first part, and a letter for each second: affected, clear, unknown and, as a dash, untested.
	for form, want := range map[string]string{
		"{all: [%s, %s]}": "acu- cccc ucuu -cu-", "{any: [%s, %s]}": "aaaa acu- auuu a-u-", "{not: {any: [%s, %s]}}": "cccc cau- cuuu c-u-",
	} {
		var got string
		for _, first := range parts {
			for _, second := range parts {
				verdict := checksOf(t, when(fmt.Sprintf(form, first, second))).Read(build).Findings[0].Verdict
				got += either(verdict == untested, "-", string(verdict[:1]))
			}
			got += " "
		}
		if strings.TrimSpace(got) != want {
			t.Errorf("%s: got %s, want %s", form, got, want)
		}
	}
}

const (
	oldBody = `{"model":"m-1","max_tokens":100,"stop":[],"system":[{"type":"text","text":"Say \"hi\" \u2014 twice."}],` +
		`"tools":[{"name":"TaskCreate","input_schema":{"type":"object"}},{"name":"Read"}],"messages":[{"role":"user","content":"one"}]}`
	newBody = `{"model":"m-2","max_tokens":1e3,"stream":true,"system":[{"type":"text","text":"Say \"hi\" \u2014 twice."}],` +
		`"tools":[{"name":"Read","input_schema":{"type":"object","anyOf":[]}},{"name":"search","type":"search_1"}],` +
		`"messages":[{"role":"user","content":[{"type":"image"}]},{"role":"system","content":"two"}]}`
)

func recorded(name string, bodies ...string) *recording.Recording {
	run := recording.Run{Name: "fresh"}
	for i, body := range bodies {
		header := map[string]string{"anthropic-beta": "old-1"}
		if body == newBody {
			header = map[string]string{"anthropic-beta": "old-1, new-2", "x-retries": "3"}
		}
		run.Requests = append(run.Requests, recording.Request{Serial: i + 1, Step: 1, Model: body[len(`{"model":"`):][:len("m-1")], Header: header, Body: []byte(body)})
	}
	return &recording.Recording{Scenario: name, Runs: []recording.Run{run}}
}

var sentCases = []conditionCase{
	{"{request: {path: stream}}", holds, holds},
	{"{request: {path: stream, equals: True}}", holds, holds},
	{"{request: {path: thinking}}", fails, fails},
	{`{request: {path: "tools.#.defer_loading"}}`, fails, fails},
	{"{request: {path: tools.0.input_schema.anyOf}}", holds, holds},
	{`{request: {path: "tools.#.name", contains: ead}}`, holds, holds},
	{`{request: {path: "tools.#.name", equals: ead}}`, fails, fails},
	{`{request: {path: "tools.#.name", equals: Read}}`, holds, holds},
	{`{request: {path: "@this", contains: 'Say "hi" — twice'}}`, holds, holds},
	{"{request: {path: max_tokens, equals: 1000}}", holds, holds},
	{"{request: {path: max_tokens, over: 1000}}", fails, fails},
	{`{request: {path: "tools.#", over: 1}}`, holds, holds},
	{"{request: {path: tools, over: 1}}", inDoubt, inDoubt},
	{"{request: {path: model, equals: m-1, scenario: turns}}", fails, fails},
	{"{request: {path: model, equals: m-1, scenario: turns, which: last}}", holds, holds},
	{"{request: {path: model, equals: m-2, scenario: turns, which: any}}", holds, holds},
	{"{request: {path: model, equals: m-3, scenario: turns, which: any}}", fails, fails},
	{"{request: {path: model, equals: m-3, scenario: hooks, which: any}}", inDoubt, inDoubt},
	{"{not: {request: {path: model, scenario: git}}}", untested, untested},
	{"{not: {request: {path: model, scenario: killed}}}", inDoubt, inDoubt},
	{"{not: {request: {path: model, scenario: retry}}}", untested, untested},
	{"{header: {name: Anthropic-Beta, equals: new-2}}", holds, holds},
	{"{header: {name: anthropic-beta, contains: new-3}}", fails, fails},
	{"{header: {name: x-retries, over: 2}}", holds, holds},
	{"{header: {name: x-other}}", fails, fails},
	{"{change: {part: model}}", holds, untested},
	{"{change: {part: beta, change: removed}}", fails, untested},
	{"{change: {part: tool, change: removed, name: TaskCreate}}", holds, untested},
	{"{change: {part: tool, change: removed, name: Read}}", fails, untested},
	{"{change: {part: model, scenario: turns}}", untested, untested},
	{"{growth: 5%}", holds, untested},
	{"{growth: 50 %}", fails, untested},
	{"{all: [{text: first text}, {request: {path: stream}}]}", holds, holds},
	{"{all: [{text: first text}, {not: {request: {path: stream}}}]}", fails, fails},
	{"{any: [{item: {kind: env, name: CLAUDE_PASSED}}, {request: {path: thinking}}]}", inDoubt, inDoubt},
	{"{any: [{item: {kind: env, name: CLAUDE_PASSED}}, {request: {path: stream}}]}", holds, holds},
}

func observe(checks check.Set, recordings map[string]*recording.Recording, baseline *recording.Set) check.Report {
	build := sourceBuild(program)
	return checks.Observe(build, checks.Read(build), check.Probe{Baseline: baseline}, recordings)
}

func TestConditionsThatNeedARun(t *testing.T) {
	recordings := map[string]*recording.Recording{
		"short": recorded("short", newBody), "turns": recorded("turns", newBody, oldBody), "hooks": recorded("hooks", oldBody),
		"git": {Skipped: "It needs git."}, "killed": {Failure: "The fresh run crashed."},
	}
	recordings["hooks"].Witnesses = []recording.Witness{{From: 1, Text: "never sent"}}
	old := &recording.Set{Recordings: map[string]*recording.Recording{"short": recorded("short", oldBody)}}
	for _, test := range sentCases {
		for baseline, want := range map[*recording.Set]truth{old: test.want, nil: test.otherwise} {
			if finding := observe(checksOf(t, when(test.condition)), recordings, baseline).Findings[0]; finding.Verdict != want {
				t.Errorf("%s: want %s, got %+v", test.condition, want, finding)
			}
		}
	}
}

func TestEachGatewayRuleFindsItsChangeAndOnlyThen(t *testing.T) {
	checks, sent := checksOf(t, string(File("gateway"))), map[string]*recording.Recording{"short": recorded("short", newBody)}
	want := []string{"m-1 and is m-2", "new-2 added", "x-retries added", "stream added", "system added", "image added", "search_1 added", "anyOf added", "(+"}
	changed := observe(checks, sent, &recording.Set{Recordings: map[string]*recording.Recording{"short": recorded("short", oldBody)}})
	same := observe(checks, sent, &recording.Set{Recordings: sent})
	for i, finding := range changed.Findings {
		if finding.Verdict != holds || !strings.Contains(finding.Reason, want[i]) || same.Findings[i].Verdict != fails {
			t.Errorf("%+v, and against itself %s", finding, same.Findings[i].Verdict)
		}
	}
}

func TestARecordingOfAnEditedScenarioAnswersNothing(t *testing.T) {
	file := when("{request: {path: model}}") + ownScenario
	played := recorded("rule-a", newBody)
	played.Digest = checksOf(t, file)[0].Own[0].Digest()
	for file, want := range map[string]truth{file: holds, strings.Replace(file, "two", "three", 1): inDoubt} {
		if finding := observe(checksOf(t, file), map[string]*recording.Recording{"rule-a": played}, nil).Findings[0]; finding.Verdict != want {
			t.Errorf("want %s, got %+v", want, finding)
		}
	}
}

func TestAnotherPartOfAnAnyIsARegression(t *testing.T) {
	checks := checksOf(t, when("{any: [{not: {text: one_a}}, {not: {text: one_b}}]}"))
	before := checks.Read(sourceBuild("one_b()"))
	for source, want := range map[string]check.Trend{"one_b();more()": check.TrendSame, "none()": check.TrendWorse, "one_a(one_b)": check.TrendBetter} {
		if change := before.ChangeTo(checks.Read(sourceBuild(source)).Findings[0]); change.Trend != want {
			t.Errorf("%s: %+v", source, change)
		}
	}
}
