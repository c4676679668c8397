package jsnav

import "ccassay/internal/js/jsindex"

// Template returns the text of a string, a template or a sum of them, with
// constants filled in and a SlotMark for the rest. It is empty for any other value.
func (n Node) Template() string {
	const deepest = 4
	text, ok := n.appendTemplate(nil, deepest)
	if !ok {
		return ""
	}
	return string(text)
}

func (n Node) appendTemplate(text []byte, depth int) ([]byte, bool) {
	n = n.Resolve()
	if !n.Found() || n.IsModule() || depth == 0 || len(text) > maxConstant {
		return text, false
	}
	part := func(value Node) bool {
		longer, isText := value.appendTemplate(text, depth-1)
		if isText {
			text = longer
		} else if _, isNumber := value.Number(); isNumber {
			text = append(text, value.Resolve().Bytes()...)
		} else {
			text = append(text, jsindex.SlotMark...)
		}
		return isText
	}
	m, first := n.Module, n.first()
	literal := jsindex.Literal{Start: int32(first.Start), End: int32(first.End), Kind: first.Kind()}
	switch {
	case first.End == n.End && literal.Kind == jsindex.String:
		return m.AppendValue(text, literal), true
	case first.End == n.End && literal.Kind == jsindex.Template:
		texts, slots := m.TemplateParts(literal)
		for i, between := range texts {
			text = append(text, jsindex.Unescape(m.Text(between))...)
			if i < len(slots) {
				part(m.expressionAt(slots[i].Start))
			}
		}
		return text, true
	}
	anyText := false
	for _, term := range n.terms() {
		anyText = part(term) || anyText
	}
	return text, anyText
}

// terms returns the operands of a sum, and none for another expression.
func (n Node) terms() []Node {
	var terms []Node
	term := jsindex.Range{Start: n.Start}
	for token := n.first(); token.Start < n.End; token = n.Module.Step(token.End) {
		switch {
		case token.Text == "+":
			terms = append(terms, n.Module.At(term))
			term.Start = n.Module.Next(token.End).Start
		case token.Kind() == jsindex.Operator && token.Text != "." && token.Text != "?.":
			return nil
		default:
			term.End = token.End
		}
	}
	if terms == nil {
		return nil
	}
	return append(terms, n.Module.At(term))
}
