package assay

import (
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/query"
	"ccassay/internal/testkit/probetest"
)

func TestProbeSettlesOnlyTheChosenChecks(t *testing.T) {
	checks, _ := builtin.Checks().Only(builtin.ResumePrefix, builtin.CacheTTLDefault)
	target := probetest.Fake(t)
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), query.New(&finders.Program{Identity: target.Identity}), target.Path)
	if err != nil {
		t.Fatal(err)
	}
	if f := examined.Findings; len(f) != 2 || f[0].Verdict != finders.Clear || f[0].Method != finders.Observed || f[1].Method != finders.Read || len(examined.Probe.Findings) != 1 {
		t.Errorf("%+v", examined)
	}
}

func TestAnotherPlatformStaysUnknown(t *testing.T) {
	checks, _ := builtin.Checks().Only(builtin.ResumePrefix)
	p := &finders.Program{Identity: finders.Identity{Platform: "win32-x64", Layout: finders.Bundle}}
	examined, err := Examiner{Checks: checks, Prober: probetest.Prober(t)}.Examine(t.Context(), query.New(p), "claude.exe")
	if err != nil || examined.Findings[0].Verdict != finders.VerdictUnknown || !strings.Contains(examined.Probe.NotRun, "win32-x64") {
		t.Errorf("%+v, %v", examined, err)
	}
}
