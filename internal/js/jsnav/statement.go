package jsnav

import (
	"bytes"

	"ccassay/internal/js/jsindex"
)

// startsStatement reports whether a function or class at offset is a declaration.
func (m *Module) startsStatement(offset int) bool {
	before := m.Previous(offset)
	switch before.Text {
	case "", ";", "{", "}", "export", "default":
		return true
	}
	return before.Kind() != jsindex.Operator && before.Kind() != jsindex.Open && bytes.IndexByte(m.Source[before.End:offset], '\n') >= 0
}

// statementEnd returns the end of the statement that starts at the next token.
func (m *Module) statementEnd(offset, depth int) int {
	token := m.Step(offset)
	if depth > maxDepth {
		return token.End
	}
	switch token.Text {
	case "{":
		return token.End
	case "if", "for", "while", "switch", "with", "catch":
		head := m.Step(token.End)
		if head.Text == "await" {
			head = m.Step(head.End)
		}
		end := head.End
		if head.Text == "(" {
			end = m.statementEnd(end, depth+1)
		}
		return m.clausesEnd(token.Text, end, depth)
	case "try", "do", "else", "finally":
		return m.clausesEnd(token.Text, m.statementEnd(token.End, depth+1), depth)
	}
	for end := offset; ; end = token.End {
		end = m.ExpressionEnd(end)
		token = m.Next(end)
		if token.Text == ";" {
			return token.End
		} else if token.Text != "," {
			return end
		}
	}
}

// clausesEnd takes in the clause that continues a statement, such as the else of an if.
func (m *Module) clausesEnd(keyword string, end, depth int) int {
	switch keyword + " " + m.Next(end).Text {
	case "if else", "try catch", "try finally", "catch finally", "do while":
		return m.statementEnd(end, depth+1)
	}
	return end
}

// Statement returns the statement that follows the node.
func (n Node) Statement() Node {
	if !n.Found() {
		return Node{}
	}
	return n.Module.Node(n.Module.Next(n.End).Start, n.Module.statementEnd(n.End, 0))
}
