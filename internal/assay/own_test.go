package assay_test

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/recording"
	"ccassay/finders/release"
	"ccassay/finders/scenario"
	"ccassay/internal/assay"
	"ccassay/internal/library"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/probetest"
)

func TestACheckCanBringAScenarioAndSeeTheBaseline(t *testing.T) {
	own, err := scenario.Parse([]byte("name: own\nunpinned: [model]\nruns: [{steps: [{prompt: one}, {prompt: two}]}]"))
	if err != nil {
		t.Fatal(err)
	}
	newModel := check.Check{ID: "new-model", Scenarios: []string{own.Name}, Own: []*scenario.Scenario{own}}
	newModel.ObserveAgainst = func(played, baseline []*recording.Recording, finding *finders.Finding) finders.Unknown {
		before, _ := baseline[0].First()
		after, _ := played[0].First()
		finding.Conclude(map[bool]finders.Verdict{true: finders.Clear, false: finders.Affected}[before.Model == after.Model], after.Model)
		return ""
	}
	examiner := assay.Examiner{Checks: check.Set{builtin.Run(own), newModel}, Runner: assay.Runner{Prober: probetest.Prober(t)}}
	lib := &library.Library{Getenv: func(string) string { return "" }}
	before, after, err := examiner.ExamineAgainst(t.Context(), lib, probetest.Fake(t).Path, []string{probetest.Fake(t, "next-release").Path})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range check.Judge(after, check.Judging{Baseline: &before}).Baseline.Changes {
		got = append(got, fmt.Sprint(change.Check, " ", change.After, " ", change.Trend))
	}
	if want := "run/own clear same, new-model affected worse"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnotherPlatformKeepsTheVerdictsOfReading(t *testing.T) {
	path := buntest.Source("9.0.0", "main()").Write(t)
	r, err := release.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	r.Platform = "win32-x64"
	examined, err := assay.Examiner{Checks: builtin.Checks(), Runner: assay.Runner{Prober: probetest.Prober(t)}}.Examine(t.Context(), assay.SubjectOf(r))
	if err != nil || examined.Findings[1].Verdict != finders.VerdictUnknown || !strings.Contains(examined.Probe.NotRun, "built for win32-x64") {
		t.Errorf("%+v, %v", examined, err)
	}
}
