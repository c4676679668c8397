package jsnav

import (
	"slices"

	"ccassay/finders"
)

// exportTable says under which names a module passes things on.
type exportTable struct {
	// of holds the exported names of each top-level name.
	of map[string][]string
	// listed holds the keys of each top-level name in a bundler's tables of exports.
	listed map[string][]string
	// forwarded holds the names that export {a as b} from "c" gives to a, whichever module c is.
	forwarded map[string][]string
}

func (m *Module) readExports() exportTable {
	table := exportTable{map[string][]string{}, map[string][]string{}, map[string][]string{}}
	for exported, source := range m.top().exports {
		if source.specifier == "" {
			table.of[source.name] = append(table.of[source.name], exported)
		} else {
			table.forwarded[source.name] = append(table.forwarded[source.name], exported)
		}
	}
	for _, getters := range m.outermost().getterTables {
		members, _ := m.At(getters).Members()
		for _, member := range members {
			name := m.Previous(member.Value.End).Text
			table.listed[name] = append(table.listed[name], member.Key)
		}
	}
	return table
}

// outermost is the module's scope or, in a bundle that one function wraps, that function's.
func (m *Module) outermost() *scope {
	if functions := m.Functions(); len(functions) > 0 && m.Source[functions[0].Body] == '{' {
		body, _ := m.Pair(int(functions[0].Body))
		if m.isTopLevel(&scope{extent: m.Inside(body)}) {
			return m.cached(body.Open, func() *scope { return m.readBlock(m.Inside(body), true) })
		}
	}
	return m.top()
}

// aliases is every spelling of some top-level definitions. A spelling can mean something else too.
type aliases struct {
	// local holds the variable names in each module, by its number.
	local map[int][]string
	// members holds the keys under which each module can take one from a whole module.
	members map[int][]string
}

// aliasesOf follows definitions through imports and re-exports, one round of importers at a time.
func (r *Resolver) aliasesOf(definitions []Definition) (aliases, finders.Unknown) {
	found := aliases{local: map[int][]string{}, members: map[int][]string{}}
	offered, seen := map[int][]string{}, map[export]bool{}
	offer := func(m *Module, names []string) {
		for _, name := range names {
			if seen[export{name, m.Name}] {
				continue
			}
			seen[export{name, m.Name}], offered[m.Number] = true, append(offered[m.Number], name)
			for _, importer := range r.importers()[m.Number].dynamic {
				found.members[importer] = append(found.members[importer], name)
			}
		}
	}
	know := func(m *Module, name string) {
		found.local[m.Number] = append(found.local[m.Number], name)
		found.members[m.Number] = append(found.members[m.Number], m.exports().listed[name]...)
		offer(m, m.exports().of[name])
	}
	for _, d := range definitions {
		know(d.Name.Module, d.Name.Code())
	}
	for len(offered) > 0 {
		takers, unknown := r.takers(offered)
		if unknown != "" {
			return aliases{}, unknown
		}
		clear(offered)
		for _, taker := range takers {
			for _, name := range taker.imported {
				know(taker.module, name)
			}
			offer(taker.module, taker.forwarded)
			found.members[taker.module.Number] = append(found.members[taker.module.Number], taker.members...)
		}
	}
	return found, ""
}

// taker is what one module does with names that others export.
type taker struct {
	module                       *Module
	imported, forwarded, members []string
}

// takers reads the modules that import from those with something on offer.
func (r *Resolver) takers(offered map[int][]string) ([]taker, finders.Unknown) {
	onOffer := map[int][]string{}
	for exporter, names := range offered {
		for _, importer := range r.importers()[exporter].static {
			onOffer[importer] = append(onOffer[importer], names...)
		}
	}
	return gatherIn(r, func(i int) bool { return onOffer[i] != nil }, func(m *Module) []taker {
		t, names := taker{module: m}, onOffer[m.Number]
		for _, b := range m.top().imported {
			exporter, _ := r.numberOf(m.wordOrString(m.Next(b.value.Start)), m.Name)
			if slices.Contains(offered[exporter], b.key) {
				t.imported = append(t.imported, b.name)
			} else if b.key == wholeModule {
				t.members = append(t.members, offered[exporter]...)
			}
		}
		for _, name := range names {
			t.forwarded = append(t.forwarded, m.exports().forwarded[name]...)
		}
		if m.top().reexports != nil {
			t.forwarded = append(t.forwarded, names...)
		}
		return []taker{t}
	})
}

// takenFromModules returns the words that can stand for a module's member under one of
// the keys: module.key, and the uses of the variable in {key: variable} = module.
func (m *Module) takenFromModules(keys []string) []Node {
	var words []Node
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		for _, hit := range m.Node(0, len(m.Source)).Words(key) {
			if m.IsProperty(hit.Start) {
				words = append(words, hit)
				continue
			}
			variable := m.Next(hit.Start)
			if colon := m.Next(hit.End); colon.Text == ":" {
				variable = m.Next(colon.End)
			}
			if s, b := m.lookUp(variable.Text, variable.Start); b != nil && b.key == key {
				words = append(words, m.At(s.extent).Words(variable.Text)...)
			}
		}
	}
	return words
}

// Reach marks the modules that can name one of some top-level definitions.
func (r *Resolver) Reach(definitions ...Definition) ([]bool, finders.Unknown) {
	names, unknown := r.aliasesOf(definitions)
	reach := make([]bool, len(r.modules))
	for module := range reach {
		reach[module] = names.local[module] != nil || names.members[module] != nil
	}
	return reach, unknown
}
