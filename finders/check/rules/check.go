package rules

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/finders/scenario"
)

// Checks makes a check of each rule. They share their work on a release, so that its text is searched once for them all.
func Checks(rules []Rule) check.Set {
	shared := &plan{places: map[patternKey]int{}}
	checks := make(check.Set, len(rules))
	for i, rule := range rules {
		checks[i] = rule.check(shared)
	}
	return checks
}

func (r Rule) check(shared *plan) check.Check {
	w := r.written
	c := check.Check{ID: r.ID, Fault: prose(w.Fault), Who: prose(w.Who), Cost: prose(w.Cost), Workaround: prose(w.Workaround), Origin: &r.Origin}
	j := judge{plan: shared}
	if w.Scenario.own != nil {
		c.Own, j.own = []*scenario.Scenario{w.Scenario.own}, w.Scenario.own
	}
	for leaf := range w.AffectedWhen.leaves() {
		shared.add(leaf)
		if leaf.scenario == "" {
			c.Read = func(b *query.Build, finding *finders.Finding) finders.Unknown {
				return j.with(check.Material{Build: b}).answer(w.AffectedWhen).conclude(c.Fault, finding)
			}
		} else if !slices.Contains(c.Scenarios, leaf.scenario) {
			c.Scenarios = append(c.Scenarios, leaf.scenario)
		}
	}
	if c.Scenarios != nil {
		c.Weigh = func(material check.Material, finding *finders.Finding) finders.Unknown {
			return j.with(material).answer(w.AffectedWhen).conclude(c.Fault, finding)
		}
	}
	return c
}

// prose makes one line of a text that was wrapped in the file.
func prose(text value) string { return strings.Join(strings.Fields(string(text)), " ") }

// judge answers one rule's conditions on one release. Its Material has no recordings while the release is only read.
type judge struct {
	plan *plan
	// own is the rule's scenario, if it brings one.
	own *scenario.Scenario
	check.Material
}

func (j judge) with(material check.Material) judge {
	j.Material = material
	return j
}

func (j judge) answer(c *condition) answer {
	switch {
	case c.Not != nil:
		return j.answer(c.Not).negated()
	case c.All != nil:
		return join(j.answers(c.All), fails)
	case c.Any != nil:
		return join(j.answers(c.Any), holds)
	case c.Item != nil:
		return j.item(c)
	case c.Function != nil:
		return j.function(c)
	case c.scenario == "":
		return j.text(c)
	}
	played, obstacle := j.recording(c.scenario, j.Recordings, "")
	switch {
	case played == nil:
		return obstacle
	case c.Request != nil:
		return j.request(c.Request, played)
	case c.Header != nil:
		return j.header(c.Header, played)
	case c.Break != nil:
		return j.breaks(c.Break, played)
	}
	return j.comparison(c, played)
}

func (j judge) answers(conditions []*condition) []answer {
	answers := make([]answer, len(conditions))
	for i, c := range conditions {
		answers[i] = j.answer(c)
	}
	return answers
}
