package jsnav

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/internal/js/jsindex"
)

// maxConstant bounds the bytes of a computed string, which doubling could blow up.
const maxConstant = 1 << 22

// Member returns the expression of one member of an object or a module. For a
// getter that only returns an expression, it is that expression.
func (n Node) Member(key string) Node {
	budget := stepBudget
	return n.member(key, &budget)
}

func (n Node) member(key string, budget *int) Node {
	n = n.resolve(budget)
	if n.form != expression {
		d, _ := n.export(key, budget)
		return d.held(budget)
	}
	return n.ownMember(key, budget)
}

func (n Node) ownMember(key string, budget *int) Node {
	pair, ok := n.pair("{")
	*budget--
	if !ok || *budget < 0 {
		return Node{}
	}
	for _, member := range slices.Backward(n.Module.Members(pair)) {
		value := n.Module.At(member.Value)
		switch {
		case member.Kind == jsindex.Spread:
			if inherited := value.member(key, budget); inherited.Found() {
				return inherited
			}
		case member.Key != key || member.Kind == jsindex.Setter:
		case member.Kind == jsindex.Getter:
			if getter, ok := value.asFunction(); ok {
				return getter.Result()
			}
		default:
			return value
		}
	}
	return Node{}
}

// Text returns a copy of the node's value, if that is a constant string: a
// literal, a name for one, or a template or a sum of them.
func (n Node) Text() (string, bool) {
	budget := stepBudget
	return n.text(&budget)
}

func (n Node) text(budget *int) (string, bool) {
	n = n.resolve(budget)
	if !n.Found() || n.form != expression || *budget < 0 {
		return "", false
	}
	m, first := n.Module, n.first()
	if first.End < n.End {
		return n.sum(budget)
	}
	literal := jsindex.Literal{Start: int32(first.Start), End: int32(first.End), Kind: first.Kind()}
	if first.Kind() == jsindex.String {
		return string(m.Value(literal)), true
	} else if first.Kind() != jsindex.Template {
		return "", false
	}
	texts, slots := m.TemplateParts(literal)
	value := slices.Clone(jsindex.Unescape(m.Text(texts[0])))
	for i, slot := range slots {
		part, ok := m.expressionAt(slot.Start).text(budget)
		value = append(append(value, part...), jsindex.Unescape(m.Text(texts[i+1]))...)
		if !ok || len(value) > maxConstant {
			return "", false
		}
	}
	return string(value), true
}

func (n Node) sum(budget *int) (string, bool) {
	terms := n.terms()
	var value []byte
	for _, term := range terms {
		part, ok := term.text(budget)
		value = append(value, part...)
		if !ok || len(value) > maxConstant {
			return "", false
		}
	}
	return string(value), terms != nil
}

// Number returns the node's value, if that is a numeric literal or a name for one.
func (n Node) Number() (float64, bool) { return ParseNumber(n.Resolve().Code()) }

// ParseNumber reads a numeric literal.
func ParseNumber(literal string) (float64, bool) {
	if digits := strings.TrimLeft(literal, "-."); digits == "" || digits[0]-'0' > 9 {
		return 0, false
	}
	if whole, err := strconv.ParseInt(literal, 0, 64); err == nil {
		return float64(whole), true
	}
	value, err := strconv.ParseFloat(literal, 64)
	return value, err == nil
}

// Elements returns the expressions in an array or a Set, with spreads expanded.
// It reports false, with the rest, if a spread cannot be followed.
func (n Node) Elements() ([]Node, bool) {
	budget := stepBudget
	return n.elements(&budget)
}

func (n Node) elements(budget *int) ([]Node, bool) {
	n = n.resolve(budget)
	if *budget < 0 {
		return nil, false
	}
	if first := n.first(); first.Text == "new" {
		made := n.Module.Node(n.Module.Next(first.End).Start, n.End)
		if call, ok := made.Call(); ok && call.Callee.Code() == "Set" {
			if len(call.Arguments) == 0 {
				return nil, true
			}
			return call.Arguments[0].elements(budget)
		}
		return nil, made.Code() == "Set"
	}
	pair, complete := n.pair("[")
	if !complete {
		return nil, false
	}
	var elements []Node
	for _, element := range n.Module.split(pair) {
		if dots := element.first(); dots.Text == "..." {
			inner, ok := n.Module.Node(n.Module.Next(dots.End).Start, element.End).elements(budget)
			elements, complete = append(elements, inner...), complete && ok
		} else {
			elements = append(elements, element)
		}
	}
	return elements, complete
}

// Texts returns the strings in an array or a Set. It reports false, with the
// rest, if an element is not a constant string.
func (n Node) Texts() ([]string, bool) {
	elements, complete := n.Elements()
	texts := make([]string, 0, len(elements))
	for _, element := range elements {
		if text, ok := element.Text(); ok {
			texts = append(texts, text)
		} else {
			complete = false
		}
	}
	return texts, complete
}
