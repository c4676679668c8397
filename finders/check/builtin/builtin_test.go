package builtin

import (
	"errors"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/billing"
)

// faultySource returns the fixture with each pair of texts replaced.
func faultySource(t testing.TB, edits ...string) string {
	t.Helper()
	content, err := os.ReadFile("../../../testdata/checks/affected.js")
	if err != nil {
		t.Fatal(err)
	}
	source := string(content)
	for pair := range slices.Chunk(edits, 2) {
		if !strings.Contains(source, pair[0]) {
			t.Fatalf("the fixture has no %q", pair[0])
		}
		source = strings.ReplaceAll(source, pair[0], pair[1])
	}
	return source
}

func inspectSource(source string) *query.Build {
	identity := finders.Identity{Version: "9.0.0", Layout: finders.Script, Argument: "cli.js"}
	return query.New(&finders.Program{Identity: identity, Modules: []finders.Module{{Name: "cli.js", Source: []byte(source)}}})
}

func spellFacts(facts finders.Facts) string {
	var spelled []string
	for _, fact := range facts {
		spelled = append(spelled, fact.Name+"="+string(fact.JSON))
	}
	return strings.Join(spelled, " ")
}

type checkCase struct {
	name    string
	verdict finders.Verdict
	// facts must be part of the finding's facts, as spellFacts writes them.
	facts string
	edits []string
}

func runCheckCases(t *testing.T, id string, cases []checkCase) {
	t.Helper()
	checks, err := Checks().Only(id)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		source := faultySource(t, c.edits...)
		for _, saved := range []string{source, "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")} {
			got := checks[0].Reading(inspectSource(saved))
			if facts := spellFacts(got.Facts); got.Verdict != c.verdict || !strings.Contains(facts, c.facts) {
				t.Errorf("%s: got %s (%s) with %s, want %s with %s", c.name, got.Verdict, got.Reason, facts, c.verdict, c.facts)
			}
			if got.Verdict == finders.Affected && len(got.Evidence) == 0 {
				t.Errorf("%s: no evidence", c.name)
			}
			for _, evidence := range got.Evidence {
				if !strings.HasPrefix(saved[evidence.Offset:], strings.TrimSuffix(evidence.Excerpt, "…")) {
					t.Errorf("%s: %q is not at offset %d", c.name, evidence.Excerpt, evidence.Offset)
				}
			}
		}
	}
}

func TestSuffixDriftCheck(t *testing.T) {
	runCheckCases(t, SuffixDrift, []checkCase{
		{"as it is", finders.Affected, `hashed_messages="merged" skips_meta_messages=false`, nil},
		{"hashed before merging", finders.Clear, `hashed_messages="raw"`, []string{"stamp(outgoing)", "stamp(history)"}},
		{"merged list under another name", finders.Affected, "", []string{"const mark = stamp(outgoing)", "const same = outgoing, mark = stamp(same)"}},
		{"skipping meta does not mend it", finders.Affected, "skips_meta_messages=true", []string{`entry.type === "user"`, `entry.type === "user" && !entry.isMeta`}},
		{"passed through a helper", finders.Affected, "", []string{"billingLine(mark)]", "lineFor({ mark })]", "function scoped", "function lineFor({ mark: m }) { return billingLine(m) }\nfunction scoped"}},
		{"an unrelated list", finders.VerdictUnknown, "", []string{"const mark = stamp(outgoing)", "const other = load(), mark = stamp(other)"}},
		{"an earlier stage of the merged list", finders.VerdictUnknown, "", []string{"let outgoing = merge(history)", "const joined = merge(history); let outgoing = tidy(joined)", "stamp(outgoing)", "stamp(joined)"}},
		{"prepared, then merged", finders.Clear, "", []string{"let outgoing = merge(history)", "const ready = tidy(history); let outgoing = merge(ready)", "stamp(outgoing)", "stamp(ready)",
			"function scoped", "function merge(rows) { return rows.filter((row) => row.type !== \"attachment\") }\nfunction scoped"}},
		{"another algorithm", finders.VerdictUnknown, "", []string{"sha256", "md5"}},
		{"renamed header", finders.VerdictUnknown, "", []string{"x-anthropic-billing-header", "x-billing"}},
		{"renamed header and field", finders.VerdictUnknown, "", []string{"x-anthropic-billing-header", "x-billing", "cc_version", "v", "billingLine(mark)]", "billingLine(mark, 1)]"}},
		{"stub", finders.Clear, "header_sent=false", []string{"`x-anthropic-billing-header: cc_version=${build.VERSION}.${mark}; cch=00000;${tail}`", `""`}},
	})
}

