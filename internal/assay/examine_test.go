package assay

import (
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/history"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/testkit/probetest"
)

func settled(read, observed finders.Verdict) Examined {
	finding := func(verdict finders.Verdict, method finders.Method) []finders.Finding {
		if verdict == "" {
			return nil
		}
		return []finders.Finding{{Check: finders.CheckResumePrefix, Verdict: verdict, Method: method}}
	}
	return settle(history.Checked{Findings: finding(read, finders.Read)}, Probe{}, finding(observed, finders.Observed))
}

func TestSettle(t *testing.T) {
	const affected, fine, unknown = finders.Affected, finders.Clear, finders.Unknown
	for _, c := range []struct {
		read, observed, want finders.Verdict
		method               finders.Method
		disagreements        int
	}{
		{affected, affected, affected, finders.Read, 0},
		{affected, fine, affected, finders.Read, 1},
		{affected, unknown, affected, finders.Read, 0},
		{fine, affected, affected, finders.Observed, 1},
		{fine, fine, fine, finders.Read, 0},
		{fine, unknown, fine, finders.Read, 0},
		{fine, "", fine, finders.Read, 0},
		{unknown, affected, affected, finders.Observed, 0},
		{unknown, fine, fine, finders.Observed, 0},
		{unknown, unknown, unknown, finders.Read, 0},
		{unknown, "", unknown, finders.Read, 0},
	} {
		got := settled(c.read, c.observed)
		if f := got.Findings[0]; f.Verdict != c.want || f.Method != c.method || len(got.Disagreements) != c.disagreements {
			t.Errorf("read %s, observed %q: %+v", c.read, c.observed, got)
		}
	}
}

func TestBaselineIsComparedAcrossMethods(t *testing.T) {
	for observed, want := range map[finders.Verdict]history.Outcome{
		finders.Affected: history.OutcomeRegressed, finders.Clear: history.OutcomeFine, finders.Unknown: history.OutcomeInconclusive,
	} {
		baseline := settled(finders.Clear, finders.Clear)
		if got := Judge([]Examined{settled(finders.Unknown, observed)}, &baseline).Outcome; got != want {
			t.Errorf("observed %s: %s, want %s", observed, got, want)
		}
	}
}

func TestProbeSettlesOnlyTheChosenChecks(t *testing.T) {
	checks, _ := old.SelectChecks(finders.CheckResumePrefix, finders.CheckCacheTTLDefault)
	target := probetest.Fake(t)
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), jsnav.New(&finders.Program{Identity: target.Identity}), target.Path)
	if err != nil {
		t.Fatal(err)
	}
	if f := examined.Findings; len(f) != 2 || f[0].Verdict != finders.Clear || f[0].Method != finders.Observed || f[1].Method != finders.Read || len(examined.Probe.Findings) != 1 {
		t.Errorf("%+v", examined)
	}
}

func TestAnotherPlatformStaysUnknown(t *testing.T) {
	checks, _ := old.SelectChecks(finders.CheckResumePrefix)
	p := &finders.Program{Identity: finders.Identity{Platform: "win32-x64", Layout: finders.Bundle}}
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), jsnav.New(p), "claude.exe")
	if err != nil || examined.Findings[0].Verdict != finders.Unknown || !strings.Contains(examined.Probe.NotRun, "win32-x64") {
		t.Errorf("%+v, %v", examined, err)
	}
}
