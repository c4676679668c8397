package aot

import (
	"strconv"
	"strings"
)

// Hole stands in a template for a piece that is not constant.
const Hole = "${}"

// longestText bounds what is put together, since a few concatenations can double a text again and again.
const longestText = 4 << 20

// Text returns a constant string: a literal, a concatenation of constants, or such a member of a plain object.
func (g *Graph) Text(v Value) (string, bool) {
	if v.word.tag() == tagText && v.key == unknown {
		return g.texts.text(v.word.number()), true
	}
	r := g.resolver()
	v = r.constantMember(v)
	if v.word.tag() != tagText && g.kindOfValue(v) != nodeConcat {
		return "", false
	}
	var text strings.Builder
	if !r.eachPiece(v, func(piece Value) bool { return r.spell(&text, piece) }) {
		return "", false
	}
	return text.String(), true
}

// Template returns a string with Hole for each piece that is not constant.
func (g *Graph) Template(v Value) string {
	var text strings.Builder
	for _, piece := range g.Pieces(v) {
		if !g.resolver().spell(&text, piece) {
			text.WriteString(Hole)
		}
	}
	return text.String()
}

// Pieces returns the values that a concatenation is made of, with nested ones flattened. Any other value is its own only piece.
func (g *Graph) Pieces(v Value) (pieces []Value) {
	whole := g.resolver().eachPiece(v, func(piece Value) bool {
		pieces = append(pieces, piece)
		return true
	})
	if !whole {
		pieces = append(pieces, Value{})
	}
	return pieces
}

// eachPiece reports whether it visited them all.
func (r *resolver) eachPiece(v Value, visit func(Value) bool) bool {
	if r.kindOfValue(v) != nodeConcat {
		return visit(v)
	}
	for _, piece := range tail(r.operands(v.word), 1) {
		if r.spent() || !r.eachPiece(r.value(piece), visit) {
			return false
		}
	}
	return true
}

// spell writes a piece that is constant.
func (r *resolver) spell(text *strings.Builder, piece Value) bool {
	// Beyond this, JavaScript and Go write a number differently.
	const largestPlain = 1e15
	member := r.constantMember(piece)
	number, isNumber := r.Number(piece)
	switch {
	case text.Len() > longestText:
		return false
	case member.word.tag() == tagText:
		text.WriteString(r.texts.text(member.word.number()))
	case member != piece && r.kindOfValue(member) == nodeConcat:
		var inner strings.Builder
		if !r.eachPiece(member, func(piece Value) bool { return r.spell(&inner, piece) }) {
			return false
		}
		text.WriteString(inner.String())
	case isNumber && piece.word.tag() != tagRaw && number == float64(int64(number)) && max(number, -number) < largestPlain:
		text.WriteString(strconv.FormatInt(int64(number), 10))
	default:
		return false
	}
	return true
}

// Held returns what a read gives if its receiver is an object literal, and any other value as it is.
func (g *Graph) Held(v Value) Value {
	if held := g.resolver().constantMember(v); held != (Value{}) {
		return held
	}
	return v
}

// Wholes returns the templates that a concatenation ends up in, in its function. That can be itself.
func (g *Graph) Wholes(piece Value) (wholes []Value) {
	var reached collection
	reached.add(piece)
	for done := 0; done != len(reached.values); done++ { // the collection grows meanwhile
		next := reached.values[done]
		if g.operand(next.word, 0).tag() == tagTemplate {
			wholes = append(wholes, next)
			continue
		}
		g.occurrences(next.word, func(node word, _ int) {
			if g.kindOf(node) == nodeConcat {
				reached.add(Value{word: node})
			}
		})
	}
	return wholes
}

// TemplatesIn returns those of Templates that a function makes.
func (g *Graph) TemplatesIn(f Function) (templates []Value) {
	g.eachNode(f, func(node word, kind nodeKind) {
		if kind == nodeConcat && g.operand(node, 0).tag() == tagTemplate {
			templates = append(templates, Value{word: node})
		}
	})
	return templates
}

// constantMember follows the read of a member of an object literal. The fields
// of an instance are left alone: its methods can change them unseen.
func (r *resolver) constantMember(v Value) Value {
	for v.key == unknown && !r.spent() {
		receiver, key := r.read(v.word)
		if key == unknown {
			break
		}
		receiver = r.constantMember(receiver)
		if r.kindOfValue(receiver) != nodeObject || r.isInstance(receiver.word) {
			break
		}
		v = r.member(receiver.word, key)
	}
	return v
}

// isInstance relies on the class being spread in first.
func (g *Graph) isInstance(object word) bool {
	return g.operand(object, 0) != tagRaw.with(0) && g.operand(object, 1) == unknown && g.operand(object, 2).tag() == tagConstant
}
