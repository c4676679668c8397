package jsnav

import (
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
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
func (n Node) Location() finders.Location {
	return finders.Location{Module: strings.Clone(n.Module.Name), Offset: n.Start}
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
	return first.Kind() == jsindex.Word && first.End == n.End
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

// Property splits object.key.
func (n Node) Property() (object Node, key string, ok bool) {
	if !n.Found() || n.form == namespace {
		return Node{}, "", false
	}
	last := n.Module.Previous(n.End)
	if last.Kind() != jsindex.Word || last.Start <= n.Start || !n.Module.IsProperty(last.Start) || !n.isChain() {
		return Node{}, "", false
	}
	return n.Module.Node(n.Start, n.Module.Previous(n.Module.Previous(last.Start).Start).End), last.Text, true
}

// expressionAt returns the expression that starts at the next token.
func (m *Module) expressionAt(offset int) Node {
	start := m.Next(offset).Start
	return m.Node(start, m.ExpressionEnd(start))
}

// IsModule reports whether the node stands for a module's exports.
func (n Node) IsModule() bool { return n.form != expression }

// Members returns the members of an object literal, and false for any other node.
func (n Node) Members() ([]jsindex.Member, bool) {
	pair, ok := n.pair("{")
	if !ok {
		return nil, false
	}
	return n.Module.Members(pair), true
}
