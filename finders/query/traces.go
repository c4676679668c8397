package query

import (
	"slices"

	"ccassay/finders"
)

// Traces is which of some texts a build holds. Strings outlive the code that used them, so traces give no verdict.
type Traces struct {
	Found, Missing []string
	// Evidence has an item for each of Found.
	Evidence []finders.Evidence
	// Unreadable says why nothing could be searched.
	Unreadable finders.Unknown
}

// Traces looks for texts, and for constant arrays written as [1,2], in the program.
func (b *Build) Traces(texts ...string) Traces {
	const margin = 60
	patterns := make([]Pattern, len(texts))
	for i, text := range texts {
		patterns[i] = Literal(text)
	}
	var traces Traces
	for i, matches := range b.Search(b.Basis(), patterns, KeepAll) {
		if !matches.Found() {
			traces.Missing, traces.Unreadable = append(traces.Missing, texts[i]), matches.Unknown
			continue
		}
		// The shortest is the literal itself rather than documentation that mentions it.
		best := slices.MinFunc(matches.First, func(a, b Match) int { return len(a.In) - len(b.In) })
		note := "a string"
		if best.Module == ListArrays {
			note = "a constant array"
		}
		traces.Found, traces.Evidence = append(traces.Found, texts[i]), append(traces.Evidence, b.Cite(note, best.Location, best.Excerpt(margin)))
	}
	return traces
}
