package jsnav

import "slices"

// Origins returns the expressions that a value can come from. It goes on where
// Resolve stops at a parameter, or a member of one, to what each caller passes.
func (n Node) Origins() ([]Node, error) {
	const farthest = 3
	return n.origins(farthest)
}

func (n Node) origins(calls int) ([]Node, error) {
	n = n.Resolve()
	name, key, isMember := n.Property()
	if !isMember {
		name = n
	}
	d, _ := name.Resolve().Definition()
	f, _ := d.Name.Enclosing()
	if d.Kind != Parameter || calls == 0 {
		return []Node{n}, nil
	}
	parameters := []Node{d.Name}
	if pair, ok := f.Module.Pair(int(f.Shape.Params)); ok {
		parameters = f.Module.split(pair)
	}
	position := slices.IndexFunc(parameters, func(p Node) bool { return p.Contains(d.Name.Start) })
	callers, err := f.Callers()
	if err != nil || position < 0 {
		return nil, err
	}
	var origins []Node
	for _, call := range callers {
		passed := call.Argument(position)
		if pattern, ok := f.Module.Node(parameters[position].Start, parameters[position].first().End).pair("{"); ok {
			for _, member := range f.Module.Members(pattern) {
				if member.Value.Contains(d.Name.Start) {
					passed = passed.Member(member.Key)
				}
			}
		}
		if isMember {
			passed = passed.Member(key)
		}
		found, err := passed.origins(calls - 1)
		if err != nil {
			return nil, err
		}
		origins = append(origins, found...)
	}
	return slices.DeleteFunc(origins, func(origin Node) bool { return !origin.Found() }), nil
}
