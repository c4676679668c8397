package aot

import (
	"slices"

	"ccassay/internal/aot/stubs"
)

// chunk is what the walk of a run of functions yields. Its nodes count their positions from its own start.
type chunk struct {
	nodes []word
	// ends has the end of each function's nodes, and parameters how many of them it looks at.
	ends       []uint32
	parameters []uint8
	// passed lists the parameters that are only handed on to a direct call, as pairs of parameters.
	passed []word
	// builtinReads has pairs of an object of the runtime and a key that is read from it.
	builtinReads []word
	// operations has the position of each nodeOperation whose first operand could be a request.
	operations []uint32
	// stores has the position of each nodeStore whose receiver may be an object that is made elsewhere.
	stores []uint32
	// newTexts are compared texts that are in no list. Their numbers follow those of the program's texts.
	newTexts []string

	// variables is one more than the highest number of a module variable.
	variables int
	sites     siteRange
	actions   [stubs.Actions]int
}

func (c *chunk) reset() {
	*c = chunk{nodes: c.nodes[:0], ends: c.ends[:0], parameters: c.parameters[:0], passed: c.passed[:0], builtinReads: c.builtinReads[:0], operations: c.operations[:0], stores: c.stores[:0]}
}

// pending marks a node that will be in the graph but has no position yet.
const pending = word(tagSlow)

// emit moves what is worth keeping from the scratch nodes to the chunk. It first finds those nodes, and lists
// the operands of each; their positions are known only then, since a node can refer to a later one.
func (w *walker) emit() {
	for i := range w.nodes {
		if w.isRoot(&w.nodes[i]) {
			w.keep(tagNode.with(i))
		}
	}
	for len(w.kept) > 0 {
		last := w.kept[len(w.kept)-1]
		w.kept = w.kept[:len(w.kept)-1]
		w.complete(&w.nodes[last])
	}
	position := len(w.out.nodes)
	for i := range w.nodes {
		if n := &w.nodes[i]; n.final == pending {
			n.final = tagNode.with(position)
			position += 1 + int(n.count)
		}
	}
	for i := range w.nodes {
		if n := &w.nodes[i]; n.final != unknown {
			w.emitNode(n)
		}
	}
	w.out.ends, w.out.parameters = append(w.out.ends, uint32(len(w.out.nodes))), append(w.out.parameters, w.parameters)
}

// isRoot reports whether a node is of interest even if nothing refers to it.
func (w *walker) isRoot(n *node) bool {
	switch n.kind {
	case nodeRead:
		return w.operands[n.first] != unknown
	case nodeIndex:
		return w.operands[n.first+1] != unknown || w.operands[n.first].tag() == tagBuiltin
	case nodeObject, nodeArray:
		return n.lastMember != 0 || n.count > 0 && (n.kind == nodeArray || len(w.fieldsOf(w.operands[n.first].number())) > 0)
	case nodeOperation:
		return w.couldBeRequest(n) || slices.ContainsFunc(w.operandsOf(n), w.isTelling)
	}
	return n.kind <= nodeConcat
}

func (w *walker) couldBeRequest(operation *node) bool {
	return w.operands[operation.first+1].tag() == tagRaw
}

// keep returns what stands for a value in the graph, and notes that a node is needed there.
func (w *walker) keep(value word) word {
	value = w.simplest(value, deepestLoop)
	if value.tag() >= tagFrame {
		return unknown
	}
	if value.tag() != tagNode {
		return value
	}
	n := &w.nodes[value.number()]
	if n.kind > nodeLoop {
		return unknown
	}
	if n.final == unknown {
		n.final, w.kept = pending, append(w.kept, int32(value.number()))
	}
	return value
}

// simplest sees through the stand-ins of loops that change nothing, and the joins of those.
func (w *walker) simplest(value word, depth int) word {
	if value.tag() != tagNode || depth == 0 {
		return value
	}
	n := &w.nodes[value.number()]
	if n.kind != nodeLoop && n.kind != nodeJoin {
		return value
	}
	if n.simplest == unknown {
		n.simplest = value
		first, second := w.simplest(w.operands[n.first], depth-1), w.operands[n.first+1]
		if n.kind == nodeLoop && (!n.changed || w.onlyCarries(second, value)) || n.kind == nodeJoin && first == w.simplest(second, depth-1) {
			n.simplest = first
		}
	}
	return n.simplest
}

