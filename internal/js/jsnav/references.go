package jsnav

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
)

func isWholeWord(source []byte, start, end int) bool {
	return (start == 0 || !jsindex.IsWordByte(source[start-1])) && (end == len(source) || !jsindex.IsWordByte(source[end]))
}

// Words returns the places in the node's code, outside its literals, where a word stands alone.
func (n Node) Words(word string) []Node {
	return slices.DeleteFunc(n.Find(word), func(hit Node) bool {
		return !isWholeWord(n.Module.Source, hit.Start, hit.End) || !n.Module.InCode(hit.Start)
	})
}

// referent returns the name, or the module.name around it, with its definition if it has one.
func (n Node) referent() (Node, Definition) {
	m := n.Module
	if m.IsProperty(n.Start) {
		n.Start = m.ChainStart(n.End)
	} else if before := m.Previous(n.Start).Text; m.Next(n.End).Text == ":" && (before == "{" || before == ",") {
		return Node{}, Definition{} // a key
	}
	d, _ := n.Definition()
	return n, d
}

// refersTo returns the name, or the module.name around it, if that means d.
func (n Node) refersTo(d Definition) (Node, bool) {
	reference, found := n.referent()
	return reference, found.Name.Found() && found.Name == d.Name
}

// Uses returns the places in the definition's own module that name it, the declaration included.
func (d Definition) Uses() []Node {
	var uses []Node
	for _, word := range d.Name.Module.At(d.extent).Words(d.Name.Code()) {
		if use, ok := word.refersTo(d); ok {
			uses = append(uses, use)
		}
	}
	return uses
}

// Assignments returns the right-hand sides that the definition's own module assigns to it.
func (d Definition) Assignments() []Node {
	m := d.Name.Module
	var values []Node
	if d.Key != "" && d.Value.Start > d.Name.Start {
		values = append(values, d.Value)
	}
	for _, word := range m.At(d.extent).Words(d.Name.Code()) {
		sign := m.Next(word.End)
		value := word
		switch {
		case sign.Kind() == jsindex.Operator && strings.HasSuffix(sign.Text, "=") && !slices.Contains([]string{"==", "===", "!=", "!==", "<=", ">="}, sign.Text):
			value = m.expressionAt(sign.End)
		case sign.Text != "++" && sign.Text != "--" && m.Previous(word.Start).Text != "++" && m.Previous(word.Start).Text != "--":
			continue
		}
		if _, ok := word.refersTo(d); ok {
			values = append(values, value)
		}
	}
	return values
}

// References returns every place in the program that names the definition, under any alias.
func (d Definition) References() ([]Node, finders.Unknown) {
	mentions, unknown := d.Name.Module.resolver.mentions([]Definition{d}, func(m *Module, names []string) (words []Node) {
		for _, name := range names {
			words = append(words, m.Node(0, len(m.Source)).Words(name)...)
		}
		return words
	})
	references := make([]Node, len(mentions))
	for i, found := range mentions {
		references[i] = found.Node
	}
	return references, unknown
}

// Callers returns the calls of a function, throughout the program.
func (f Function) Callers() ([]Call, finders.Unknown) {
	d, ok := f.Definition()
	if !ok {
		return nil, ""
	}
	found, unknown := f.Module.resolver.CallsTo(d)
	calls := make([]Call, len(found))
	for i, call := range found {
		calls[i] = call.Call
	}
	return calls, unknown
}

// CallTo is a call of a known definition.
type CallTo struct {
	Call
	Called Definition
}

// mention is a place that names a definition.
type mention struct {
	Node
	of Definition
}

// CallsTo returns the calls of any of some definitions. It reads the program once, however many they are.
func (r *Resolver) CallsTo(definitions ...Definition) ([]CallTo, finders.Unknown) {
	references, unknown := r.mentions(definitions, (*Module).calleesNamed)
	var calls []CallTo
	for _, reference := range references {
		if call, ok := reference.Called(); ok {
			calls = append(calls, CallTo{call, reference.of})
		}
	}
	return calls, unknown
}

// calleesNamed returns the words before an opening parenthesis that are one of the names.
func (m *Module) calleesNamed(names []string) []Node {
	if len(names) == 0 {
		return nil
	}
	var endsName [256]bool
	for _, name := range names {
		endsName[name[len(name)-1]] = true
	}
	var callees []Node
	for _, pair := range m.Brackets {
		open := int(pair.Open)
		if open == 0 || !endsName[m.Source[open-1]] || m.Source[open] != '(' {
			continue
		}
		if name := m.Previous(open); slices.Contains(names, name.Text) {
			callees = append(callees, m.At(name.Range))
		}
	}
	return callees
}

// mentions returns the places that mean one of the definitions, in order. Of a module
// that knows one by a name, candidates gives the places where such a name stands.
func (r *Resolver) mentions(definitions []Definition, candidates func(m *Module, names []string) []Node) ([]mention, finders.Unknown) {
	wanted := map[Node]bool{}
	var topLevel []Definition
	var places []mention
	for _, d := range definitions {
		if d.TopLevel {
			wanted[d.Name], topLevel = true, append(topLevel, d)
		} else {
			for _, use := range d.Uses() {
				places = append(places, mention{use, d})
			}
		}
	}
	meant := func(words []Node) (references []mention) {
		for _, word := range words {
			if reference, d := word.referent(); wanted[d.Name] {
				references = append(references, mention{reference, d})
			}
		}
		return references
	}
	names, unknown := r.aliasesOf(topLevel)
	if unknown != "" {
		return nil, unknown
	}
	elsewhere, unknown := gatherIn(r, func(i int) bool { return names.local[i] != nil || names.members[i] != nil }, func(m *Module) []mention {
		return meant(append(candidates(m, names.local[m.Number]), m.takenFromModules(names.members[m.Number])...))
	})
	places = append(places, elsewhere...)
	slices.SortFunc(places, func(a, b mention) int { return cmp.Or(a.Module.Number-b.Module.Number, a.Start-b.Start) })
	return slices.Compact(places), unknown
}