func TestUnsavedAttachmentsCheck(t *testing.T) {
	const rule = "keptKinds.has(row.attachment.type)"
	const allowed, denied = "return keptKinds.has", "return !keptKinds.has"
	runCheckCases(t, UnsavedAttachments, []checkCase{
		{"allowlist", finders.Affected, `saved=["note"]`, nil},
		{"empty denylist", finders.Clear, "not_saved=[]", []string{allowed, denied, `["note"]`, "[]"}},
		{"denylist with an opener", finders.Affected, `not_saved=["skill_listing"]`, []string{allowed, denied, `"note"`, `"skill_listing"`}},
		{"denylist with something else", finders.VerdictUnknown, "", []string{allowed, denied}},
		{"denylist filled later", finders.VerdictUnknown, "", []string{allowed, denied, `["note"]`, "[]", "const isOn", "const deny = (kind) => keptKinds.add(kind), isOn"}},
		{"audience decided at run time", finders.VerdictUnknown, "", []string{`() => "external"`, "() => state.audience"}},
		{"denylist as the keys of an object", finders.Affected, `not_saved=["skill_listing"]`, []string{rule, "!(row.attachment.type in { skill_listing: 1 })"}},
		{"denylist as a table", finders.Affected, `not_saved=["skill_listing"]`, []string{rule, "!({ skill_listing: true })[row.attachment.type]"}},
		{"denylist as a table that is declared elsewhere, and could change", finders.VerdictUnknown, "", []string{rule, "!dropped[row.attachment.type]", "const isOn", "const dropped = { skill_listing: 1 }, isOn"}},
		{"denylist by prefix", finders.Affected, "deferred_tools_delta", []string{rule, `!row.attachment.type.startsWith("deferred_")`}},
		{"denylist by another member", finders.VerdictUnknown, "", []string{rule, "!row.attachment.ephemeral"}},
		{"denylist by a member of the message", finders.VerdictUnknown, "", []string{rule, "!row.isMeta"}},
		{"an opener is dropped by another member", finders.VerdictUnknown, "", []string{rule, `!(row.attachment.type === "skill_listing" && row.attachment.first)`}},
		{"a variant of a rare kind is dropped", finders.Clear, `sometimes_not_saved=["rare"]`, []string{rule, `!(row.attachment.type === "rare" && row.attachment.far)`}},
		{"a row can opt out", finders.Clear, "", []string{rule, `!("kept" in row && row.kept === false)`}},
		{"two predicates that disagree", finders.VerdictUnknown, "", []string{"const isOn", `const keepsAll = (row) => row.type !== "attachment" || audience() !== "ant", isOn`}},
		{"anchor lost", finders.VerdictUnknown, "", []string{`"ant"`, `"staff"`}},
	})
}

func TestDeferredToolsDeltaCheck(t *testing.T) {
	const gate = `!remote("tengu_made_up", false)`
	runCheckCases(t, DeferredToolsDelta, []checkCase{
		{"as it is", finders.Affected, `gate="tengu_made_up" gate_default=false off_switches=["NO_EXTRAS=1"] skipped_when_non_interactive=false saved=false`, nil},
		{"saved", finders.Clear, "saved=true", []string{`"note"`, `"deferred_tools_delta"`}},
		{"ungated, and interactive only", finders.Affected, `gate="none" off_switches=["NO_EXTRAS=1"] skipped_when_non_interactive=true`, []string{gate, "batch()", "const isOn", "const batch = () => !state.isInteractive, isOn"}},
		{"absent", finders.Clear, "produced=false", []string{"deferred_tools_delta", "diagnostics"}},
		{"renamed beyond recognition", finders.VerdictUnknown, "", []string{"deferred_tools_delta", "weather"}},
		{"dropped by its prefix", finders.Affected, "saved=false", []string{"keptKinds.has(row.attachment.type)", `!row.attachment.type.startsWith("deferred_")`}},
		{"dropped by a table", finders.Affected, "saved=false", []string{"keptKinds.has(row.attachment.type)", "!(row.attachment.type in { deferred_tools_delta: 1 })"}},
		{"renamed", finders.VerdictUnknown, "", []string{"deferred_tools_delta", "tools_delta"}},
		{"mentioned, but its producer is lost", finders.VerdictUnknown, "produced=null", []string{`type: "deferred_tools_delta"`, "type: kind"}},
	})
}

