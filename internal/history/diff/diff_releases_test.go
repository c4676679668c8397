//go:build releases

package diff

import (
	"slices"
	"strings"
	"testing"

	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/testkit/releasetest"
)

func diffReleases(t testing.TB, before, after string) Result {
	t.Helper()
	return Between(query.New(&releasetest.Open(t, before).Program), query.New(&releasetest.Open(t, after).Program), Options{Kinds: KindNames(), Checks: builtin.Checks(), Diffs: 1})
}

func TestDiffShowsTheOneHourCacheArriving(t *testing.T) {
	result := diffReleases(t, "2.1.107", "2.1.108")
	if !slices.Contains(result.Kinds["env"].Added, "ENABLE_PROMPT_CACHING_1H") {
		t.Errorf("added variables: %q", result.Kinds["env"].Added)
	}
	want := FactChange{Name: "default", Before: "{}", After: `{allowlist:["repl_main_thread*","sdk","auto_mode"]}`}
	if !slices.ContainsFunc(result.Kinds["gates"].Changed, func(c ChangedItem) bool { return slices.Contains(c.Facts, want) }) {
		t.Errorf("changed gates: %+v", result.Kinds["gates"].Changed)
	}
}

func TestVariablesThatMovedToTheAccessorAreNotRemoved(t *testing.T) {
	if removed := diffReleases(t, "2.1.200@linux-x64", "2.1.250@linux-x64").Kinds["env"].Removed; len(removed) > 25 {
		t.Errorf("removed variables: %q", removed)
	}
}

func TestRepackagingIsOrdinaryChurn(t *testing.T) {
	for _, test := range []struct {
		before, after string
		most          int
	}{
		{"2.1.110", "2.1.110@linux-x64", 2},
		{"2.1.112", "2.1.113@linux-x64", 60},
		{"2.1.241@linux-x64", "2.1.242@linux-x64", 500}, // it also respelled the dashes of many documents
		{"2.1.337@linux-x64", "2.1.339@linux-x64", 400},
	} {
		for kind, d := range diffReleases(t, test.before, test.after).Kinds {
			if changes := len(d.Added) + len(d.Removed) + len(d.Changed); kind != list.Strings && changes > test.most {
				t.Errorf("%s to %s: %d changes in %s", test.before, test.after, changes, kind)
			}
		}
	}
}

func TestTheLossOfSourceIsNoChange(t *testing.T) {
	result := diffReleases(t, "2.1.337@linux-x64", "2.1.339@linux-x64")
	// These are the runtime's own names, and a path that the compiler joined.
	for kind, name := range map[string]string{"env": "BUN_INSPECT_NOTIFY", "flags": "--dns-result-order", "endpoints": "/v1/code/agent-proxy/ca-cert"} {
		if added := result.Kinds[kind].Added; slices.Contains(added, name) {
			t.Errorf("%s is among the added: %q", name, added)
		}
	}
	if endpoints := result.Kinds[list.Endpoints]; !slices.Contains(endpoints.MaybeRemoved, "/v1/messages/cache_touch") {
		t.Errorf("a build that does not list every string cannot show a removal: %q", endpoints.Removed)
	}
	if changed := result.Kinds[list.Attachments].Changed; len(changed) > 0 {
		t.Errorf("a role that was not seen is no change: %+v", changed)
	}
	if slices.ContainsFunc(result.Kinds[list.Prompts].Changed, func(c ChangedItem) bool { return strings.HasPrefix(c.Name, "WebCmdlet") }) {
		t.Error("a regular expression is taken for a prompt")
	}
}

func TestDiffOfTwoBuildsWithoutSource(t *testing.T) {
	kinds := diffReleases(t, "2.1.357@linux-x64", "2.1.358@linux-x64").Kinds
	if gates := kinds["gates"]; len(gates.Added) != 1 || len(gates.Removed) != 0 {
		t.Errorf("gates: %+v", gates)
	}
	if prompts := kinds["prompts"]; prompts.Count() != 1 || prompts.Changed[0].For != list.Script {
		t.Errorf("one script changed, and the release notes are no prompt: %+v", prompts)
	}
	for kind, d := range kinds {
		if d.Unknown != "" || isNamed(kind) && kind != list.Gates && d.Count() != 0 {
			t.Errorf("%s: %+v", kind, d)
		}
	}
}

func TestOneFunctionDiffersInAReleaseThatMendsOneThing(t *testing.T) {
	code := diffReleases(t, "2.1.275@linux-x64", "2.1.276@linux-x64").Kinds[Code]
	if code.Count() != 1 || !strings.Contains(code.Changed[0].Name, "ADVISOR") || strings.Count(code.Changed[0].Diff, "\n+") != 1 {
		t.Errorf("%d functions differ: %+v", code.Count(), code.Changed)
	}
}

func TestANewPatternInAToolsSchema(t *testing.T) {
	if !slices.ContainsFunc(diffReleases(t, "2.1.263@linux-x64", "2.1.265@linux-x64").Kinds[list.Tools].Changed, func(tool ChangedItem) bool {
		return tool.Name == "Artifact" && tool.Facts[0].Name == "input.field" && strings.Contains(tool.Facts[0].After, `\p{Cc}`)
	}) {
		t.Error("the pattern is not the first change of Artifact")
	}
}

func BenchmarkDiff(b *testing.B) {
	for b.Loop() {
		diffReleases(b, "2.1.283@linux-x64", "2.1.300@linux-x64")
	}
}
