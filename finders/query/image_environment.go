package query

import (
	"slices"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
)

func (c imageCode) Environment(isVariable func(name string) bool) (reads []VariableRead, _ finders.Unknown) {
	g := c.graph
	names := g.Names(IsUpperSnake)
	flows := g.Flows(g.Environment())
	for _, accessor := range c.accessors(names, isVariable) {
		flows = append(flows, slices.DeleteFunc(g.Flows(accessor), func(flow aot.Flow) bool { return flow.Role != aot.AsHolder && !IsUpperSnake(flow.Key) })...)
	}
	for _, flow := range flows {
		at := FunctionLocation(flow.Place.Function)
		switch flow.Role {
		case aot.AsObject, aot.AsTarget:
			reads = append(reads, VariableRead{Name: flow.Key, Location: at})
		case aot.AsHolder:
			_, key, _ := g.Index(flow.In)
			for _, key := range append(c.keysInTables(key, flow.Place, farthestTable), key) {
				reads = append(reads, VariableRead{Key: c.valueOf(key, flow.Place.Function), Location: at})
			}
		}
	}
	for _, name := range names {
		all, accepted := g.Reads(name), isVariable(name)
		first := slices.IndexFunc(all, func(read aot.Value) bool {
			holder, _, _ := g.Read(read)
			_, key, _ := g.Read(holder)
			kind := g.Kind(holder)
			return key == "env" || accepted && kind != aot.KindObject && kind != aot.KindOperation
		})
		if first >= 0 {
			reads = append(reads, VariableRead{Name: name, Location: FunctionLocation(g.Place(all[first]).Function)})
		}
	}
	return reads, ""
}

// accessors returns the objects that stand for the environment. The graph does not show what is behind
// their getters, so they are known as the results of the function from whose results most variables are read.
func (c imageCode) accessors(names []string, isVariable func(string) bool) (accessors []aot.Value) {
	votes, maker := map[aot.Function]int{}, aot.NoFunction
	for _, name := range slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isVariable(name) }) {
		for _, read := range c.graph.Reads(name) {
			holder, _, _ := c.graph.Read(read)
			if call, isMade := c.graph.Call(holder); isMade && call.Function != aot.NoFunction {
				votes[call.Function]++
				maker = slices.MaxFunc([]aot.Function{maker, call.Function}, func(a, b aot.Function) int { return votes[a] - votes[b] })
			}
		}
	}
	for _, call := range c.graph.Callers(maker) {
		accessors = append(accessors, call.Value)
	}
	return accessors
}

// farthestTable is how many calls away from the read of a variable its name is looked for.
const farthestTable = 3

// keysInTables finds the names that a loop or a callback takes from a table. The graph does not
// show what those go through, so it is taken to be the array that the code turned to last.
func (c imageCode) keysInTables(key aot.Value, at aot.Place, reach int) (keys []aot.Value) {
	g := c.graph
	if holder, _, isMember := g.Read(key); isMember {
		key = holder
	}
	f, position, isParameter := g.Parameter(key)
	switch {
	case g.Kind(key) == aot.KindUnknown:
		return c.namesIn(c.lastArray(at), true)
	case !isParameter || reach == 0:
		return nil
	}
	for _, call := range g.Callers(f) {
		keys = append(keys, c.keysInTables(call.Argument(position), call.Place, reach-1)...)
	}
	for _, flow := range g.Flows(g.ValueOf(f)) {
		if flow.Role == aot.AsArgument {
			keys = append(keys, c.namesIn(c.lastArray(flow.Place), true)...)
		}
	}
	return keys
}

func (c imageCode) lastArray(before aot.Place) aot.Value {
	var last aot.Use
	for _, use := range c.graph.Uses(before.Function) {
		if use.Offset < before.Offset && use.Offset >= last.Offset && use.Kind == aot.UseData && !use.Nested && len(c.graph.Elements(use.Value)) > 0 {
			last = use
		}
	}
	return last.Value
}

// namesIn returns the strings that are written like variables in a table, or in its rows.
func (c imageCode) namesIn(table aot.Value, opensRows bool) (names []aot.Value) {
	var cells []aot.Value
	for _, element := range c.graph.Elements(table) {
		cells = append(cells, element.Value)
	}
	for _, member := range c.graph.Members(table) {
		cells = append(cells, member.Value)
	}
	for _, cell := range cells {
		if text, _ := c.graph.Text(cell); IsUpperSnake(text) {
			names = append(names, cell)
		} else if opensRows {
			names = append(names, c.namesIn(cell, false)...)
		}
	}
	return names
}
