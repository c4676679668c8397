package code

import (
	"slices"

	"ccassay/bunbundle/aot"
	"ccassay/internal/parallel"
)

// A compiler copies small functions into their callers, and chooses anew in each build which ones.
// So the features of a function can change while no line of the program does.

// withCallees returns the features of a unit and of those that could have been copied into it.
func (p *Program) withCallees(u int) map[string]bool {
	const deepest, mostCallees = 3, 2000
	features, seen, level := map[string]bool{}, map[int32]bool{}, []int32{int32(u)}
	for depth := 0; depth <= deepest && len(seen) < mostCallees; depth++ {
		var next []int32
		for _, callee := range level {
			if seen[callee] || depth > 0 && p.size(int(callee)) > largestInlined {
				continue
			}
			seen[callee], next = true, append(next, p.units[callee].uses...)
			for _, feature := range p.form.features(int(callee)) {
				features[feature] = true
			}
		}
		level = next
	}
	return features
}

// largestInlined is in bytes of machine code.
const largestInlined = 2000

func (p *Program) graph() *aot.Graph { return p.form.(*imageForm).graph }
func (p *Program) size(u int) int    { return p.graph().Size(aot.Function(u)) }

// startsModules recognises the top-level code of a chunk: it sets variables, and only the runtime calls it.
func (p *Program) startsModules(u int) bool {
	g, f := p.graph(), aot.Function(u)
	return g.SetsVariables(f) && g.Name(f) == "" && g.Makers(f) == nil && g.Callers(f) == nil
}

// spells reports whether a feature is a string or a property that the program has anywhere.
func (p *Program) spells(feature string) bool {
	_, has := p.graph().Literal(feature[1:])
	return has && (feature[0] == '"' || feature[0] == '.')
}

// dropCompilersChanges leaves of a pair's gains and losses those that the program made.
func (p *pairing) dropCompilersChanges(f *Function) {
	// Code takes room. What only comes or only goes in code of the same size was misread on one side.
	if (f.Gained == nil || f.Lost == nil) && p.old.size(f.old) == p.new.size(f.unit) {
		f.Gained, f.Lost = nil, nil
	}
	// The bundler deals the modules to its chunks anew in each build, and their constants move with them.
	if p.old.startsModules(f.old) || p.new.startsModules(f.unit) {
		f.Gained, f.Lost = slices.DeleteFunc(f.Gained, p.old.spells), slices.DeleteFunc(f.Lost, p.new.spells)
	}
	if f.Gained != nil {
		had := p.old.withCallees(f.old)
		f.Gained = slices.DeleteFunc(f.Gained, func(feature string) bool { return had[feature] })
	}
	if f.Lost != nil {
		has := p.new.withCallees(f.unit)
		f.Lost = slices.DeleteFunc(f.Lost, func(feature string) bool { return has[feature] })
	}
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
