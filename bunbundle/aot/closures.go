package aot

import "slices"

// Closure returns the function of a closure.
func (g *Graph) Closure(v Value) (Function, bool) {
	w := v.word
	if g.kindOfValue(v) == nodeClosure {
		w = g.operand(w, 0)
	}
	function, position := w.parameter()
	switch {
	case w.tag() == tagFunction:
		return Function(w.number()), true
	case w.tag() == tagParameter && position == positionClosure:
		return Function(function), true
	}
	return NoFunction, false
}

// Captured returns what a value of KindCapture is in one closure of its function.
func (g *Graph) Captured(closure, capture Value) Value {
	if g.kindOfValue(closure) != nodeClosure || g.kindOfValue(capture) != nodeSlot {
		return Value{}
	}
	r := g.resolver()
	return r.member(closure.word, g.operand(capture.word, 0))
}

// Captures returns all that a closure captures. A variable that closures share and change is an object without members.
func (g *Graph) Captures(closure Value) (captures []Value) {
	if g.kindOfValue(closure) != nodeClosure {
		return nil
	}
	for members := tail(g.operands(closure.word), 1); len(members) >= 2; members = members[2:] {
		if members[0].tag() == tagRaw {
			captures = append(captures, g.value(members[1]))
		}
	}
	return captures
}

// Closures returns the places that make a closure of a function, as values.
func (g *Graph) Closures(f Function) (closures []Value) {
	function, bare := tagFunction.with(int(f)), false
	g.occurrences(function, func(node word, index int) {
		if g.kindOf(node) == nodeClosure && index == 0 {
			closures = append(closures, Value{word: node})
		} else {
			bare = true
		}
	})
	if bare {
		closures = append(closures, Value{word: function})
	}
	return closures
}

// ValueOf returns a function as a value that stands for all its closures.
func (g *Graph) ValueOf(f Function) Value {
	if f < 0 {
		return Value{}
	}
	return Value{word: tagFunction.with(int(f))}
}

// Makers returns the functions that make a closure of a function, or that name it as a value if it captures nothing.
func (g *Graph) Makers(f Function) (makers []Function) {
	for _, position := range g.postings(g.ValueOf(f).word) {
		if maker := g.functionAround(int(position)); maker != NoFunction {
			makers = append(makers, maker)
		}
	}
	return slices.Compact(makers)
}
