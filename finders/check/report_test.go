package check

import (
	"testing"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/finders/recording"
)

func concluding[Input *query.Build | []*recording.Recording](verdict finders.Verdict) func(Input, *finders.Finding) finders.Unknown {
	if verdict == "" {
		return nil
	}
	return func(_ Input, finding *finders.Finding) finders.Unknown {
		if verdict == finders.VerdictUnknown {
			return "no anchor"
		}
		finding.Conclude(verdict, "So it is.")
		return ""
	}
}

// examined reads and observes a check that gives these verdicts. An empty one is a method that it lacks.
func examined(symptom bool, read, observed finders.Verdict) Report {
	set := Set{{ID: "a", Symptom: symptom, Read: concluding[*query.Build](read), Scenarios: []string{"s"}, Observe: concluding[[]*recording.Recording](observed)}}
	return set.Observe(query.New(&finders.Program{}), set.Read(query.New(&finders.Program{})), Probe{}, map[string]*recording.Recording{"s": {}})
}

func TestReadingAndRunningAreSettledIntoOneVerdict(t *testing.T) {
	const affected, fine, unknown, untested = finders.Affected, finders.Clear, finders.VerdictUnknown, finders.Untested
	const cause, symptom = false, true
	for _, c := range []struct {
		symptom              bool
		read, observed, want finders.Verdict
		method               finders.Method
		disagreements        int
	}{
		{cause, affected, affected, affected, finders.Read, 0},
		{cause, affected, fine, affected, finders.Read, 1},
		{cause, affected, unknown, affected, finders.Read, 0},
		{cause, fine, affected, affected, finders.Observed, 1},
		{cause, fine, fine, fine, finders.Read, 0},
		{cause, fine, unknown, fine, finders.Read, 0},
		{cause, fine, "", fine, finders.Read, 0},
		{cause, unknown, affected, affected, finders.Observed, 0},
		{cause, unknown, fine, fine, finders.Observed, 0},
		{cause, unknown, unknown, unknown, finders.Read, 0},
		{cause, unknown, untested, unknown, finders.Read, 0},
		{symptom, fine, "", untested, finders.Read, 0},
		{symptom, fine, fine, fine, finders.Observed, 0},
		{symptom, fine, unknown, unknown, finders.Observed, 0},
		{symptom, fine, affected, affected, finders.Observed, 0},
		{symptom, affected, fine, affected, finders.Read, 1},
		{symptom, "", affected, affected, finders.Observed, 0},
		{symptom, "", fine, fine, finders.Observed, 0},
	} {
		got := examined(c.symptom, c.read, c.observed)
		if f := got.Findings[0]; f.Verdict != c.want || f.Method != c.method || len(got.Disagreements) != c.disagreements {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestBaselineIsComparedAcrossMethods(t *testing.T) {
	for observed, want := range map[finders.Verdict]Outcome{finders.Affected: Regressed, finders.Clear: Fine, finders.VerdictUnknown: Inconclusive} {
		baseline := examined(false, finders.Clear, finders.Clear)
		if got := Judge([]Report{examined(false, finders.VerdictUnknown, observed)}, Judging{Baseline: &baseline}).Outcome; got != want {
			t.Errorf("observed %s: %s, want %s", observed, got, want)
		}
	}
}
