package aot

import "math"

// Value is something that the program makes or handles. Two that are equal are the same thing, as far as
// the graph can tell. The zero Value is Unknown. A module variable that holds one value is that value.
type Value struct {
	word word
	// key is set for the member of object word that has more than one value.
	key word
}

// Kind says what a Value is, and so which method of the graph tells more.
type Kind uint8

// The kinds of Value.
const (
	KindUnknown Kind = iota
	KindUndefined
	KindNull
	KindBoolean
	KindNumber
	KindText
	// KindTemplate is a concatenation with pieces that are not constant.
	KindTemplate
	KindRegexp
	KindObject
	KindArray
	KindClosure
	// KindCall is the result of a call, also after an await.
	KindCall
	KindRead
	KindParameter
	// KindCapture is a variable of an outer function, where the closure is made in several places with different values.
	KindCapture
	// KindJoin is one of several values: branches that meet, or a variable or member that is set more than once.
	KindJoin
	// KindEnvironment is process.env, and KindBuiltin another object of the runtime. Those have no names.
	KindEnvironment
	KindBuiltin
	// KindOperation is the result of a built-in function that the compiler calls without its name, such as join or Object.freeze.
	KindOperation
	// KindIndex is holder[key], with a key that is no plain name.
	KindIndex
)

func (k Kind) String() string {
	return at([]string{
		"unknown", "undefined", "null", "boolean", "number", "text", "template", "regexp", "object", "array", "closure",
		"call", "read", "parameter", "capture", "join", "environment", "builtin", "operation", "index",
	}, int(k))
}

// Kind returns the kind of a value.
func (g *Graph) Kind(v Value) Kind {
	if _, isNumber := g.Number(v); isNumber {
		return KindNumber
	}
	switch w := v.word; {
	case v.key != unknown:
		return KindJoin
	case w.isNode():
		return g.kindOfNode(v)
	case w.tag() == tagRaw:
		return [...]Kind{boxedNull: KindNull, boxedFalse: KindBoolean, boxedTrue: KindBoolean, boxedUndefined: KindUndefined}[w.number()]
	case w.tag() == tagText:
		return KindText
	case w.tag() == tagFunction:
		return KindClosure
	case w.tag() == tagParameter && w.number()&positionClosure == positionClosure:
		return KindClosure
	case w.tag() == tagParameter:
		return KindParameter
	case w.tag() == tagBuiltin && v == g.Environment():
		return KindEnvironment
	case w.tag() == tagBuiltin:
		return KindBuiltin
	}
	return KindUnknown
}

func (g *Graph) kindOfNode(v Value) Kind {
	switch kind := g.kindOf(v.word); kind {
	case nodeConcat:
		if _, constant := g.Text(v); constant {
			return KindText
		}
		return KindTemplate
	case nodeSlot:
		return g.resolver().kindOfSlot(v.word)
	default:
		return [1 << kindBits]Kind{
			nodeRead: KindRead, nodeCall: KindCall, nodeNew: KindCall, nodeRegexp: KindRegexp, nodeClosure: KindClosure,
			nodeObject: KindObject, nodeArray: KindArray, nodeOperation: KindOperation, nodeJoin: KindJoin, nodeVariable: KindJoin, nodeIndex: KindIndex,
		}[kind]
	}
}

// Number returns a constant number. Between functions whose types the compiler knows, a small
// integer travels as it is: then 2, 6, 7 and 10 are taken for null, false, true and undefined.
func (g *Graph) Number(v Value) (float64, bool) {
	w := v.word
	switch {
	case v.key != unknown:
		return 0, false
	case w.tag() == tagInteger:
		return float64(w.signed()), true
	case w.tag() == tagRaw:
		value := boxed(w.signed())
		return float64(w.signed()), value != boxedNull && value != boxedFalse && value != boxedTrue && value != boxedUndefined
	}
	kind := g.kindOf(w)
	if kind == nodeBoxDouble || kind == nodeBoxInteger {
		w = g.resolver().resolve(g.operand(w, 0)).word
	}
	bits := boxed(0)
	if g.kindOf(w) == nodeBits {
		bits = boxed(joinBits(g.operands(w)))
	}
	switch {
	case kind == nodeBoxDouble:
		return math.Float64frombits(uint64(bits)), bits != 0 || w == tagRaw.with(0)
	case kind == nodeBoxInteger || kind == nodeBits && !bits.isNumber():
		return float64(int32(bits)), bits != 0 && (bits>>32 == 0 || bits >= boxedInt32)
	}
	return bits.number(), bits.isNumber()
}

