package timeline

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
)

// Check is the verdicts that reading gives one check. A span's reason is that of its last release.
type Check struct {
	ID    string             `json:"check"`
	Spans finders.List[Span] `json:"spans"`
	Track Track              `json:"-"`
}

// Keeps reports whether the index can answer for a check.
func (a *Archive) Keeps(c check.Check) bool {
	return c.Read == nil || c.Origin != nil || slices.Contains(a.Checks.IDs(), c.ID)
}

// findings returns a check's finding in each build, and nil where it is not indexed.
func (s shelf) findings(c check.Check) ([]*finders.Finding, error) {
	if !s.Keeps(c) {
		return nil, fmt.Errorf("the index keeps only the verdicts of built-in checks and of rules; for %s, use bisect --all", c.ID)
	}
	if c.Read == nil { // only a run can tell, whatever the release
		return slices.Repeat([]*finders.Finding{new(c.Reading(query.New(&finders.Program{})))}, len(s.builds)), nil
	}
	records, err := s.records(checkPart(c))
	findings := make([]*finders.Finding, len(records))
	for i, record := range records {
		if record != nil {
			findings[i] = new(record.Finding.Restored())
		}
	}
	return findings, err
}

func (s shelf) checks(set check.Set) (checks []Check, err error) {
	for _, c := range set {
		findings, err := s.findings(c)
		if err != nil {
			return nil, err
		}
		answers := make([]answer, len(findings))
		for i, finding := range findings {
			answers[i].State = NotIndexed
			if finding != nil {
				answers[i].State = State(finding.Verdict)
			}
		}
		followed := Check{ID: c.ID, Track: trackOf(answers)}
		for i, stretch := range followed.Track {
			span := stretch.span(s.builds)
			span.Verdict, span.Reason = finders.VerdictUnknown, notIndexed
			if last := findings[stretch.End-1]; last != nil {
				span.Verdict, span.Reason = last.Verdict, last.Reason
			}
			followed.Spans, followed.Track[i].Detail = append(followed.Spans, span), span.Reason
		}
		checks = append(checks, followed)
	}
	return checks, nil
}
