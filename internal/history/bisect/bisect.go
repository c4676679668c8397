// Package bisect finds the releases between which a marker or a check changes.
package bisect

import (
	"maps"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/internal/quote"
)

// Question is what a bisection follows: a marker or a check.
type Question struct {
	*query.Pattern
	Check string `json:"check,omitempty"`
}

// Name is the marker's text or the check's ID.
func (q Question) Name() string {
	if q.Pattern != nil {
		return q.Text
	}
	return q.Check
}

// Command shows the question's answer in one release again.
func (q Question) Command(release string, flags ...string) string {
	if q.Pattern != nil {
		return quote.Command(slices.Concat([]string{"compare", release}, q.Flags(), flags)...)
	}
	return quote.Command(append([]string{"check", release, "--only", q.Check}, flags...)...)
}

// Answer is one question's answer in one release: a count or a finding.
type Answer struct {
	Version string           `json:"version"`
	Count   *marker.Count    `json:"count,omitempty"`
	Finding *finders.Finding `json:"finding,omitempty"`
	// Disputed means that reading and running the release gave opposite verdicts.
	Disputed bool `json:"disputed,omitempty"`
	// Command shows the answer again.
	Command string `json:"command"`
	// Indexed means that the answer is the index's, and the release was not opened.
	Indexed bool `json:"indexed,omitempty"`
	// Compiled is set for a build without source.
	Compiled bool `json:"-"`
}

// Known reports whether the release could answer.
func (a Answer) Known() bool {
	if a.Finding != nil {
		return a.Finding.Verdict.Decided()
	}
	return a.Count.Number != nil
}

// Sample is one release's answers, in the order of the questions.
type Sample struct {
	Release finders.Identity
	Answers []Answer
}

// Boundary is a place where an answer changes.
type Boundary struct {
	Question
	Before string `json:"before"`
	After  string `json:"after"`
	// Skipped is the releases between the two that could not answer. Without any, the two are adjacent.
	Skipped finders.List[string] `json:"skipped"`
	// BasisChanged means that the packaging changed here too, and may be all that did.
	BasisChanged bool   `json:"basis_changed"`
	From         Answer `json:"from"`
	To           Answer `json:"to"`
}

// Progress is one question over the whole range.
type Progress struct {
	Question
	// First and Last are the outermost known answers, or null if there is none.
	First *Answer `json:"first"`
	Last  *Answer `json:"last"`
	// Unknown is the releases that were looked at and could not answer.
	Unknown finders.List[Answer] `json:"unknown"`
	// Disputed is the versions in which reading and running gave opposite verdicts.
	Disputed finders.List[string] `json:"disputed"`
	// EndsKnown is false if an end of the range could not answer.
	EndsKnown bool `json:"ends_known"`
	// Unseen counts the releases that were neither opened nor answered for by the index.
	Unseen     int        `json:"unseen"`
	Boundaries []Boundary `json:"-"`
}

// Result is the result of bisect.
type Result struct {
	// Releases is those that were opened.
	Releases  finders.List[finders.Identity] `json:"releases"`
	Published int                            `json:"published"`
	// Indexed counts the releases that answered from the index alone.
	Indexed int  `json:"indexed"`
	All     bool `json:"all"`
	// IndexCommand indexes the range. It is empty if the index could not answer the questions.
	IndexCommand string                 `json:"-"`
	Outcome      check.Outcome          `json:"outcome"`
	Changes      finders.List[Boundary] `json:"changes"`
	Questions    finders.List[Progress] `json:"questions"`
}

// Bisector finds where answers change among published versions, oldest first.
type Bisector struct {
	Versions  []string
	Questions []Question
	// All opens every release, and so finds changes that were later undone.
	All bool
	// Sample opens the releases at these indexes of Versions.
	Sample func(indexes []int) ([]Sample, error)
	Memory Memory

	samples map[int]Sample
}

// Run opens each release at most once, however many questions need it.
func (b *Bisector) Run() (Result, error) {
	b.samples = map[int]Sample{}
	for {
		var wanted []int
		for q := range b.Questions {
			wanted = append(wanted, b.wantedFor(q)...)
		}
		if len(wanted) == 0 {
			return b.result(), nil
		}
		slices.Sort(wanted)
		wanted = slices.Compact(wanted)
		samples, err := b.Sample(wanted)
		if err != nil {
			return Result{}, err
		}
		for i, sample := range samples {
			b.samples[wanted[i]] = sample
		}
	}
}

func (b *Bisector) result() Result {
	result := Result{Published: len(b.Versions), Indexed: b.indexedOnly(), All: b.All, Outcome: check.Fine}
	for _, i := range slices.Sorted(maps.Keys(b.samples)) {
		result.Releases = append(result.Releases, b.samples[i].Release)
	}
	affected, inconclusive := false, false
	for q := range b.Questions {
		progress := b.track(q).progress(b.Questions[q], b.Versions)
		progress.Unseen = len(b.Versions) - len(b.answers(q, true))
		result.Questions, result.Changes = append(result.Questions, progress), append(result.Changes, progress.Boundaries...)
		// That nothing changed is a claim about every release.
		claimsAll := b.All || progress.Boundaries == nil
		inconclusive = inconclusive || !progress.EndsKnown || claimsAll && progress.Unseen+len(progress.Unknown) > 0
		// A fault does not stay where the last release could not answer.
		endsAffected := progress.Last != nil && progress.Last.Version == b.Versions[len(b.Versions)-1] && isAffected(*progress.Last)
		affected = affected || endsAffected
		for _, boundary := range progress.Boundaries {
			inconclusive = inconclusive || len(boundary.Skipped) > 0 || boundary.BasisChanged
			affected = affected || isAffected(boundary.To)
		}
	}
	if affected {
		result.Outcome = check.Affected
	} else if inconclusive {
		result.Outcome = check.Inconclusive
	}
	return result
}

func isAffected(a Answer) bool { return a.Finding != nil && a.Finding.Verdict == finders.Affected }
