package jsnav

import (
	"cmp"
	"slices"
	"strings"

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

// refersTo returns the name, or the module.name around it, if that means d.
func (n Node) refersTo(d Definition) (Node, bool) {
	m := n.Module
	if m.IsProperty(n.Start) {
		n.Start = m.ChainStart(n.End)
	} else if before := m.Previous(n.Start).Text; m.Next(n.End).Text == ":" && (before == "{" || before == ",") {
		return Node{}, false // a key
	}
	found, ok := n.Definition()
	return n, ok && found.Name == d.Name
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
func (d Definition) References() ([]Node, error) {
	words := d.Uses()
	if !d.TopLevel {
		return words, nil
	}
	var references []Node
	seen, searched := map[Node]bool{}, map[spelling]bool{{d.Name.Module, d.Name.Code(), false}: true}
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		use, refers := word.refersTo(d)
		if refers && !seen[use] {
			seen[use], references = true, append(references, use)
		}
		for _, other := range word.otherSpellings(d, refers) {
			if searched[other] {
				continue
			}
			searched[other] = true
			found, err := other.words()
			if err != nil {
				return nil, err
			}
			words = append(words, found...)
		}
	}
	slices.SortFunc(references, func(a, b Node) int {
		return cmp.Or(strings.Compare(a.Module.Name, b.Module.Name), a.Start-b.Start)
	})
	return references, nil
}

// spelling is a word that can stand for a definition, in a module or in those that import it.
type spelling struct {
	module   *Module
	word     string
	exported bool
}

// otherSpellings returns the names under which the code at a word passes a definition on.
func (n Node) otherSpellings(d Definition, refers bool) []spelling {
	m := n.Module
	var spellings []spelling
	if sign := m.Next(n.End); sign.Text == "as" || sign.Text == ":" {
		if local := m.At(m.Next(sign.End).Range); local.IsName() {
			if _, ok := local.refersTo(d); ok {
				spellings = append(spellings, spelling{m, local.Code(), false})
			}
		}
	}
	if !refers {
		return spellings
	}
	if f, ok := n.Enclosing(); ok && f.Body() == n { // key: () => name, in a bundler's table of exports
		if key, ok := m.Index.Name(f.Shape); ok {
			spellings = append(spellings, spelling{m, key.Text, false})
		}
	}
	for exported, source := range m.top().exports {
		if source.name == string(n.Bytes()) {
			spellings = append(spellings, spelling{m, exported, true})
		}
	}
	return spellings
}

func (s spelling) words() ([]Node, error) {
	if !s.exported {
		return s.module.namespace().Words(s.word), nil
	}
	reach, err := s.module.resolver.Reach(s.module)
	if err != nil {
		return nil, err
	}
	words, err := s.module.resolver.locate(len(s.word), func(i int, source []byte) []int {
		if !reach[i] {
			return nil
		}
		return slices.DeleteFunc(occurrences(source, s.word), func(at int) bool { return !isWholeWord(source, at, at+len(s.word)) })
	})
	return slices.DeleteFunc(words, func(hit Node) bool { return !hit.Module.InCode(hit.Start) }), err
}

// Callers returns the calls of a function, throughout the program.
func (f Function) Callers() ([]Call, error) {
	d, ok := f.Definition()
	if !ok {
		return nil, nil
	}
	references, err := d.References()
	var calls []Call
	for _, reference := range references {
		if call, ok := reference.Called(); ok {
			calls = append(calls, call)
		}
	}
	return calls, err
}