func TestReadStateRebuildCheck(t *testing.T) {
	runCheckCases(t, ReadStateRebuild, []checkCase{
		{"as it is", finders.Affected, `tools=["Read","Write"] every_sdk_turn=true`, nil},
		{"once at start", finders.Affected, "every_sdk_turn=false", []string{"readFileState: recall(rows) });", "readFileState: kept }), kept = recall(saved);"}},
		{"collects Edit", finders.Clear, `["Read","Write","Edit"]`, []string{"part.name === WRITE", "(part.name === WRITE || part.name === EDIT)"}},
		{"collects a list", finders.Clear, "", []string{"part.name === WRITE", "changers.includes(part.name)", "const isOn", "const changers = [WRITE, EDIT], isOn"}},
		{"notes Edit where nothing reads it", finders.Affected, "", []string{`if (part.type === "tool_result")`, `if (part.name === EDIT) ignored.add(part.id); if (part.type === "tool_result")`}},
		{"notes Edit in another map", finders.Affected, "", []string{`if (part.type === "tool_result")`, `if (part.name === EDIT) seen.set(part.id, 1); if (part.type === "tool_result")`}},
		{"excludes Edit", finders.Affected, `["Read","Write"]`, []string{"part.name === WRITE", "[WRITE, EDIT].includes(part.name) && part.name !== EDIT"}},
		{"collects by a name that a flag decides", finders.Clear, "", []string{`if (part.type === "tool_use" && part.name === WRITE`,
			"const far = isFar(part), names = far ? aliases(part) : [part.name]; if (far) continue; if (names.includes(EDIT) || names.includes(WRITE)"}},
		{"collects all but Edit", finders.VerdictUnknown, "", []string{"part.name === WRITE", "part.name !== EDIT"}},
		{"names Edit only to skip it", finders.Affected, "", []string{`if (part.type === "tool_result")`, `if (part.name === EDIT) continue; if (part.type === "tool_result")`}},
		{"a name that cannot be resolved", finders.VerdictUnknown, "", []string{"=== WRITE", "=== elsewhere"}},
		{"anchor lost", finders.VerdictUnknown, "", []string{"timestamp:", "at:"}},
	})
}

func TestCacheTTLDefaultCheck(t *testing.T) {
	const read = `const { allowlist = [] } = remote("tengu_prompt_cache_1h_config", {});`
	runCheckCases(t, CacheTTLDefault, []checkCase{
		{"as it is", finders.Affected, "default_allowlist=[]", nil},
		{"explicitly empty", finders.Affected, "", []string{`config", {})`, `config", { allowlist: [] })`}},
		{"built-in list", finders.Clear, `default_allowlist=["Read","sdk"]`, []string{`config", {})`, `config", { allowlist: [...[READ], "sdk"] })`}},
		{"built-in list as a fallback", finders.Clear, `default_allowlist=["sdk"]`, []string{read, `const allowlist = remote("tengu_prompt_cache_1h_config", {}).allowlist ?? ["sdk"];`}},
		{"built-in list in a pattern", finders.Clear, "", []string{"allowlist = []", `allowlist = ["sdk"]`}},
		{"computed default", finders.VerdictUnknown, "", []string{`config", {})`, `config", defaults())`}},
		{"in backticks", finders.Affected, "", []string{`"tengu_prompt_cache_1h_config"`, "`tengu_prompt_cache_1h_config`", `"1h"`, "`1h`"}},
		{"put together", finders.VerdictUnknown, "", []string{`"tengu_prompt_cache_1h_config"`, `"tengu_" + "other"`, `"1h"`, `hours + "h"`}},
		{"spread in", finders.VerdictUnknown, "", []string{"tengu_prompt_cache_1h_config", "tengu_other", `ttl: "1h"`, "...lifetime()"}},
		{"renamed gate", finders.VerdictUnknown, "", []string{"tengu_prompt_cache_1h_config", "tengu_other"}},
		{"no allowlist", finders.Clear, `gate="none"`, []string{read, "", "allowlist.includes(source)", "subscriber()"}},
	})
}

func TestHeaderFacts(t *testing.T) {
	header := billing.DescribeWithPlaceholders(inspectSource(faultySource(t)))
	const want = `fields=["cc_version","cch","cc_job"] cache_scope=["null"] off_switches=["NO_LINE=0"] caller_can_override_off_switch=false ` +
		`salt="pepper" indices=[2,9,19] fallback="-" digest_length=4 cch_in_program=1`
	if got := spellFacts(header.Facts); got != want {
		t.Errorf("got %s", got)
	}
	if want := []check.HeaderField{{Name: "cc_version", When: billing.Always}, {Name: "cch", When: billing.Always}, {Name: "cc_job", When: "value"}}; !slices.Equal(header.Fields, want) {
		t.Errorf("got %v", header.Fields)
	}
}

func TestAHeaderBehindCountlessConditionsHasUnknownFacts(t *testing.T) {
	for _, edit := range [][2]string{{"return `x-anthropic", "return " + strings.Repeat("a?b:", 2000) + "`x-anthropic"}, {"const tail", strings.Repeat("if(a)return b;", 2000) + "const tail"}} {
		if got := spellFacts(billing.Describe(inspectSource(faultySource(t, edit[:]...))).Facts); !strings.HasPrefix(got, "fields=null cache_scope=null off_switches=null") {
			t.Error(got)
		}
	}
}

