package diff

import (
	"ccassay/finders"
	"ccassay/finders/check"
)

// headerCheck stands for the billing header's facts, which have no verdict.
const headerCheck = "billing-header"

func (c *comparison) checks() []CheckDiff {
	var diffs []CheckDiff
	before, after := c.before.checked, c.after.checked
	for i, finding := range after.Findings {
		old := before.Findings[i]
		bothRead := old.Verdict != finders.VerdictUnknown && finding.Verdict != finders.VerdictUnknown
		diff := CheckDiff{Change: before.ChangeTo(finding), Reason: finding.Reason, Facts: changedFacts(old.Facts, finding.Facts, bothRead)}
		if diff.Trend != check.TrendSame || len(diff.Facts) > 0 {
			diffs = append(diffs, diff)
		}
	}
	if after.Header != nil {
		if facts := changedFacts(before.Header.Facts, after.Header.Facts, isWhole(before.Header.Facts) && isWhole(after.Header.Facts)); len(facts) > 0 {
			change := check.Change{Check: headerCheck, Release: after.Release.Version, Platform: after.Release.Platform, Method: finders.Read, Trend: check.TrendSame}
			diffs = append(diffs, CheckDiff{Change: change, Facts: facts})
		}
	}
	return diffs
}

// NoFact stands for a fact that one side does not have.
const NoFact = "none"

// changedFacts passes over a fact that either side could not determine. One that a side lacks is a change only
// if both were read to the end, as a reading that stops early lacks facts too.
func changedFacts(before, after finders.Facts, whole bool) []FactChange {
	var changes []FactChange
	for _, fact := range after {
		old, had := before.Find(fact.Name)
		if !had {
			old = finders.TextFact(fact.Name, NoFact)
		}
		if (had || whole) && old.Known() && fact.Known() && old.Text != fact.Text {
			changes = append(changes, FactChange{Name: fact.Name, Before: old.Text, After: fact.Text})
		}
	}
	for _, old := range before {
		if _, has := after.Find(old.Name); whole && !has && old.Known() && old.Text != NoFact {
			changes = append(changes, FactChange{Name: old.Name, Before: old.Text, After: NoFact})
		}
	}
	return changes
}

func isWhole(facts finders.Facts) bool {
	fields, _ := facts.Find("fields")
	return fields.Known()
}
