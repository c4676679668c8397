package check

import (
	"strings"
	"testing"

	"ccassay/finders"
)

func checkedWith(verdicts string) Report {
	var checked Report
	for i, verdict := range strings.Fields(verdicts) {
		checked.Findings = append(checked.Findings, finders.Finding{Check: string(rune('a' + i)), Verdict: finders.Verdict(verdict), Method: finders.Read})
	}
	return checked
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		baseline, release string
		want              Outcome
	}{
		{"", "clear clear", Fine},
		{"", "clear unknown", Inconclusive},
		{"", "unknown affected", Affected},
		{"affected affected", "affected clear", Fine},
		{"", "clear untested", Fine},
		{"untested", "untested", Fine},
		{"affected", "untested", Fine},
		{"untested", "affected", Regressed},
		{"unknown", "clear", Fine},
		{"unknown", "unknown", Inconclusive},
		{"unknown", "affected", Inconclusive},
		{"affected", "unknown", Inconclusive},
		{"affected clear", "clear affected", Regressed},
		{"clear clear", "affected unknown", Regressed},
	} {
		var baseline *Report
		if c.baseline != "" {
			baseline = new(checkedWith(c.baseline))
		}
		if got := Judge([]Report{checkedWith(c.release)}, Judging{Baseline: baseline}).Outcome; got != c.want {
			t.Errorf("%q, then %q: got %s, want %s", c.baseline, c.release, got, c.want)
		}
	}
}

func TestAnUntestedCheckThatWasNamedIsInconclusive(t *testing.T) {
	untested := checkedWith("clear untested")
	for _, baseline := range []*Report{nil, &untested} {
		if got := Judge([]Report{untested}, Judging{Baseline: baseline, Named: true}).Outcome; got != Inconclusive {
			t.Errorf("with the baseline %v: %s", baseline, got)
		}
	}
}
