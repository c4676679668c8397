package assay_test

import (
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/release"
	"ccassay/internal/assay"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/probetest"
)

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
