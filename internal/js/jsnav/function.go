package jsnav

import "ccassay/internal/js/jsindex"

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

// Results returns every expression that the function itself can return.
func (f Function) Results() []Node {
	if !f.Found() {
		return nil
	}
	if f.Body().first().Text != "{" {
		return []Node{f.Body()}
	}
	var results []Node
	for _, keyword := range f.Body().Words("return") {
		result := f.Module.expressionAt(keyword.End)
		// In return a, b it is the last that counts.
		for comma := f.Module.Next(result.End); result.Found() && comma.Text == ","; comma = f.Module.Next(result.End) {
			result = f.Module.expressionAt(comma.End)
		}
		if owner, _ := keyword.Enclosing(); owner == f && result.Found() {
			results = append(results, result)
		}
	}
	return results
}

func (n Node) asFunction() (Function, bool) {
	f, ok := n.Enclosing()
	return f, ok && f.Range == n.Range
}

// Function returns the function that the node is or names.
func (n Node) Function() (Function, bool) { return n.Resolve().asFunction() }

// Definition returns the definition of the name that the function is declared under or assigned to.
func (f Function) Definition() (Definition, bool) {
	name, ok := f.Module.Index.Name(f.Shape)
	if !ok || f.Shape.Kind == jsindex.Method {
		return Definition{}, false
	}
	d, ok := f.Module.At(name.Range).Definition()
	return d, ok && d.Value.Range == f.Range
}