func assertAllUnknown(t *testing.T, in *query.Build) []finders.Finding {
	t.Helper()
	findings := Checks().Read(in).Findings
	for _, finding := range findings {
		if finding.Verdict != finders.VerdictUnknown {
			t.Errorf("%s is %s: %s", finding.Check, finding.Verdict, finding.Reason)
		}
	}
	return findings
}

func TestOtherProgramsGetNoVerdict(t *testing.T) {
	whole := faultySource(t)
	for _, source := range []string{"", `console.log("hello")`, whole[:len(whole)-3]} {
		assertAllUnknown(t, inspectSource(source))
	}
}

func inspectCompiled(tables *finders.Tables, err error) *query.Build {
	identity := finders.Identity{Version: "9.0.0", Layout: finders.Compiled}
	return query.New(&finders.Program{Identity: identity, Tables: func() (*finders.Tables, error) { return tables, err }})
}

func TestBuildsWithoutSource(t *testing.T) {
	assertAllUnknown(t, inspectCompiled(nil, errors.New("a new format")))
	list := finders.StringList{Pool: []byte("59cf53e54c78" + billing.HeaderName + "skill_listing"), Spans: []finders.Span{{End: 12}, {Start: 12, End: 38}, {Start: 38, End: 43}, {Start: 43, End: 51}}}
	for array, inferred := range map[string]bool{"[4,7,20]": true, "[4,7,21]": false} {
		in := inspectCompiled(&finders.Tables{Lists: []finders.StringList{list}, Complete: true, Arrays: arraysOf(array)}, nil)
		if facts := spellFacts(assertAllUnknown(t, in)[1].Facts); !strings.HasPrefix(facts, "strings_found=[]") {
			t.Errorf("a match across two strings: %s", facts)
		}
		if hashing, unknown := billing.HashingOf(in); hashing.Inferred != inferred || (unknown == "") != inferred {
			t.Errorf("%s: inferred is %v: %v", array, hashing.Inferred, unknown)
		}
	}
}

func TestManualListsEachCheck(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/reference/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range Checks().IDs() {
		if !strings.Contains(string(manual), "`"+id+"`") {
			t.Errorf("docs/reference/checks.md does not list %s", id)
		}
	}
}

func FuzzChecks(f *testing.F) {
	f.Add(faultySource(f))
	f.Fuzz(func(t *testing.T, source string) {
		in := inspectSource(source)
		findings := Checks().Read(in).Findings
		for _, finding := range findings {
			if finding.Verdict == "" || finding.Reason == "" {
				t.Errorf("%s has no verdict or no reason", finding.Check)
			}
		}
		billing.Describe(in)
	})
}

func arraysOf(text string) func(...[]byte) iter.Seq[finders.ConstantArray] {
	return func(...[]byte) iter.Seq[finders.ConstantArray] {
		return slices.Values([]finders.ConstantArray{{Text: []byte(text)}})
	}
}

func TestResumePrefixCheck(t *testing.T) {
	saving := []string{"return keptKinds.has", "return !keptKinds.has", `["note"]`, "[]"}
	adding := func(code string) []string { return append(saving, "const isOn", code+"\nconst isOn") }
	const restoring = `function restore(rows, chosen) {
		for (const row of rows) {
			if (row.type !== "assistant" || row.isMeta) continue;
			if (chosen && isLong(chosen)) return row.message.model + "[1m]";
			return row.message.model;
		}
	}`
	const snapshots = `function wanted(options) { return options.systemPromptSnapshot === !0 || enabled() }
		function enabled() { const memo = cache(); return memo.on ??= remote("tengu_snapshots", false), memo.on }
		function record(turn) { try { if (!wanted(turn.options)) return; return { type: "prompt_snapshot" } } catch {} }`
	runCheckCases(t, ResumePrefix, []checkCase{
		{"unsaved attachments", finders.Affected, `causes=["unsaved-attachments"]`, nil},
		{"no known cause", finders.Untested, "causes=[]", saving},
		{"the default model loses [1m]", finders.Affected, `causes=["lost-1m"]`, adding(restoring)},
		{"the transcript says that it had [1m]", finders.Untested, "", adding(strings.Replace(restoring, "chosen && isLong(chosen)", "saved().long", 1))},
		{"the prompt could be replayed, but is not by default", finders.Affected, `causes=["lost-1m"]`, adding(restoring + snapshots)},
		{"the prompt is replayed", finders.Untested, "", adding(restoring + strings.Replace(snapshots, "false", "true", 1))},
		{"a cause that cannot be read", finders.VerdictUnknown, "", []string{`"ant"`, `"staff"`}},
	})
}
