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

// Size returns the bytes of a function's machine code.
func (g *Graph) Size(f Function) int { return int(at(g.functions, int(f)).size) }

// IsTopLevel recognises the code that starts a chunk of modules: it sets their variables, and only the runtime calls it.
func (g *Graph) IsTopLevel(f Function) bool {
	setsVariables := false
	g.eachNode(f, func(_ word, kind nodeKind) { setsVariables = setsVariables || kind == nodeAssign })
	return setsVariables && g.Name(f) == "" && g.Makers(f) == nil && g.Callers(f) == nil
}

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
	return g.withoutGuesses(values)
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
		if g.takesThisFirst(call.Function) {
			call.Receiver, arguments = g.value(at(arguments, 0)), tail(arguments, 1)
			call.New = g.isClass(call.Receiver)
		}
	case tagKey:
		call.Method = g.texts.text(callee.number())
	default:
		call.Callee = g.value(callee)
		call.Function, _ = g.Closure(call.Callee)
	}
	call.Arguments = g.values(arguments)
	return call, true
}

// takesThisFirst recognises a function that is only called directly, and to which
// the compiler has given a first parameter for this or, in a constructor, for the class.
func (g *Graph) takesThisFirst(f Function) bool {
	const mostAsked = 4
	calls := g.postings(tagCallee.with(int(f)))
	if len(calls) == 0 || len(g.postings(tagFunction.with(int(f)))) > 0 {
		return false
	}
	for _, position := range calls[:min(len(calls), mostAsked)] {
		first := g.operand(tagNode.with(int(position)-1), firstArgument)
		if first.tag() == tagVariable && g.isClass(g.value(first)) {
			return true
		}
		if _, place := first.parameter(); first != undefined && (first.tag() != tagParameter || place != positionThis) {
			return false
		}
	}
	return true
}

// isClass recognises what the runtime makes of a constructor.
func (g *Graph) isClass(v Value) bool {
	const constructorAt = 2
	if g.kindOfValue(v) != nodeOperation {
		return false
	}
	_, ofClosure := g.Closure(g.value(g.operand(v.word, constructorAt)))
	return ofClosure
}
