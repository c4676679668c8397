package aot

import "slices"

// Function is the number of a function in the image. The compiler copies small
// functions into their callers, and can split one function of the source into several.
type Function int32

// NoFunction is where a Function is not known, or there is none.
const NoFunction Function = -1

// FunctionCount returns how many functions there are. They are numbered from 0.
func (g *Graph) FunctionCount() int { return max(len(g.functions)-1, 0) }

// Name returns the name of a method, or else the first key that the function is stored under, or "".
func (g *Graph) Name(f Function) string {
	if name := at(g.functions, int(f)).name; name != 0 {
		return g.texts.text(int(name))
	}
	for _, closure := range g.Closures(f) {
		for _, flow := range g.Flows(closure) {
			if flow.Role == AsMember {
				return flow.Key
			}
		}
	}
	return ""
}

// Module returns the name of a function's module, or "". It is inferred from the order of the functions, and right for about nine in ten.
func (g *Graph) Module(f Function) string { return g.texts.text(int(at(g.functions, int(f)).module)) }

// eachNode visits the nodes of a function in code order.
func (g *Graph) eachNode(f Function, visit func(node word, kind nodeKind)) {
	nodes, first := g.nodesOf(f)
	for i, w := range nodes {
		if w.tag() == tagHeader {
			visit(tagNode.with(first+i), w.kind())
		}
	}
}

// Returns lists the distinct values that a function can return; for an async one, what its promise gets.
// Where no caller uses the result, the value can be any leftover.
func (g *Graph) Returns(f Function) (values []Value) {
	g.eachNode(f, func(node word, kind nodeKind) {
		if kind != nodeReturn {
			return
		}
		for _, branch := range g.Branches(g.value(g.operand(node, 0))) {
			if !slices.Contains(values, branch) {
				values = append(values, branch)
			}
		}
	})
	return values
}

// Call is a call of a function, a method or a closure.
type Call struct {
	// Value is the call's result.
	Value Value
	Place Place
	// Function is what is called, where that is known. Callee is the value that is called, if it is one.
	Function Function
	Callee   Value
	// Method is the name of the method, also where the compiler calls that of a known class directly.
	Method    string
	Receiver  Value
	Arguments []Value
	New       bool
}

// Argument returns an argument or, for This, the receiver. One that is not there is unknown.
func (c Call) Argument(position int) Value {
	if position == This {
		return c.Receiver
	}
	return at(c.Arguments, position)
}

// Call returns the call that a value is the result of. One call of the
// source can be there twice: directly for the expected class, and by name for any other.
func (g *Graph) Call(v Value) (Call, bool) {
	kind := g.kindOfValue(v)
	if kind != nodeCall && kind != nodeNew {
		return Call{}, false
	}
	operands := g.operands(v.word)
	callee, arguments := at(operands, 0), tail(operands, firstArgument)
	call := Call{Value: v, Place: g.Place(v), Function: NoFunction, Receiver: g.value(at(operands, 1)), New: kind == nodeNew}
	switch callee.tag() {
	case tagCallee:
		record := at(g.functions, callee.number())
		call.Function, call.Method = Function(callee.number()), g.texts.text(int(record.name))
		arguments = arguments[:min(len(arguments), int(record.parameters))]
	case tagKey:
		call.Method = g.texts.text(callee.number())
	default:
		call.Callee = g.value(callee)
		call.Function, _ = g.Closure(call.Callee)
	}
	call.Arguments = g.values(arguments)
	return call, true
}

// UseKind says how a function uses something.
type UseKind uint8

// The kinds of Use.
const (
	// UseText is a string that the function loads: a literal, a module's constant, or one in constant data.
	UseText UseKind = iota
	// UseComparison is a string that the function compares Value with.
	UseComparison
	// UseName is the name of a property that it reads, sets or calls.
	UseName
	UseCall
	// UseClosure is a closure that it makes.
	UseClosure
	UseRegexp
	// UseNumber is a number that it passes as an argument.
	UseNumber
	// UseData is an array or an object that it makes, or that is a constant of the program or of a module.
	UseData
	// UseVariable is any other value that it loads from a module variable, such as a closure or the result of a call.
	UseVariable
)

// Use is one thing that a function uses.
type Use struct {
	Kind UseKind
	// Text is the string or the name.
	Text   string
	Value  Value
	Offset int
}

// Uses lists what a function uses, in the order in which its code can run. Only calls can be there more than once.
func (g *Graph) Uses(f Function) []Use {
	l := useList{Graph: g, seen: map[Use]bool{}}
	g.eachNode(f, l.addNode)
	return l.uses
}

type useList struct {
	*Graph
	uses   []Use
	seen   map[Use]bool
	offset int
}

func (l *useList) add(use Use) bool {
	if l.seen[use] {
		return false
	}
	l.seen[use], use.Offset = true, l.offset
	l.uses = append(l.uses, use)
	return true
}

func (l *useList) addNode(node word, kind nodeKind) {
	l.offset = l.nodes[node.number()].offset()
	for _, operand := range l.operands(node) {
		if operand.tag() == tagKey {
			l.add(Use{Kind: UseName, Text: l.texts.text(operand.number())})
		}
	}
	v := Value{word: node}
	switch kind {
	case nodeUse:
		l.addLoaded(l.operand(node, 0), 0)
	case nodeCompare:
		if text, constant := l.Text(l.value(l.operand(node, 0))); constant {
			l.add(Use{Kind: UseComparison, Text: text, Value: l.value(l.operand(node, 1))})
		}
	case nodeCall, nodeNew:
		call, _ := l.Call(v)
		for _, argument := range call.Arguments {
			if _, isNumber := l.Number(argument); isNumber {
				l.add(Use{Kind: UseNumber, Value: argument})
			}
		}
		l.add(Use{Kind: UseCall, Value: v})
	case nodeClosure:
		l.add(Use{Kind: UseClosure, Value: v})
	case nodeRegexp:
		l.add(Use{Kind: UseRegexp, Value: v})
	case nodeArray, nodeObject:
		l.add(Use{Kind: UseData, Value: v})
	}
}

// addLoaded adds a literal, a variable or constant data, with the texts and keys in that data.
func (l *useList) addLoaded(w word, depth int) {
	const deepestData = 64
	v := l.value(w)
	switch kind := l.Kind(v); {
	case w.tag() == tagKey:
		l.add(Use{Kind: UseName, Text: l.texts.text(w.number())})
	case kind == KindText:
		text, _ := l.Text(v)
		l.add(Use{Kind: UseText, Text: text})
	case kind == KindRegexp:
		l.add(Use{Kind: UseRegexp, Value: v})
	case w.tag() == tagFunction:
		l.add(Use{Kind: UseClosure, Value: v})
	case kind == KindNumber && depth == 0 && w.tag() != tagVariable:
		l.add(Use{Kind: UseNumber, Value: v})
	case kind == KindArray || kind == KindObject:
		if l.add(Use{Kind: UseData, Value: v}) && v.word.tag() == tagConstant && depth < deepestData {
			for _, operand := range l.operands(v.word) {
				l.addLoaded(operand, depth+1)
			}
		}
	case w.tag() == tagVariable:
		l.add(Use{Kind: UseVariable, Value: v})
	}
}
