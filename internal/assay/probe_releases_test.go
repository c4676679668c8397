//go:build releases

package assay_test

import (
	"os"
	"testing"

	"ccassay/finders/check/builtin"
	"ccassay/finders/scenario"
	"ccassay/internal/assay"
	"ccassay/internal/probe"
	"ccassay/internal/testkit/probetest"
	"ccassay/internal/testkit/releasetest"
)

func realTarget(t testing.TB, argument string) probe.Target {
	t.Helper()
	return probe.TargetOf(releasetest.Open(t, argument))
}

func TestRealReleases(t *testing.T) {
	const (
		predicted  = "prediction_matches=true"
		fromPrompt = `predicted_from="first prompt"`
		fromBlock  = `predicted_from="opening block"`
		inMessages = `changed=["messages"]`
	)
	for _, test := range []struct {
		releases []string
		verdicts string
		says     []string
	}{
		{[]string{"1.0.128"}, allUnknown, []string{"yoga.wasm"}},
		{[]string{"2.0.77"}, "- clear - affected", []string{"suffix_drift=null", "cch_replaced=null"}},
		{[]string{"2.1.68"}, "affected affected - affected", []string{`fresh="2.1.68.1fc"`, `resumed="2.1.68.898"`, fromBlock, predicted, inMessages}},
		{[]string{"2.1.69"}, "affected affected - affected", []string{`fresh="2.1.69.109"`, `resumed="2.1.69.8ca"`, fromBlock, predicted, inMessages}},
		{[]string{"2.1.84"}, "affected affected - affected", []string{`fresh="2.1.84.c8e"`, `resumed="2.1.84.f51"`, fromBlock, predicted, "cch_replaced=false"}},
		{[]string{"2.1.71", "2.1.85"}, "affected affected - affected", []string{fromBlock, predicted, `reported_files=["written.txt","read.txt"]`}},
		{[]string{"2.1.86", "2.1.89", "2.1.90", "2.1.91"}, "affected affected - clear", []string{fromBlock, predicted, inMessages}},
		{[]string{"2.1.92"}, "clear affected - clear", []string{fromPrompt, predicted, inMessages}},
		{[]string{"2.1.94", "2.1.96"}, "clear clear - clear", []string{fromPrompt, predicted}},
		{[]string{"2.1.97"}, "clear clear - clear", []string{`fresh="2.1.97.86f"`, fromPrompt, predicted}},
		{[]string{"2.1.110", "2.1.112"}, allClear, []string{predicted, "saved_rows=1", "cch_replaced=false", `cache_ttl_fresh=["5m"]`}},
		{[]string{"2.1.110@linux-x64", "2.1.113"}, allClear, []string{fromPrompt, predicted, "cch_replaced=true", "cch_in_text_altered=false"}},
		{[]string{"2.1.137"}, allClear, []string{fromPrompt, predicted}},
		// These resume on the default model without its 1M context, which the tools and the system prompt name.
		{[]string{"2.1.150", "2.1.200", "2.1.250", "2.1.263"}, "clear affected clear clear", []string{predicted, `changed=["tools","system"]`, "(1M context)"}},
		{[]string{"2.1.283", "2.1.300", "2.1.337", "2.1.339", "2.1.357", "2.1.358"}, allClear, []string{fromPrompt, predicted, "cch_replaced=null", "cch_in_text_altered=null"}},
	} {
		for _, release := range test.releases {
			t.Run(release, func(t *testing.T) {
				t.Parallel()
				result := observeConversation(t, release)
				if got := verdicts(result); got != test.verdicts {
					t.Errorf("verdicts %q, want %q: %+v", got, test.verdicts, result.Findings)
				}
				assertSays(t, result, test.says...)
			})
		}
	}
}

// A clear read-state verdict is worth something only if a real notice would have been recognised.
func TestARealModificationIsRecognised(t *testing.T) {
	for _, release := range []string{"2.1.86", "2.1.113", "2.1.200", "2.1.300", "2.1.358"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			session := probetest.NewSession(t, realTarget(t, release))
			file := session.Path("notes.txt")
			session.Run(probetest.Turn{Prompt: "write the notes", Replies: []scenario.Reply{probetest.Use(probetest.Write(file, "mine\n"))}})
			if err := os.WriteFile(file, []byte("someone else's\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			resumed := session.Run(probetest.Turn{Prompt: "go on", Resume: true})
			if notices := resumed.ModifiedNotices(file); len(notices) != 1 {
				t.Errorf("notices %q in a request that ends %+v", notices, resumed.Messages[len(resumed.Messages)-2:])
			}
		})
	}
}

// observeConversation judges the known faults by the plain conversation alone.
func observeConversation(t *testing.T, argument string) assay.Probed {
	t.Helper()
	prober, checks := probetest.Prober(t), builtin.Checks()
	for i := range checks {
		checks[i].Scenarios = checks[i].Scenarios[:min(len(checks[i].Scenarios), 1)]
	}
	result, err := assay.Probing{Runner: assay.Runner{Prober: prober}, Checks: checks}.Probe(t.Context(), assay.SubjectOf(releasetest.Open(t, argument)))
	if err != nil {
		t.Fatal(err)
	}
	return result
}
