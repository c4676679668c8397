package jsnav

import (
	"slices"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
)

// Gather indexes every module, and joins what find returns for each, in order.
func Gather[T any](r *Resolver, find func(*Module) []T) ([]T, error) {
	found := make([][]T, len(r.modules))
	err := parallel.For(len(r.modules), func(i int) error {
		module, err := r.Module(i)
		if err == nil {
			found[i] = find(module)
		}
		return err
	})
	return slices.Concat(found...), err
}

// CallsTo returns the calls, by a plain name, of any of some top-level
// definitions. It reads the program once however many they are. It asks keep
// before it makes sure of a callee, which is the costly part.
func (r *Resolver) CallsTo(definitions []Definition, keep func(firstArgument jsindex.Token) bool) ([]Call, error) {
	wanted, exportedAs := map[Node]bool{}, map[string]bool{}
	var homes []*Module
	for _, d := range definitions {
		wanted[d.Name], homes = true, append(homes, d.Name.Module)
		for exported, source := range d.Name.Module.top().exports {
			if source.name == string(d.Name.Bytes()) {
				exportedAs[exported] = true
			}
		}
	}
	reach, err := r.Reach(homes...)
	if err != nil {
		return nil, err
	}
	return Gather(r, func(m *Module) []Call {
		if !reach[m.Number] {
			return nil
		}
		var names []string
		for _, d := range definitions {
			if d.Name.Module == m {
				names = append(names, d.Name.Code())
			}
		}
		for _, b := range m.top().imported {
			if exportedAs[b.key] {
				names = append(names, b.name)
			}
		}
		return slices.DeleteFunc(m.callsNamed(names, keep), func(call Call) bool {
			d, _ := call.Callee.Definition()
			return !wanted[d.Name]
		})
	})
}

func (m *Module) callsNamed(names []string, keep func(firstArgument jsindex.Token) bool) []Call {
	if len(names) == 0 {
		return nil
	}
	var endsName [256]bool
	for _, name := range names {
		endsName[name[len(name)-1]] = true
	}
	var calls []Call
	for _, pair := range m.Brackets {
		open := int(pair.Open)
		if open == 0 || !endsName[m.Source[open-1]] || m.Source[open] != '(' {
			continue
		}
		if name := m.Previous(open); slices.Contains(names, name.Text) && !m.IsProperty(name.Start) && keep(m.Next(open+1)) {
			if call, ok := m.CallOf(pair); ok {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// Branches returns the operands that can be the value of a choice made with
// ?:, &&, || or ??, and the node itself if it is no choice.
func (n Node) Branches() []Node {
	if !n.Found() {
		return nil
	}
	var branches []Node
	operand := jsindex.Range{Start: n.Start}
	for token := n.first(); token.Start < n.End; token = n.Module.Step(token.End) {
		switch token.Text {
		case ":", "||", "??":
			branches = append(branches, n.Module.At(operand))
			fallthrough
		case "?", "&&":
			operand.Start = n.Module.Next(token.End).Start
		default:
			operand.End = token.End
		}
	}
	return append(branches, n.Module.At(operand))
}

// Members returns the members of an object literal, and false for any other node.
func (n Node) Members() ([]jsindex.Member, bool) {
	pair, ok := n.pair("{")
	if !ok {
		return nil, false
	}
	return n.Module.Members(pair), true
}
