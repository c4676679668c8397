package jsnav

import (
	"slices"

	"ccassay/internal/js/jsindex"
)

// Around widens the node to the brackets that hold it.
func (n Node) Around() Node {
	if n.Found() {
		if pair, ok := n.Module.Enclosing(n.Start); ok {
			return n.Module.At(pair.Range())
		}
	}
	return n
}

// IsValueOf reports whether the node follows "key:".
func (n Node) IsValueOf(key string) bool {
	colon := n.Module.Previous(n.Start)
	return colon.Text == ":" && n.Module.Previous(colon.Start).Text == key
}

// AssignedTo returns the definition of the name that the node is assigned to.
func (n Node) AssignedTo() (Definition, bool) {
	m := n.Module
	if sign := m.Previous(n.Start); sign.Text == "=" {
		return m.At(m.Previous(sign.Start).Range).Definition()
	}
	return Definition{}, false
}

// SameVariable reports whether two nodes name one declaration.
func (n Node) SameVariable(other Node) bool {
	first, ok := n.Definition()
	second, _ := other.Definition()
	return ok && first.Name == second.Name
}

// Strings returns the string literals in the node, and the templates without a slot, in order.
func (n Node) Strings() []Node {
	if !n.Found() {
		return nil
	}
	var literals []Node
	for _, literal := range n.Module.LiteralsIn(n.Range) {
		node := n.Module.At(literal.Range())
		if literal.Kind == jsindex.String || literal.Kind == jsindex.Template && node.Find("${") == nil {
			literals = append(literals, node)
		}
	}
	return literals
}

// HasString reports whether one of the node's Strings is text.
func (n Node) HasString(text string) bool {
	return slices.ContainsFunc(n.Strings(), func(literal Node) bool { return literal.TextOrEmpty() == text })
}

// TextOrEmpty returns the node's constant string, or nothing.
func (n Node) TextOrEmpty() string {
	text, _ := n.Text()
	return text
}

// Calls returns the calls in the node, in the order of their parentheses.
func (n Node) Calls() []Call {
	var calls []Call
	for _, open := range n.Find("(") {
		if pair, ok := n.Module.Pair(open.Start); ok {
			if call, ok := n.Module.CallOf(pair); ok {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// FunctionsAround returns the functions that hold the nodes, each once.
func FunctionsAround(nodes []Node) []Function {
	var functions []Function
	seen := map[Function]bool{}
	for _, node := range nodes {
		if f, ok := node.Enclosing(); ok && !seen[f] {
			seen[f], functions = true, append(functions, f)
		}
	}
	return functions
}