// complete gives a node its final operands.
func (w *walker) complete(n *node) {
	if n.lastMember != 0 || n.kind == nodeObject {
		w.inlineMembers(n)
	}
	if n.kind == nodeUse || n.kind == nodeReturn {
		n.count = 1
	}
	for i := n.first; i < n.first+n.count; i++ {
		w.operands[i] = w.keep(w.operands[i])
		if n.kind != nodeConcat {
			continue
		}
		if piece := w.nodeOf(w.operands[i], nodeConcat); piece != nil {
			piece.inner = true
		}
	}
}

// inlineMembers puts the members after the operands, in the order in which they were stored.
func (w *walker) inlineMembers(n *node) {
	first := len(w.operands)
	w.operands = append(w.operands, w.operandsOf(n)...)
	if n.kind == nodeObject {
		w.appendImplied(n)
	}
	start := len(w.operands)
	for link := n.lastMember; link > 0; link = w.members[link-1].previous {
		m := &w.members[link-1]
		w.operands = append(w.operands, m.value)
		if n.kind != nodeArray {
			w.operands = append(w.operands, m.key)
		}
	}
	slices.Reverse(w.operands[start:])
	n.first, n.count = int32(first), int32(len(w.operands)-first)
}

// appendImplied adds the members that an object has by its layout, and that no store was seen for.
func (w *walker) appendImplied(object *node) {
	// A field that is added takes memory, and so weighs more than one that is searched.
	const weight = 8
	shape := w.operands[object.first].number()
	w.work += weight * len(w.fieldsOf(shape))
	if w.overworked() {
		return
	}
	if class := at(w.layouts, shape).class; class != unknown {
		w.operands = append(w.operands, unknown, class)
	}
	w.stored = w.stored[:0]
	for link := object.lastMember; link > 0; link = w.members[link-1].previous {
		w.stored = append(w.stored, w.members[link-1].key)
	}
	slices.Sort(w.stored)
	for _, f := range w.fieldsOf(shape) {
		if _, stored := slices.BinarySearch(w.stored, f.key); !stored && f.key != unknown && !f.optional {
			w.operands = append(w.operands, f.key, f.closure)
		}
	}
}

func (w *walker) emitNode(n *node) {
	out, operands := w.out, w.operandsOf(n)
	switch {
	case n.kind == nodeLoop:
		n.kind = nodeJoin
	case n.kind == nodeConcat && !n.inner:
		operands[0] = tagTemplate.with(0)
	case n.kind == nodeRead && operands[1].tag() == tagBuiltin:
		out.builtinReads = append(out.builtinReads, operands[1], operands[0])
	case n.kind == nodeStore && w.mayBeTraced(operands[storeReceiver]):
		out.stores = append(out.stores, uint32(len(out.nodes)))
	case n.kind == nodeOperation && w.couldBeRequest(n):
		out.operations = append(out.operations, uint32(len(out.nodes)))
	}
	out.nodes = append(out.nodes, header(n.kind, int(n.offset)))
	direct := n.kind == nodeCall && operands[0].tag() == tagCallee
	for i, operand := range operands {
		switch reach := w.reachOf(operand); {
		case reach <= w.parameters || n.kind == nodeOperation || n.kind == nodeJoin:
		case direct && i >= firstArgument:
			// The register may only be left over. It is an argument if the callee looks at it.
			out.passed = append(out.passed, parameter(w.function, int(reach)-1), parameter(operands[0].number(), i-firstArgument))
		default:
			w.parameters = max(w.parameters, reach)
		}
		if operand.tag() == tagNode {
			operand = w.nodes[operand.number()].final
		}
		out.nodes = append(out.nodes, operand)
	}
}

func (w *walker) mayBeTraced(receiver word) bool {
	if receiver.tag() != tagNode {
		return receiver.tag() == tagVariable
	}
	kind := w.nodes[receiver.number()].kind
	return kind == nodeSlot || kind == nodeJoin || kind == nodeLoop
}

// firstArgument is where the arguments start among the operands of a call.
const firstArgument = 2
