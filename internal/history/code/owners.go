package code

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

// Root is a value whose texts belong to one owner, such as the description of a tool.
type Root struct {
	Value query.Value
	// Reach is how many steps of use away from the value a text can be.
	Reach int
}

// Owners says which root leads to a text.
type Owners struct {
	program *Program
	// claims holds, for a unit, the roots that reach it in the fewest steps, and written those that are written in it.
	claims  map[int32]claim
	written map[int][]writtenRoot
}

type claim struct {
	distance int
	roots    []int
}

type writtenRoot struct {
	root     int
	contains func(finders.Location) bool
}

// Owners follows what each root uses. It does not go on through a unit that holds another root.
func (p *Program) Owners(roots []Root) Owners {
	o := Owners{program: p, claims: map[int32]claim{}, written: map[int][]writtenRoot{}}
	starts := make([][]int32, len(roots))
	for r, root := range roots {
		if u, contains, uses := p.form.start(root.Value); u != none {
			o.written[u], starts[r] = append(o.written[u], writtenRoot{r, contains}), uses
		}
	}
	for r, reached := range starts {
		seen := map[int32]bool{none: true}
		for distance := 1; distance <= roots[r].Reach; distance++ {
			var next []int32
			for _, u := range reached {
				if seen[u] || o.written[int(u)] != nil {
					continue
				}
				seen[u], next = true, append(next, p.units[u].uses...)
				switch known, claimed := o.claims[u]; {
				case !claimed || distance < known.distance:
					o.claims[u] = claim{distance, []int{r}}
				case distance == known.distance:
					o.claims[u] = claim{distance, append(known.roots, r)}
				}
			}
			reached = next
		}
	}
	return o
}

// Of returns the roots that are nearest to the text at a location, in their order.
func (o Owners) Of(at finders.Location) []int {
	var roots []int
	for _, u := range o.program.form.holders(at) {
		for _, written := range o.written[u] {
			if written.contains(at) {
				roots = append(roots, written.root)
			}
		}
		roots = append(roots, o.claims[int32(u)].roots...)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
