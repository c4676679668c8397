package jsnav

import (
	"strings"

	"ccassay/internal/jsindex"
	"ccassay/internal/program"
)

// Node is a piece of a module's code. Nodes are comparable, and the zero Node
// stands for "not found": every method but Location accepts it and finds nothing.
type Node struct {
	Module *Module
	jsindex.Range
	form form
}

// form marks the nodes that stand for a module's exports.
type form uint8

const (
	expression  form = iota
	namespace        // the node is a whole ES module
	getterTable      // the node is the object in which a bundler lists a module's exports as arrows
)

// Node returns the code from start up to end.
func (m *Module) Node(start, end int) Node { return m.At(jsindex.Range{Start: start, End: end}) }

// At returns the code in a range.
func (m *Module) At(r jsindex.Range) Node { return Node{Module: m, Range: r} }

// Found reports whether the node holds any code.
func (n Node) Found() bool { return n.Module != nil && !n.Empty() }

// Bytes returns the node's source.
func (n Node) Bytes() []byte {
	if !n.Found() {
		return nil
	}
	return n.Module.Text(n.Range)
}

// Code returns a copy of the node's source.
func (n Node) Code() string { return string(n.Bytes()) }

// Location returns where the node starts.
func (n Node) Location() program.Location {
	return program.Location{Module: strings.Clone(n.Module.Name), Offset: n.Start}
}

// Find returns the occurrences of text in the node.
func (n Node) Find(text string) []Node {
	var found []Node
	for _, at := range occurrences(n.Bytes(), text) {
		found = append(found, n.Module.Node(n.Start+at, n.Start+at+len(text)))
	}
	return found
}

// Literal returns the whole literal in whose text the node starts.
func (n Node) Literal() Node {
	if n.Found() {
		if literal, ok := n.Module.LiteralAt(n.Start); ok {
			return n.Module.At(literal.Range())
		}
	}
	return Node{}
}

// first returns the node's first token, or its first pair of brackets.
func (n Node) first() jsindex.Token {
	if !n.Found() || n.form == namespace {
		return jsindex.Token{}
	}
	return n.Module.Step(n.Start)
}

// IsName reports whether the node is one word.
func (n Node) IsName() bool {
	first := n.first()
	return first.Kind == jsindex.Word && first.End == n.End
}

// pair returns the node's brackets, if it is nothing but one pair of the given kind.
func (n Node) pair(open string) (jsindex.Bracket, bool) {
	if first := n.first(); first.Text == open && first.End == n.End {
		return n.Module.Pair(first.Start)
	}
	return jsindex.Bracket{}, false
}

func (m *Module) split(pair jsindex.Bracket) []Node {
	parts := m.Split(pair)
	nodes := make([]Node, len(parts))
	for i, part := range parts {
		nodes[i] = m.At(part)
	}
	return nodes
}

// isChain reports whether the node is a name followed only by members and calls.
func (n Node) isChain() bool { return n.Found() && n.Module.ChainStart(n.End) == n.Start }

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
		if next := n.Module.Next(n.End); next.Text == "(" {
			pair, _ := n.Module.Pair(next.Start)
			return n.Module.CallOf(pair)
		}
	}
	return Call{}, false
}

// Property splits object.key.
func (n Node) Property() (object Node, key string, ok bool) {
	if !n.Found() || n.form == namespace {
		return Node{}, "", false
	}
	last := n.Module.Previous(n.End)
	if last.Kind != jsindex.Word || last.Start <= n.Start || !n.Module.IsProperty(last.Start) || !n.isChain() {
		return Node{}, "", false
	}
	return n.Module.Node(n.Start, n.Module.Previous(n.Module.Previous(last.Start).Start).End), last.Text, true
}

// Function is a function and the node that is all of it.
type Function struct {
	Node
	Shape jsindex.Function
}

func (m *Module) function(f jsindex.Function) Function { return Function{m.At(f.Range()), f} }

// Enclosing returns the innermost function in which the node starts.
func (n Node) Enclosing() (Function, bool) {
	if n.Found() {
		if f, ok := n.Module.FunctionAt(n.Start); ok {
			return n.Module.function(f), true
		}
	}
	return Function{}, false
}

// Outer returns the function that holds f.
func (f Function) Outer() (Function, bool) {
	outer, ok := f.Module.Outer(f.Shape)
	return f.Module.function(outer), ok
}

// Body returns a function's block, or an arrow's expression.
func (f Function) Body() Node { return f.Module.Node(int(f.Shape.Body), f.End) }

// Result returns the expression of a function that does nothing but return it.
func (f Function) Result() Node {
	m, body := f.Module, f.Body()
	if body.first().Text != "{" {
		return body
	}
	keyword := m.Next(body.Start + 1)
	if keyword.Text != "return" {
		return Node{}
	}
	result := m.expressionAt(keyword.End)
	after := m.Next(result.End)
	if after.Text == ";" {
		after = m.Next(after.End)
	}
	if after.End != body.End {
		return Node{}
	}
	return result
}

// expressionAt returns the expression that starts at the next token.
func (m *Module) expressionAt(offset int) Node {
	start := m.Next(offset).Start
	return m.Node(start, m.ExpressionEnd(start))
}

// IsModule reports whether the node stands for a module's exports.
func (n Node) IsModule() bool { return n.form != expression }
