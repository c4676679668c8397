package jsnav

import "ccassay/internal/js/jsindex"

// Call is a call, or the part of a new expression after the keyword.
type Call struct {
	Node
	Callee    Node
	Arguments []Node
}

// Argument returns argument i, or the zero Node.
func (c Call) Argument(i int) Node {
	if i < len(c.Arguments) {
		return c.Arguments[i]
	}
	return Node{}
}

// Call takes the node apart, if it is a call.
func (n Node) Call() (Call, bool) {
	if !n.Found() || n.Module.Source[n.End-1] != ')' || !n.isChain() {
		return Call{}, false
	}
	pair, _ := n.Module.Pair(n.End - 1)
	return n.Module.CallOf(pair)
}

// CallOf returns the call whose arguments are in pair.
func (m *Module) CallOf(pair jsindex.Bracket) (Call, bool) {
	if m.Source[pair.Open] != '(' || m.Next(int(pair.Close)+1).Text == "{" {
		return Call{}, false
	}
	start := m.ChainStart(int(pair.Close) + 1)
	if start >= int(pair.Open) {
		return Call{}, false
	}
	last := m.Previous(int(pair.Open))
	if last.Text == "?." {
		last = m.Previous(last.Start)
	}
	return Call{Node: m.Node(start, int(pair.Close)+1), Callee: m.Node(start, last.End), Arguments: m.split(pair)}, true
}

// CallAround returns the call that has the node directly between its parentheses.
func (n Node) CallAround() (Call, bool) {
	if n.Found() {
		if pair, ok := n.Module.Enclosing(n.Start); ok {
			return n.Module.CallOf(pair)
		}
	}
	return Call{}, false
}

// Called returns the call whose callee ends with the node.
func (n Node) Called() (Call, bool) {
	if n.Found() {
		if next := n.afterOptionalDot(); next.Text == "(" {
			pair, _ := n.Module.Pair(next.Start)
			return n.Module.CallOf(pair)
		}
	}
	return Call{}, false
}

// Subscript returns the key in node[key].
func (n Node) Subscript() Node {
	if next := n.afterOptionalDot(); next.Text == "[" {
		return n.Module.expressionAt(next.End)
	}
	return Node{}
}

func (n Node) afterOptionalDot() jsindex.Token {
	next := n.Module.Next(n.End)
	if next.Text == "?." {
		return n.Module.Next(next.End)
	}
	return next
}
