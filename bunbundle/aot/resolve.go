package aot

import (
	"cmp"
	"slices"
)

// resolver answers one question. Variables and closures can refer to each other in circles, so it takes only so many steps.
type resolver struct {
	*Graph
	steps int
}

const mostSteps = 4096

func (g *Graph) resolver() *resolver { return &resolver{Graph: g} }

// spent counts a step, and reports whether there have been too many.
func (r *resolver) spent() bool {
	r.steps++
	return r.steps > mostSteps
}

// direct sees through module variables.
func (r *resolver) direct(w word) word {
	for w.tag() == tagVariable && at(r.variables, w.number()) != unknown {
		if r.spent() {
			return unknown
		}
		w = r.variables[w.number()]
	}
	return w
}

// resolve sees through everything that can be only one value.
func (r *resolver) resolve(w word) Value {
	w = r.direct(w)
	switch r.kindOf(w) {
	case nodeBoxInteger:
		if number := r.direct(r.operand(w, 0)); number.tag() == tagRaw {
			return Value{word: tagInteger.with(number.signed())}
		}
	case nodeJoin, nodeVariable, nodeSlot:
		if branches := r.branches(Value{word: w}); len(branches) == 1 && branches[0] != (Value{}) {
			return branches[0]
		}
	}
	if w.tag() == tagKey || w.tag() == tagHeader || w.tag() > tagBuiltin {
		return Value{}
	}
	return Value{word: w}
}

// branches flattens joins, variables and captures into distinct values.
func (r *resolver) branches(v Value) []Value {
	var found []Value
	var opened []word
	pending := []word{v.word}
	if v.key != unknown {
		pending = r.stored(v.word, v.key)
		slices.Reverse(pending)
	}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		w := r.direct(next)
		pending = pending[:len(pending)-1]
		if r.spent() {
			return append(found, Value{})
		}
		// A variable that is never set is only there to be tested, and another branch supplies the value.
		if slices.Contains(opened, w) || w == undefined && next != w && len(pending)+len(found) > 0 {
			continue
		}
		alternatives := r.alternatives(w)
		if len(alternatives) > 0 {
			opened, pending = append(opened, w), append(pending, alternatives...)
			slices.Reverse(pending[len(pending)-len(alternatives):])
			continue
		}
		leaf := Value{word: w}
		if r.kindOf(w) != nodeSlot {
			leaf = r.resolve(w)
		}
		if !slices.ContainsFunc(found, func(other Value) bool { return r.alike(leaf.word, other.word) }) {
			found = append(found, leaf)
		}
	}
	return found
}

// alternatives returns the values that a node stands for, or nothing if it stands for itself.
func (r *resolver) alternatives(w word) []word {
	switch r.kindOf(w) {
	case nodeJoin:
		return orUnknown(r.operands(w))
	case nodeVariable:
		return orUnknown(tail(r.operands(w), 1))
	case nodeSlot:
	default:
		return nil
	}
	offset, base := r.operand(w, 0), r.resolve(r.operand(w, 1))
	function, position := base.word.parameter()
	switch {
	case base.word.tag() == tagParameter && position == positionClosure:
		var captured []word
		for _, closure := range r.closuresOf(function) {
			captured = append(captured, orUnknown(r.stored(closure, offset))...)
		}
		return captured
	case r.kindOfValue(base) == nodeObject && r.fieldKey(base.word, offset) == unknown:
		return r.stored(base.word, offset)
	}
	return nil
}

func orUnknown(words []word) []word {
	if len(words) == 0 {
		return []word{unknown}
	}
	return words
}

// closuresOf returns the nodes that make a closure of a function.
func (r *resolver) closuresOf(function int) (closures []word) {
	for _, position := range r.postings(tagFunction.with(function)) {
		closure := tagNode.with(int(position) - 1)
		if r.kindOf(closure) == nodeClosure && !r.spent() {
			closures = append(closures, closure)
		}
	}
	return closures
}

// fieldKey returns the name that an object has at an offset.
func (g *Graph) fieldKey(object, offset word) word {
	shape := g.operand(object, 0).number()
	for _, f := range between(g.fields, at(g.firstFields, shape), at(g.firstFields, shape+1)) {
		if int(f.offset) == offset.number() {
			return f.key
		}
	}
	return unknown
}

// read returns the receiver and key of a property read, which code that knows the layout does by offset.
func (r *resolver) read(w word) (receiver Value, key word) {
	kind := r.kindOf(w)
	if kind != nodeRead && kind != nodeSlot {
		return Value{}, unknown
	}
	receiver, key = r.resolve(r.operand(w, 1)), r.operand(w, 0)
	if kind == nodeSlot {
		key = r.fieldKey(r.example(receiver, deepestExample), key)
	}
	if key == unknown {
		return Value{}, unknown
	}
	return receiver, key
}

const deepestExample = 3

// example finds an object that a value can be. Code reads by offset alone only
// where the compiler has proved the layout, so any one of them tells the names.
func (r *resolver) example(v Value, depth int) word {
	const mostTried = 4
	if r.kindOfValue(v) == nodeObject {
		return v.word
	}
	if depth == 0 || r.spent() {
		return unknown
	}
	var candidates []word
	function, position, isParameter := r.Parameter(v)
	switch callee := r.operand(v.word, 0); {
	case isParameter:
		calls := r.postings(tagCallee.with(int(function)))
		for _, call := range calls[:min(len(calls), mostTried)] {
			candidates = append(candidates, r.operand(tagNode.with(int(call)-1), firstArgument+position))
		}
	case r.kindOfValue(v) == nodeCall && callee.tag() == tagCallee:
		r.eachNode(Function(callee.number()), func(node word, kind nodeKind) {
			if kind == nodeReturn {
				candidates = append(candidates, r.operand(node, 0))
			}
		})
	case v.key == unknown:
		candidates = r.alternatives(v.word)
	}
	for _, candidate := range candidates[:min(len(candidates), mostTried)] {
		if object := r.example(r.resolve(candidate), depth-1); object != unknown {
			return object
		}
	}
	return unknown
}

func (r *resolver) kindOfSlot(w word) Kind {
	_, key := r.read(w)
	switch {
	case key != unknown:
		return KindRead
	case len(r.alternatives(w)) == 0:
		return KindUnknown
	case r.direct(r.operand(w, 1)).tag() == tagParameter:
		return KindCapture
	}
	return KindJoin
}

// laterStore is a nodeStore whose receiver is an object that is made elsewhere.
type laterStore struct{ object, store word }

func compareLaterStores(a, b laterStore) int { return cmp.Compare(a.object, b.object) }

// findLaterStores looks up the receiver of each store that goes through a variable or a capture.
func (g *Graph) findLaterStores(positions []uint32) {
	var found []laterStore
	for _, position := range positions {
		store := tagNode.with(int(position))
		for _, receiver := range g.Branches(Value{word: g.operand(store, storeReceiver)}) {
			if kind := g.kindOfValue(receiver); kind == nodeObject || kind == nodeClosure {
				found = append(found, laterStore{receiver.word, store})
			}
		}
	}
	slices.SortStableFunc(found, compareLaterStores)
	g.laterStores = found
}

// storeReceiver is the operand of a nodeStore that is its receiver.
const storeReceiver = 2

func (g *Graph) laterStoresOf(object word) []laterStore {
	first, _ := slices.BinarySearchFunc(g.laterStores, laterStore{object: object}, compareLaterStores)
	end := first
	for end < len(g.laterStores) && g.laterStores[end].object == object {
		end++
	}
	return g.laterStores[first:end]
}
