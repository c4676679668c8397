package old

import (
	"bytes"
	"slices"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// stringLiterals finds the string literals that are exactly text. If near is
// given, each of those texts must also stand within reach bytes of the literal.
func (in *Inspection) stringLiterals(text string, reach int, near ...string) ([]jsnav.Node, error) {
	hits, err := in.code.FindIf(isNear(len(text), reach, near...), `"`+text+`"`, "'"+text+"'")
	var literals []jsnav.Node
	for _, hit := range hits {
		if literal := hit.Literal(); literal.Range == hit.Range {
			literals = append(literals, literal)
		}
	}
	return literals, err
}

// isNear keeps a hit if each of the texts stands within reach bytes of its first length bytes.
func isNear(length, reach int, texts ...string) func(source []byte, at int) bool {
	return func(source []byte, at int) bool {
		window := source[max(at-reach, 0):min(at+length+reach, len(source))]
		return !slices.ContainsFunc(texts, func(text string) bool { return !bytes.Contains(window, []byte(text)) })
	}
}

// functionsAround returns the functions that hold the anchors, each once.
func functionsAround(anchors []jsnav.Node) []jsnav.Function {
	var functions []jsnav.Function
	seen := map[jsnav.Function]bool{}
	for _, anchor := range anchors {
		if f, ok := anchor.Enclosing(); ok && !seen[f] {
			seen[f], functions = true, append(functions, f)
		}
	}
	return functions
}

// constantFor returns the definition of the name that a literal is assigned to.
func constantFor(literal jsnav.Node) (jsnav.Definition, bool) {
	m := literal.Module
	if sign := m.Previous(literal.Start); sign.Text == "=" {
		return m.At(m.Previous(sign.Start).Range).Definition()
	}
	return jsnav.Definition{}, false
}

// stringsIn returns the string literals in a piece of code, in order.
func stringsIn(code jsnav.Node) []jsnav.Node {
	var literals []jsnav.Node
	for _, literal := range code.Module.LiteralsIn(code.Range) {
		if literal.Kind == jsindex.String {
			literals = append(literals, code.Module.At(literal.Range()))
		}
	}
	return literals
}

// textOf returns a constant string, or nothing.
func textOf(code jsnav.Node) string {
	text, _ := code.Text()
	return text
}

func hasString(code jsnav.Node, text string) bool {
	return slices.ContainsFunc(stringsIn(code), func(literal jsnav.Node) bool { return textOf(literal) == text })
}

// isValueOf reports whether the code follows "key:".
func isValueOf(code jsnav.Node, key string) bool {
	colon := code.Module.Previous(code.Start)
	return colon.Text == ":" && code.Module.Previous(colon.Start).Text == key
}

// callsIn returns the calls in a piece of code whose callee is a plain name.
func callsIn(code jsnav.Node) []jsnav.Call {
	var calls []jsnav.Call
	for _, open := range code.Find("(") {
		if pair, ok := code.Module.Pair(open.Start); ok {
			if call, ok := code.Module.CallOf(pair); ok && call.Callee.IsName() {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// sameVariable reports whether two pieces of code name one declaration.
func sameVariable(a, b jsnav.Node) bool {
	first, ok := a.Definition()
	second, _ := b.Definition()
	return ok && first.Name == second.Name
}

// around widens code to the brackets that hold it.
func around(code jsnav.Node) jsnav.Node {
	if pair, ok := code.Module.Enclosing(code.Start); ok {
		return code.Module.At(pair.Range())
	}
	return code
}
