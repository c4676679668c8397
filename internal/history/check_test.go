package history

import (
	"strings"
	"testing"

	"ccassay/finders"
)

func checkedWith(verdicts string) Checked {
	var checked Checked
	for i, verdict := range strings.Fields(verdicts) {
		checked.Findings = append(checked.Findings, finders.Finding{Check: string(rune('a' + i)), Verdict: finders.Verdict(verdict)})
	}
	return checked
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		baseline, release string
		want              Outcome
	}{
		{"", "clear clear", OutcomeFine},
		{"", "clear unknown", OutcomeInconclusive},
		{"", "unknown affected", OutcomeAffected},
		{"affected affected", "affected clear", OutcomeFine},
		{"unknown", "clear", OutcomeFine},
		{"unknown", "unknown", OutcomeInconclusive},
		{"unknown", "affected", OutcomeInconclusive},
		{"affected", "unknown", OutcomeInconclusive},
		{"affected clear", "clear affected", OutcomeRegressed},
		{"clear clear", "affected unknown", OutcomeRegressed},
	} {
		var baseline *Checked
		if c.baseline != "" {
			baseline = new(checkedWith(c.baseline))
		}
		if got := Judge([]Checked{checkedWith(c.release)}, baseline).Outcome; got != c.want {
			t.Errorf("%q, then %q: got %s, want %s", c.baseline, c.release, got, c.want)
		}
	}
}
