package assay

import (
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/internal/history"
	"ccassay/internal/jsnav"
	"ccassay/internal/probe/probetest"
	"ccassay/internal/program"
)

func settled(read, observed program.Verdict) Examined {
	finding := func(verdict program.Verdict, method program.Method) []program.Finding {
		if verdict == "" {
			return nil
		}
		return []program.Finding{{Check: program.CheckResumePrefix, Verdict: verdict, Method: method}}
	}
	return settle(history.Checked{Findings: finding(read, program.Read)}, Probe{}, finding(observed, program.Observed))
}

func TestSettle(t *testing.T) {
	const affected, fine, unknown = program.Affected, program.Clear, program.Unknown
	for _, c := range []struct {
		read, observed, want program.Verdict
		method               program.Method
		disagreements        int
	}{
		{affected, affected, affected, program.Read, 0},
		{affected, fine, affected, program.Read, 1},
		{affected, unknown, affected, program.Read, 0},
		{fine, affected, affected, program.Observed, 1},
		{fine, fine, fine, program.Read, 0},
		{fine, unknown, fine, program.Read, 0},
		{fine, "", fine, program.Read, 0},
		{unknown, affected, affected, program.Observed, 0},
		{unknown, fine, fine, program.Observed, 0},
		{unknown, unknown, unknown, program.Read, 0},
		{unknown, "", unknown, program.Read, 0},
	} {
		got := settled(c.read, c.observed)
		if f := got.Findings[0]; f.Verdict != c.want || f.Method != c.method || len(got.Disagreements) != c.disagreements {
			t.Errorf("read %s, observed %q: %+v", c.read, c.observed, got)
		}
	}
}

func TestBaselineIsComparedAcrossMethods(t *testing.T) {
	for observed, want := range map[program.Verdict]history.Outcome{
		program.Affected: history.OutcomeRegressed, program.Clear: history.OutcomeFine, program.Unknown: history.OutcomeInconclusive,
	} {
		baseline := settled(program.Clear, program.Clear)
		if got := Judge([]Examined{settled(program.Unknown, observed)}, &baseline).Outcome; got != want {
			t.Errorf("observed %s: %s, want %s", observed, got, want)
		}
	}
}

func TestProbeSettlesOnlyTheChosenChecks(t *testing.T) {
	checks, _ := finders.SelectChecks(program.CheckResumePrefix, program.CheckCacheTTLDefault)
	target := probetest.Fake(t)
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), jsnav.New(&program.Program{Identity: target.Identity}), target.Path)
	if err != nil {
		t.Fatal(err)
	}
	if f := examined.Findings; len(f) != 2 || f[0].Verdict != program.Clear || f[0].Method != program.Observed || f[1].Method != program.Read || len(examined.Probe.Findings) != 1 {
		t.Errorf("%+v", examined)
	}
}

func TestAnotherPlatformStaysUnknown(t *testing.T) {
	checks, _ := finders.SelectChecks(program.CheckResumePrefix)
	p := &program.Program{Identity: program.Identity{Platform: "win32-x64", Layout: program.Bundle}}
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), jsnav.New(p), "claude.exe")
	if err != nil || examined.Findings[0].Verdict != program.Unknown || !strings.Contains(examined.Probe.NotRun, "win32-x64") {
		t.Errorf("%+v, %v", examined, err)
	}
}
