package timeline

import (
	"context"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/npm"
	"ccassay/internal/quote"
)

// Question is what a history follows.
type Question struct {
	// Markers are followed themselves or, with a Kind, choose among its items.
	Markers []query.Pattern
	Kind    *list.Kind
	Checks  check.Set
}

func (q Question) parts() []part {
	if q.Kind == nil {
		return partsFor(nil, q.Checks)
	}
	return partsFor([]list.Kind{*q.Kind}, q.Checks)
}

// History is the result of history.
type History struct {
	// Releases is those that answered.
	Releases finders.List[finders.Identity] `json:"releases"`
	// Versions is all that are published from the first to the last. Tracks count in them.
	Versions finders.List[string] `json:"published"`
	Markers  finders.List[Marker] `json:"markers"`
	Kind     string               `json:"kind,omitempty"`
	Items    finders.List[Item]   `json:"items"`
	// Unlisted is the releases that have no list of the kind, and so may have more items.
	Unlisted finders.List[Span]  `json:"unlisted"`
	Checks   finders.List[Check] `json:"checks"`
	// NotIndexed is the releases that could not answer for want of being read, and IndexCommand reads them.
	NotIndexed   finders.List[Span] `json:"not_indexed"`
	IndexCommand string             `json:"index_command,omitempty"`
	// Failures says why releases that were to be indexed are not.
	Failures finders.List[string] `json:"failures"`
}

// History indexes the releases that the arguments name, and answers from the first of them to
// the last. With no arguments it answers for what is indexed, and downloads nothing.
func (a *Archive) History(ctx context.Context, arguments []string, question Question) (history History, err error) {
	err = a.withIndex(func(at location) error {
		within, err := a.scopeOf(ctx, at, arguments)
		if err != nil {
			return err
		}
		var lacking []npm.Build
		ask := func(s shelf) (err error) {
			history, err = s.history(within, question)
			return err
		}
		err = a.read(at, within.builds, func(s shelf) (err error) {
			lacking, err = s.lacking(within.wanted, question.parts())
			if err != nil || lacking != nil {
				return err
			}
			return ask(s)
		})
		if err != nil || lacking == nil {
			return err
		}
		failures, err := a.fill(ctx, at, lacking, question.parts(), within.mayDownload)
		if err == nil {
			err = a.read(at, within.builds, ask)
		}
		for _, failure := range failures {
			history.Failures = append(history.Failures, failure.Error())
		}
		return err
	})
	return history, err
}

func (s shelf) history(within scope, question Question) (h History, err error) {
	for _, build := range s.builds {
		h.Versions = append(h.Versions, build.Version)
	}
	if question.Kind == nil {
		h.Markers, err = s.markers(question.Markers)
	} else {
		h.Kind = question.Kind.Name
		h.Items, h.Unlisted, err = s.items(*question.Kind, question.Markers)
	}
	if err != nil {
		return h, err
	}
	h.Checks, err = s.checks(question.Checks)
	if err != nil {
		return h, err
	}
	return h, s.describeCoverage(&h, within, question)
}

func (s shelf) describeCoverage(h *History, within scope, question Question) error {
	lacking, err := s.lacking(slices.Repeat([]bool{true}, len(s.builds)), question.parts())
	if err != nil {
		return err
	}
	records, err := s.records(textsPart())
	if err != nil {
		return err
	}
	answers := make([]answer, len(s.builds))
	for i, build := range s.builds {
		if len(lacking) > 0 && lacking[0] == build {
			answers[i].State, lacking = NotIndexed, lacking[1:]
		} else {
			h.Releases = append(h.Releases, identityOf(build, records[i]))
		}
	}
	gaps := slices.DeleteFunc(trackOf(answers), func(stretch Stretch) bool { return stretch.State != NotIndexed })
	for _, gap := range gaps {
		h.NotIndexed = append(h.NotIndexed, gap.span(s.builds))
	}
	if len(gaps) > 0 {
		h.IndexCommand = IndexCommand(within.argument(gaps[0].Start, gaps[len(gaps)-1].End-1), question)
	}
	return nil
}

// IndexCommand brings some releases up to date for a question. Its markers make no difference to that.
func IndexCommand(releases string, q Question) string {
	arguments := []string{"history", releases}
	if q.Kind != nil && !IsWording(*q.Kind) {
		arguments = append(arguments, "--kind", q.Kind.Name)
	}
	arguments = append(arguments, q.Checks.Flags()...)
	for _, id := range q.Checks.IDs() {
		arguments = append(arguments, "--check", id)
	}
	return quote.Command(arguments...)
}
