package aot

// Role is what a value is to the code that it flows to.
type Role uint8

// The roles, each with what a Flow's In is.
const (
	// AsArgument, AsReceiver and AsCallee are in a call.
	AsArgument Role = iota
	AsReceiver
	AsCallee
	// AsMember is stored under Key in an object, or in whatever a store goes to.
	AsMember
	// AsSpread is spread into an object or an array.
	AsSpread
	AsElement
	// AsPiece is in a concatenation, and AsOperand in an operation.
	AsPiece
	AsOperand
	// AsObject has its property Key read, and In is the read. AsTarget has it set to In.
	AsObject
	AsTarget
	// AsResult is returned by the function of Place.
	AsResult
	// AsCompared is compared with In.
	AsCompared
	// AsHolder and AsKey are in holder[key].
	AsHolder
	AsKey
)

// Flow is one place that a value gets to.
type Flow struct {
	Role  Role
	In    Value
	Place Place
	Key   string
	// Position is that of an argument or an element.
	Position int
}

// Flows lists where a value can be passed, stored or used. It follows the value through joins,
// module variables and the captures of closures, but not into calls or out of objects.
func (g *Graph) Flows(v Value) (flows []Flow) {
	g.follow(v, func(node word, index int) {
		if flow, ok := g.flowInto(node, index); ok {
			flow.Place = g.Place(Value{word: node})
			flows = append(flows, flow)
		}
	})
	return flows
}

// occurrences visits each node that has a word as an operand.
func (g *Graph) occurrences(w word, visit func(node word, index int)) {
	function, _ := w.parameter()
	switch w.tag() {
	case tagNode:
		function = int(g.functionAround(w.number()))
	case tagParameter:
	default:
		for _, position := range g.postings(w) {
			if at(g.nodes, int(position)) == w {
				visit(g.nodeAround(int(position)))
			}
		}
		return
	}
	nodes, first := g.nodesOf(Function(function))
	for i, operand := range nodes {
		if operand == w {
			visit(g.nodeAround(first + i))
		}
	}
}

// follow visits the occurrences of a value, and of all that can stand for it.
func (g *Graph) follow(v Value, visit func(node word, index int)) {
	if v.key != unknown || v.word == unknown {
		return
	}
	seen, pending := map[word]bool{}, []word(nil)
	add := func(w word) {
		if !seen[w] {
			seen[w], pending = true, append(pending, w)
		}
	}
	add(v.word)
	if g.kindOf(v.word) == nodeVariable {
		add(tagVariable.with(g.operand(v.word, 0).number()))
	}
	for ; len(pending) > 0; pending = pending[1:] {
		g.occurrences(pending[0], func(node word, index int) {
			visit(node, index)
			g.aliases(node, index, add)
		})
	}
}

// aliases visits what stands for an operand of a node from there on.
func (g *Graph) aliases(node word, index int, visit func(word)) {
	switch g.kindOf(node) {
	case nodeJoin, nodeBoxInteger, nodeBoxDouble, nodeGetter:
		visit(node)
	case nodeAssign:
		visit(tagVariable.with(g.operand(node, 0).number()))
	case nodeClosure:
		switch offset := g.operand(node, index-1); {
		case index == 0:
			visit(node)
		case offset.tag() == tagRaw:
			g.slotsOf(parameter(g.operand(node, 0).number(), positionClosure), offset, visit)
		}
	}
}

// slotsOf visits the reads at an offset of a base.
func (g *Graph) slotsOf(base, offset word, visit func(word)) {
	g.occurrences(base, func(node word, _ int) {
		if g.kindOf(node) == nodeSlot && g.operand(node, 0) == offset {
			visit(node)
		}
	})
}

func (g *Graph) flowInto(node word, index int) (Flow, bool) {
	flow := Flow{In: Value{word: node}, Position: index}
	key := g.operand(node, 0)
	switch kind := g.kindOf(node); kind {
	case nodeCall, nodeNew:
		isPassed := key.tag() != tagCallee || index < firstArgument+int(at(g.functions, key.number()).parameters)
		if key.tag() == tagCallee && index >= firstArgument && g.takesThisFirst(Function(key.number())) {
			index--
		}
		flow.Role, flow.Position = at([]Role{AsCallee, AsReceiver}, index), max(index-firstArgument, 0)
		return flow, isPassed
	case nodeObject, nodeClosure:
		flow.Role, key = AsMember, g.operand(node, index-1)
		if key == unknown && index > 0 {
			return Flow{Role: AsSpread, In: flow.In}, true
		}
	case nodeStore:
		flow.Role, flow.In = AsMember, g.value(g.operand(node, storeReceiver))
		if index == storeReceiver {
			flow.Role, flow.In = AsTarget, g.value(g.operand(node, 1))
		}
	case nodeRead, nodeSlot:
		flow.Role = AsObject
		_, key = g.resolver().read(node)
	case nodeSpread:
		g.occurrences(node, func(array word, _ int) { flow = Flow{Role: AsSpread, In: Value{word: array}} })
		return flow, flow.Role == AsSpread
	case nodeCompare:
		return Flow{Role: AsCompared, In: g.value(g.operand(node, 1-index))}, true
	case nodeIndex:
		return Flow{Role: at([]Role{AsHolder, AsKey}, index), In: flow.In}, true
	case nodeReturn:
		return Flow{Role: AsResult}, true
	default:
		flow.Role = [1 << kindBits]Role{nodeArray: AsElement, nodeConcat: AsPiece, nodeOperation: AsOperand}[kind]
		return flow, flow.Role != AsArgument
	}
	flow.Key, flow.Position = g.texts.text(key.number()), 0
	return flow, key.tag() == tagKey
}