// Boolean returns a constant true or false.
func (g *Graph) Boolean(v Value) (value, ok bool) {
	return v.word == tagRaw.with(int(boxedTrue)), g.Kind(v) == KindBoolean
}

// Regexp returns the source and the flags of a regular expression literal.
func (g *Graph) Regexp(v Value) (source, flags string, ok bool) {
	if g.kindOfValue(v) != nodeRegexp {
		return "", "", false
	}
	for bit, flag := range "dgimsuvy" {
		if g.operand(v.word, 1).number()>>bit&1 != 0 {
			flags += string(flag)
		}
	}
	return g.texts.text(g.operand(v.word, 0).number()), flags, true
}

func (g *Graph) kindOfValue(v Value) nodeKind {
	if v.key != unknown {
		return nodeNone
	}
	return g.kindOf(v.word)
}

// Read returns the receiver and the key of a property read.
func (g *Graph) Read(v Value) (receiver Value, key string, ok bool) {
	if v.key != unknown {
		return Value{}, "", false
	}
	receiver, name := g.resolver().read(v.word)
	return receiver, g.texts.text(name.number()), name != unknown
}

// Index returns the holder and the key of holder[key].
func (g *Graph) Index(v Value) (holder, key Value, ok bool) {
	if g.kindOfValue(v) != nodeIndex {
		return Value{}, Value{}, false
	}
	return g.value(g.operand(v.word, 0)), g.value(g.operand(v.word, 1)), true
}

// This is the position of the parameter this.
const This = -1

// Parameter returns whose parameter a value is. Its position indexes the Arguments of a
// call, but need not be the source's: the compiler can add what a function captures.
func (g *Graph) Parameter(v Value) (f Function, position int, ok bool) {
	function, position := v.word.parameter()
	if v.word.tag() != tagParameter || position == positionClosure {
		return NoFunction, 0, false
	}
	switch {
	case position == positionThis:
		position = This
	case g.takesThisFirst(Function(function)):
		position--
	}
	return Function(function), position, true
}

// Branches returns the values that a join or a capture can be, with nested ones flattened. Any other value is its own only branch.
func (g *Graph) Branches(v Value) []Value { return g.resolver().branches(v) }

// Operands returns what is in the argument registers of an operation. Some can be left over from earlier code.
func (g *Graph) Operands(v Value) []Value {
	if g.kindOfValue(v) != nodeOperation {
		return nil
	}
	return g.values(tail(g.operands(v.word), 1))
}

// Environment returns process.env, or an unknown value if no name in capitals is read from it.
func (g *Graph) Environment() Value { return Value{word: at(g.facts, factEnvironment)} }

// Place is where something happens: a function, and an offset in its code.
type Place struct {
	Function Function
	Offset   int
}

// Place returns where a value is made. Texts, numbers and constant data are made nowhere, and have NoFunction.
func (g *Graph) Place(v Value) Place {
	if function, _ := v.word.parameter(); v.word.tag() == tagParameter {
		return Place{Function: Function(function)}
	}
	if g.kindOf(v.word) == nodeNone {
		return Place{Function: NoFunction}
	}
	return Place{g.functionAround(v.word.number()), g.nodes[v.word.number()].offset()}
}

func (g *Graph) value(w word) Value { return g.resolver().resolve(w) }

func (g *Graph) values(words []word) []Value {
	values := make([]Value, len(words))
	for i, w := range words {
		values[i] = g.value(w)
	}
	return values
}

func tail(words []word, skipped int) []word { return words[min(skipped, len(words)):] }
