//go:build releases

package diff

import (
	"slices"
	"testing"

	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/testkit/releasetest"
)

func diffReleases(t testing.TB, before, after string) Result {
	t.Helper()
	return Between(query.New(&releasetest.Open(t, before).Program), query.New(&releasetest.Open(t, after).Program), list.Kinds(), builtin.Checks())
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

func TestTheRuntimesOwnNamesAreNotAddedWithTheLossOfSource(t *testing.T) {
	result := diffReleases(t, "2.1.337@linux-x64", "2.1.339@linux-x64")
	for kind, name := range map[string]string{"env": "BUN_INSPECT_NOTIFY", "flags": "--dns-result-order"} {
		if d := result.Kinds[kind]; slices.Contains(d.Added, name) || !slices.Contains(d.MaybeAdded, name) {
			t.Errorf("%s must be unconfirmed; added: %q", name, d.Added)
		}
	}
}

func TestDiffOfTwoBuildsWithoutSource(t *testing.T) {
	kinds := diffReleases(t, "2.1.357@linux-x64", "2.1.358@linux-x64").Kinds
	if gates := kinds["gates"]; len(gates.Added) != 1 || len(gates.Removed) != 0 {
		t.Errorf("gates: %+v", gates)
	}
	if prompts := kinds["prompts"]; len(prompts.Changed) != 1 || len(prompts.Changed[0].Edits) == 0 {
		t.Errorf("%d edited prompts, want 1", len(prompts.Changed))
	}
	if kinds["tools"].Unknown == "" {
		t.Error("tools must be unknown")
	}
}

func BenchmarkDiff(b *testing.B) {
	for b.Loop() {
		diffReleases(b, "2.1.283@linux-x64", "2.1.300@linux-x64")
	}
}
