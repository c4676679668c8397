package list

import "ccassay/finders/query"

func stringsKind() Kind { return Kind{Name: Strings, About: "strings", whole: listStrings} }

// listStrings yields the strings as they are asked for, so that the list is never held whole.
func listStrings(b *query.Build) Listing {
	all, unknown := b.DistinctStrings()
	return Listing{Unknown: unknown, Items: func(yield func(Item) bool) {
		for s := range all {
			if !yield(Item{Name: s.Text, Location: s.Location}) {
				return
			}
		}
	}}
}
