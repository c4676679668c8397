package aot

import (
	"slices"
	"strings"
)

// link works out what takes the whole program to know.
func (b *builder) link() error {
	g := b.graph
	b.addNewTexts()
	b.countParameters()
	b.findRequests(b.requestedSet)
	b.findRequests(b.requested)
	b.listFields()
	g.facts = []word{factEnvironment: b.findEnvironment()}
	if err := g.buildIndex(b.all.variables); err != nil {
		return err
	}
	g.settleVariables()
	g.findLaterStores(b.all.stores)
	return nil
}

// countParameters takes a function to have a parameter if it looks at it, or hands it to a function that has it.
func (b *builder) countParameters() {
	const longestChain = 16
	functions := b.graph.functions
	for f, used := range b.all.parameters {
		functions[f].parameters = uint32(used)
	}
	for round, changed := 0, true; changed && round < longestChain; round++ {
		changed = false
		for pair := range slices.Chunk(b.all.passed, 2) {
			caller, own := pair[0].parameter()
			callee, position := pair[1].parameter()
			if own >= int(functions[caller].parameters) && position < int(functions[callee].parameters) {
				functions[caller].parameters, changed = uint32(own+1), true
			}
		}
	}
}

// findRequests finds the operations of the runtime that make a value from one table of constants.
// Their numbers change with Bun, so an operation counts if nearly all its calls ask for such a constant.
func (b *builder) findRequests(lookUp func(request int) word) {
	const numberAt, requestAt, hitsPerMiss = 1, 2, 20
	nodes := b.graph.nodes
	score := map[word]int{}
	for _, position := range b.all.operations {
		score[nodes[position+numberAt]]++
		if lookUp(nodes[position+requestAt].signed()) == unknown {
			score[nodes[position+numberAt]] -= hitsPerMiss
		}
	}
	b.all.operations = slices.DeleteFunc(b.all.operations, func(position uint32) bool {
		number, constant, offset := nodes[position+numberAt], lookUp(nodes[position+requestAt].signed()), nodes[position].offset()
		if number == unknown || score[number] <= 0 || constant == unknown {
			return false
		}
		// In the room of the operation, one node stands for the constant and another uses it.
		copy(nodes[position:], []word{header(nodeJoin, offset), constant, header(nodeUse, offset), constant, unknown})
		return true
	})
}

// listFields keeps the name at each offset of each shape, for the reads that know only an offset.
func (b *builder) listFields() {
	g := b.graph
	g.firstFields, g.fields = make([]uint32, 0, len(b.layouts)+1), make([]fieldRecord, 0, len(b.fields))
	for shape := range b.layouts {
		g.firstFields = append(g.firstFields, uint32(len(g.fields)))
		for _, f := range b.fieldsOf(shape) {
			g.fields = append(g.fields, fieldRecord{f.offset, f.key})
		}
	}
	g.firstFields = append(g.firstFields, uint32(len(g.fields)))
}

// findEnvironment returns process.env. The runtime's objects have numbers and no
// names, so it is the one from which most names in capitals are read.
func (b *builder) findEnvironment() word {
	seen, votes := map[[2]word]bool{}, map[word]int{}
	best := unknown
	for pair := range slices.Chunk(b.all.builtinReads, 2) {
		object, name := pair[0], b.texts.text(pair[1].number())
		if seen[[2]word(pair)] || name != strings.ToUpper(name) || name == strings.ToLower(name) {
			continue
		}
		seen[[2]word(pair)] = true
		votes[object]++
		if votes[object] > votes[best] {
			best = object
		}
	}
	return best
}

// mostValues is how many values of one variable are kept.
const mostValues = 16

// settleVariables notes for each module variable its one value, or a node that lists its values.
func (g *Graph) settleVariables() {
	g.variables = make([]word, g.keys[tagTarget].count)
	var values []word
	for variable := range g.variables {
		assignments := g.postings(tagTarget.with(variable))
		values = values[:0]
		for _, position := range assignments {
			value := g.nodes[position+1]
			if len(values) == mostValues {
				values[mostValues-1] = unknown
				break
			}
			if !slices.ContainsFunc(values, func(other word) bool { return g.alike(value, other) }) {
				values = append(values, value)
			}
		}
		values = g.withoutPlaceholders(values)
		switch {
		case len(values) == 1:
			g.variables[variable] = values[0]
		case len(values) > 0:
			g.variables[variable] = tagNode.with(len(g.nodes))
			g.nodes = append(append(g.nodes, header(nodeVariable, 0), tagTarget.with(variable)), values...)
		}
	}
}

// withoutPlaceholders drops what a variable holds before it is set: undefined, or null where all else is an object.
func (g *Graph) withoutPlaceholders(values []word) []word {
	if len(values) < 2 {
		return values
	}
	values = slices.DeleteFunc(values, func(value word) bool { return value == undefined })
	isObject := func(value word) bool {
		kind := g.kindOf(value)
		return kind == nodeArray || kind == nodeObject || kind == nodeRegexp
	}
	if len(values) == 2 && slices.Contains(values, null) && slices.ContainsFunc(values, isObject) {
		return slices.DeleteFunc(values, func(value word) bool { return value == null })
	}
	return values
}

// alike reports whether two values are made in the same way. The compiler copies the code
// that makes a constant into each function that may be the first to need it.
func (g *Graph) alike(a, b word) bool {
	const deepest = 4
	steps := mostSteps
	return a == b || g.alikeWithin(a, b, deepest, &steps)
}

func (g *Graph) alikeWithin(a, b word, depth int, steps *int) bool {
	*steps--
	if a == b || depth == 0 || *steps < 0 || g.kindOf(a) == nodeNone || g.kindOf(a) != g.kindOf(b) {
		return a == b
	}
	return slices.EqualFunc(g.operands(a), g.operands(b), func(x, y word) bool { return g.alikeWithin(x, y, depth-1, steps) })
}
