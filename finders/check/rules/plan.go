package rules

import (
	"sync"

	"ccassay/finders"
	"ccassay/finders/query"
)

// plan is all that some rules look for in a release.
type plan struct {
	patterns []query.Pattern
	// places indexes patterns.
	places map[patternKey]int
	// keep is how many matches of each pattern the conditions need.
	keep int
}

type patternKey struct {
	text    string
	isRegex bool
}

const (
	// mostSpellings is how many places of an item's name are looked at, to see whether they are all prose.
	mostSpellings = 16
	// mostUses is how many places of a function's text are followed.
	mostUses = 1000
)

func (p *plan) add(leaf *condition) {
	switch {
	case leaf.Function != nil:
		p.keep = mostUses
	case leaf.Item != nil:
		p.keep = max(p.keep, mostSpellings)
	default:
		p.keep = max(p.keep, 1)
	}
	for _, pattern := range leaf.patterns {
		key := patternKey{pattern.Text, pattern.IsRegex}
		if _, known := p.places[key]; !known {
			p.places[key], p.patterns = len(p.patterns), append(p.patterns, pattern)
		}
	}
}

// find returns one pattern's share of a search for them all.
func (p *plan) find(b *query.Build, pattern query.Pattern) query.Matches {
	all := once(b, p, func() []query.Matches { return b.Find(p.patterns, p.keep) })
	return all[p.places[patternKey{pattern.Text, pattern.IsRegex}]]
}

// results is what the rules have worked out about one build.
type results struct{ sync.Map }

type resultKey[Key comparable, Result any] struct{ key Key }

// once works out a result for a build and a key, however many rules ask. The result goes when the build does.
func once[Key comparable, Result any](b *query.Build, key Key, compute func() Result) Result {
	known, _ := query.Shared(b, func(*query.Build) (*results, finders.Unknown) { return &results{}, "" })
	get, _ := known.LoadOrStore(resultKey[Key, Result]{key}, sync.OnceValue(compute))
	return get.(func() Result)()
}
