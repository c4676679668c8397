//go:build releases

package history

import (
	"slices"
	"testing"

	"ccassay/finders"
	"ccassay/internal/releasetest"
)

func diffReleases(t testing.TB, before, after string) DiffResult {
	t.Helper()
	result, err := Diff(&releasetest.Open(t, before).Program, &releasetest.Open(t, after).Program, finders.Kinds(), finders.Checks())
	if err != nil {
		t.Fatal(err)
	}
	return result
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
			if changes := len(d.Added) + len(d.Removed) + len(d.Changed); kind != finders.KindStrings && changes > test.most {
				t.Errorf("%s to %s: %d changes in %s", test.before, test.after, changes, kind)
			}
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	for b.Loop() {
		diffReleases(b, "2.1.283@linux-x64", "2.1.300@linux-x64")
	}
}
