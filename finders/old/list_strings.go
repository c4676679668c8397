package old

import (
	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

func stringsKind() Kind {
	return Kind{Name: KindStrings, About: "strings", whole: listStrings}
}

// listStrings yields the strings as they are asked for, so that the list is never held whole.
func listStrings(in *Inventory) (Listing, error) {
	if !in.Program.HasSource() {
		tables, err := tablesOf(in.Program)
		return Listing{Items: func(yield func(Item) bool) {
			for entry := range tables.Distinct() {
				if !yield(Item{Name: entry.Text, Location: entryLocation(entry)}) {
					return
				}
			}
		}}, err
	}
	modules, err := in.modules()
	return Listing{Items: func(yield func(Item) bool) { yieldLiterals(modules, yield) }}, err
}

func yieldLiterals(modules []*jsnav.Module, yield func(Item) bool) {
	// About one literal in three is the first with its text.
	seen := make(map[string]struct{}, countLiterals(modules)/3)
	seen[""] = struct{}{}
	for _, m := range modules {
		for _, literal := range m.Literals {
			if literal.Kind == jsindex.Regexp {
				continue
			}
			text, before := borrowed(m.Value(literal)), len(seen)
			if seen[text] = struct{}{}; len(seen) > before && !yield(Item{Name: text, Location: literalLocation(m, literal)}) {
				return
			}
		}
	}
}

func literalLocation(m *jsnav.Module, literal jsindex.Literal) finders.Location {
	return finders.Location{Module: m.Name, Offset: int(literal.Start)}
}
