package list

import (
	"cmp"
	"slices"

	"ccassay/finders/query"
)

// Filter narrows a list to the items that match one of the patterns, by the whole of a prompt and by the
// name of anything else. It decides on every item first, because an expression that is stopped makes the list unknown.
func (l Listing) Filter(patterns []query.Pattern) Listing {
	if len(patterns) == 0 {
		return l
	}
	matches := query.AnyOf(patterns)
	var kept []bool
	items := l.Items
	for item := range items {
		keep, unknown := matches(cmp.Or(item.Text, item.Name))
		if unknown != "" {
			return Listing{Kind: l.Kind, Basis: l.Basis, Unknown: unknown, Items: slices.Values([]Item{})}
		}
		kept = append(kept, keep)
	}
	l.Items = func(yield func(Item) bool) {
		i := 0
		for item := range items {
			if kept[i] && !yield(item) {
				return
			}
			i++
		}
	}
	return l
}
