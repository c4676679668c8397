package code

import (
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/finders/query"
	"ccassay/internal/parallel"
)

// A compiler copies small functions into their callers, and chooses anew in each build which ones.
// So the features of a function can change while no line of the program does.

// notInCallees returns those of the features that neither a unit has, nor one that could have been copied into it.
func (p *Program) notInCallees(u int, features []string) []string {
	const deepest, mostCallees = 3, 2000
	sought := map[string]bool{}
	for _, feature := range features {
		if !isSpelled(feature) || p.spells(feature) {
			sought[feature] = true
		}
	}
	found, seen, level := map[string]bool{}, map[int32]bool{}, []int32{int32(u)}
	for depth := 0; depth <= deepest && len(seen) < mostCallees; depth++ {
		var next []int32
		for _, callee := range level {
			if len(found) == len(sought) || seen[callee] || depth > 0 && p.size(int(callee)) > largestInlined {
				continue
			}
			seen[callee], next = true, append(next, p.units[callee].uses...)
			for _, feature := range p.form.features(int(callee)) {
				if sought[feature] {
					found[feature] = true
				}
			}
		}
		level = next
	}
	return slices.DeleteFunc(features, func(feature string) bool { return found[feature] })
}

// largestInlined is in bytes of machine code.
const largestInlined = 2000

func (p *Program) graph() *aot.Graph { return p.form.(*imageForm).graph }
func (p *Program) size(u int) int    { return p.graph().Size(aot.Function(u)) }

// isSpelled tells a string or a property from a number or a regular expression.
func isSpelled(feature string) bool { return feature[0] == '"' || feature[0] == '.' }

// spells reports whether a feature is a string or a property that the program has anywhere, or has with its own build stamps.
func (p *Program) spells(feature string) bool {
	_, has := p.graph().Literal(feature[1:])
	return isSpelled(feature) && (has || strings.Contains(feature, query.Slot))
}

// dropCompilersChanges leaves of a pair's gains and losses those that the program made.
func (p *pairing) dropCompilersChanges(f *Function) {
	// Code takes room. What only comes or only goes in code of the same size was misread on one side.
	if (f.Gained == nil || f.Lost == nil) && p.old.size(f.old) == p.new.size(f.unit) {
		f.Gained, f.Lost = nil, nil
	}
	// The bundler deals the modules to its chunks anew in each build, and their constants move with them.
	if p.old.graph().IsTopLevel(aot.Function(f.old)) || p.new.graph().IsTopLevel(aot.Function(f.unit)) {
		f.Gained, f.Lost = slices.DeleteFunc(f.Gained, p.old.spells), slices.DeleteFunc(f.Lost, p.new.spells)
	}
	f.Gained, f.Lost = p.old.notInCallees(f.old, f.Gained), p.new.notInCallees(f.unit, f.Lost)
}

// withoutInlined drops the functions that the other program has only inside the partner of one of their users.
func (p *Program) withoutInlined(functions []Function, other *Program, partners []int32) []Function {
	const mostAsked = 3
	hosts := make(map[int32][]int32, len(functions))
	for _, f := range functions {
		hosts[int32(f.unit)] = nil
	}
	for u, user := range p.units {
		for _, used := range user.uses {
			if known, isAlone := hosts[used]; isAlone && partners[u] != none && len(known) < mostAsked {
				hosts[used] = append(known, partners[u])
			}
		}
	}
	parallel.Each(len(functions), func(n int) {
		own := p.form.features(functions[n].unit)
		functions[n].isSame = slices.ContainsFunc(hosts[int32(functions[n].unit)], func(host int32) bool {
			return onlyIn(own, other.form.features(int(host))) == nil
		})
	})
	return slices.DeleteFunc(functions, func(f Function) bool { return f.isSame })
}
