package jsnav

import (
	"slices"

	"ccassay/finders"
)

// Origins returns the expressions that a value can come from. It goes on where
// Resolve stops at a parameter, or a member of one, to what each caller passes.
func (n Node) Origins() ([]Node, finders.Unknown) {
	const farthest = 3
	return n.origins(farthest)
}

func (n Node) origins(calls int) ([]Node, finders.Unknown) {
	n = n.Resolve()
	parameter, ok := n.Parameter()
	if !ok || calls == 0 {
		return []Node{n}, ""
	}
	callers, unknown := parameter.Function.Callers()
	if unknown != "" {
		return nil, unknown
	}
	var origins []Node
	for _, call := range callers {
		passed := call.Argument(parameter.Position)
		for _, key := range parameter.Keys {
			passed = passed.Member(key)
		}
		found, unknown := passed.origins(calls - 1)
		if unknown != "" {
			return nil, unknown
		}
		origins = append(origins, found...)
	}
	return slices.DeleteFunc(origins, func(origin Node) bool { return !origin.Found() }), ""
}

// Argument is a function's argument, or a member of one.
type Argument struct {
	Function Function
	Position int
	// Keys lead from the argument to the member, through a pattern or a property.
	Keys []string
}

// Parameter says which argument the node stands for, if it is a parameter or a member of one.
func (n Node) Parameter() (Argument, bool) { return n.parameter(0) }

func (n Node) parameter(depth int) (Argument, bool) {
	const deepest = 4
	n = n.Resolve()
	holder, key, isMember := n.Property()
	d, _ := n.Definition()
	if !isMember && d.Kind == Variable && d.Key != "" { // let {key: name} = holder
		holder, key, isMember = d.Value, d.Key, true
	}
	if isMember && depth < deepest {
		argument, ok := holder.parameter(depth + 1)
		argument.Keys = append(argument.Keys, key)
		return argument, ok
	}
	f, ok := d.Name.Enclosing()
	if d.Kind != Parameter || !ok {
		return Argument{}, false
	}
	pair, listed := f.Module.Pair(int(f.Shape.Params))
	if !listed {
		return Argument{Function: f}, true
	}
	parameters := f.Module.split(pair)
	position := slices.IndexFunc(parameters, func(p Node) bool { return p.Contains(d.Name.Start) })
	if position < 0 {
		return Argument{}, false
	}
	argument := Argument{Function: f, Position: position}
	members, _ := f.Module.At(parameters[position].first().Range).Members()
	for _, member := range members {
		if member.Value.Contains(d.Name.Start) {
			argument.Keys = []string{member.Key}
		}
	}
	return argument, true
}
