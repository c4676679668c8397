package jsnav

import (
	"slices"

	"ccassay/internal/js/jsindex"
)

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

// Choices goes further than Branches: it returns each value that a variable is
// assigned, each element that a loop or an array's method goes through, and
// each member that table[key] can be. It returns the node itself where it can go no further.
func (n Node) Choices() []Node {
	budget := stepBudget
	return n.appendChoices(nil, &budget)
}

func (n Node) appendChoices(choices []Node, budget *int) []Node {
	if !n.Found() {
		return choices
	}
	var options []Node
	if *budget > 0 {
		options = n.Resolve().options()
	}
	if options == nil {
		return append(choices, n)
	}
	*budget--
	for _, option := range options {
		choices = option.appendChoices(choices, budget)
	}
	return choices
}

func (n Node) options() []Node {
	if !n.Found() || n.IsModule() {
		return nil
	}
	if branches := n.Branches(); len(branches) > 1 || len(branches) == 1 && branches[0] != n {
		return branches
	}
	m := n.Module
	if holder, key, ok := n.Property(); ok {
		return membersOfEach(holder.Resolve().options(), key)
	}
	if last := m.StepBack(n.End); last.Text == "]" && last.Start > n.Start && n.isChain() {
		holder := m.Node(n.Start, last.Start)
		if dot := m.Previous(last.Start); dot.Text == "?." {
			holder.End = dot.Start
		}
		return holder.contents()
	}
	d, ok := n.Definition()
	if !ok || !n.IsName() {
		return nil
	}
	if items := d.iterated(); items != nil {
		return items
	}
	if d.Kind == Variable && d.Key != "" {
		return membersOfEach(d.Value.Resolve().options(), d.Key)
	}
	if d.Kind == Variable && !d.TopLevel {
		return slices.DeleteFunc(d.Assignments(), func(value Node) bool { return value.SameVariable(n) })
	}
	return nil
}

func membersOfEach(holders []Node, key string) (members []Node) {
	for _, holder := range holders {
		if member := holder.Member(key); member.Found() {
			members = append(members, member)
		}
	}
	return members
}

// contents returns the elements of an array or the values of an object.
func (n Node) contents() []Node {
	n = n.Resolve()
	contents, _ := n.Elements()
	members, _ := n.Members()
	for _, member := range members {
		contents = append(contents, n.Module.At(member.Value))
	}
	return contents
}

// iterated returns what a name goes through, if it is the variable of a for-of or the parameter of a callback on an array.
func (d Definition) iterated() []Node {
	m, target := d.Name.Module, d.Name
	pattern := target.Around()
	key, position := "", -1
	switch {
	case pattern == target:
	case m.Source[pattern.Start] == '[':
		elements, _ := pattern.Elements()
		target, position = pattern, slices.Index(elements, d.Name)
	case m.Source[pattern.Start] == '{':
		members, _ := pattern.Members()
		if i := slices.IndexFunc(members, func(member jsindex.Member) bool { return member.Value.Start == d.Name.Start }); i >= 0 && d.Value.Empty() {
			target, key = pattern, members[i].Key
		}
	}
	items, _ := target.collection(d.Kind).Elements()
	if key != "" {
		return membersOfEach(items, key)
	}
	if position < 0 {
		return items
	}
	var parts []Node
	for _, item := range items {
		if elements, _ := item.Elements(); position < len(elements) {
			parts = append(parts, elements[position])
		}
	}
	return parts
}

// collection returns what a loop or a callback goes through, given the name or pattern that takes each item.
func (n Node) collection(kind Kind) Node {
	m := n.Module
	if next := m.Next(n.End); kind == Variable && next.Text == "of" {
		return m.expressionAt(next.End)
	}
	callback, ok := n.Enclosing()
	if kind != Parameter || !ok || n.Start > int(callback.Shape.Params)+len("(") {
		return Node{}
	}
	call, _ := callback.CallAround()
	holder, method, _ := call.Callee.Property()
	if !slices.Contains([]string{"every", "filter", "find", "flatMap", "forEach", "map", "some"}, method) {
		return Node{}
	}
	return holder
}
