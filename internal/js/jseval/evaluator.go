// Package jseval works out what a small piece of JavaScript would give, as far
// as the source alone decides it. It reads syntax trees and has no effects:
// whatever depends on the machine, the network or changing state is unknown.
package jseval

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsnav"
)

// The limits of one question. Past them the answer is unknown.
const (
	maxSteps     = 200_000
	maxCallDepth = 8
	maxCode      = 128 << 10 // bytes parsed at once, which also bounds how deep they nest
	maxText      = 1 << 16
)

// InputKind says where a value from outside the program comes from.
type InputKind uint8

// The kinds of input.
const (
	Variable    InputKind = iota // an environment variable; unset unless given
	Gate                         // a remote setting; at its default unless given
	Interactive                  // whether a person is at the terminal; unknown unless given
)

// Input is a value from outside the program.
type Input struct {
	Kind InputKind
	Name string
}

// Reading is an input that code read, and the value that it has unless given.
type Reading struct {
	Input
	Default Value
}

// Conventions says how a program takes values from outside, other than from process.env. Any of them can be empty.
type Conventions struct {
	// GatePrefix starts the first argument of a call that reads a remote setting, whose second is the default.
	GatePrefix string
	// Interactive and NotInteractive are the members that say whether a person is at the terminal.
	Interactive, NotInteractive string
}

// Evaluator answers questions about one program. It is not safe for concurrent use.
type Evaluator struct {
	Conventions
	// Given overrides inputs.
	Given map[Input]Value
	// OmitArguments makes the parameters of the functions around an expression undefined, not unknown.
	OmitArguments bool
	// Members gives the value of each member of that name whose holder is unknown.
	Members map[string]Value
	// AtStart takes a member that is set with ??= to have been unset, as a memoised answer is when the program starts.
	AtStart bool
	// Read lists the inputs that the last question read, in order.
	Read []Reading
	// Compared lists the strings that the last question compared with or searched among.
	Compared []string

	trees        map[jsnav.Node]js.IExpr
	refilled     map[jsnav.Node]bool
	assumed      map[jsnav.Node]Value
	memoised     map[string]Value
	steps, depth int
	// doubts counts the enclosing branches that may or may not run.
	doubts int
}

// New returns an evaluator with every input at its default.
func New(conventions Conventions) *Evaluator {
	return &Evaluator{Conventions: conventions, trees: map[jsnav.Node]js.IExpr{}, refilled: map[jsnav.Node]bool{}}
}

// Evaluate returns an expression's value.
func (e *Evaluator) Evaluate(expression jsnav.Node) Value {
	return e.answer(func() Value { return e.node(expression) })
}

// Call returns what a function returns. Arguments that are left out are undefined.
func (e *Evaluator) Call(callee jsnav.Node, arguments ...Value) Value {
	return e.answer(func() Value { return e.call(e.node(callee).forced(), arguments) })
}

func (e *Evaluator) answer(question func() Value) Value {
	e.Read, e.Compared, e.steps = nil, nil, 0
	e.memoised = map[string]Value{}
	value := question().forced()
	if e.steps <= maxSteps {
		return value
	}
	return Value{}
}

// compared notes a value that took part in a comparison.
func (e *Evaluator) compared(v Value) Value {
	if v.kind == text {
		e.Compared = append(e.Compared, v.text)
	}
	return v
}

func (e *Evaluator) spent() bool {
	e.steps++
	return e.steps > maxSteps
}

func (e *Evaluator) input(in Input, byDefault Value) Value {
	if !slices.ContainsFunc(e.Read, func(r Reading) bool { return r.Input == in }) {
		e.Read = append(e.Read, Reading{in, byDefault})
	}
	if value, ok := e.Given[in]; ok {
		return value
	}
	return byDefault
}

func (e *Evaluator) node(n jsnav.Node) Value {
	if !n.Found() || e.depth >= maxCallDepth*2 {
		return Value{}
	}
	if n.IsModule() {
		return Value{kind: shared, compound: &compound{node: n}}
	}
	tree, ok := e.trees[n]
	if !ok {
		tree = parseExpression(n)
		e.trees[n] = tree
	}
	e.depth++
	defer func() { e.depth-- }()
	return (&frame{Evaluator: e, at: n}).lazy(tree)
}

// parseExpression returns nil for code that is too long or is no expression.
func parseExpression(n jsnav.Node) js.IExpr {
	if n.End-n.Start > maxCode {
		return nil
	}
	code := slices.Concat([]byte("("), n.Bytes(), []byte(")"))
	// The parser does not know using declarations, which bind names as const does.
	for _, word := range n.Words("using") {
		if next := n.Module.Next(word.End); n.Module.At(next.Range).IsName() {
			at := word.Start - n.Start + len("(")
			copy(code[at:], "const")
			if bytes.HasSuffix(code[:at], []byte("await ")) {
				copy(code[at-len("await "):], "     ")
			}
		}
	}
	tree, err := js.Parse(parse.NewInputBytes(code), js.Options{})
	if err != nil || len(tree.List) != 1 {
		return nil
	}
	if statement, ok := tree.List[0].(*js.ExprStmt); ok {
		return statement.Value
	}
	return nil
}

// free returns the value of a name that the parsed code does not declare.
func (e *Evaluator) free(name string, at jsnav.Node) Value {
	d, ok := at.Module.LookUp(name, at.Start)
	switch {
	case !ok && name == "undefined":
		return Value{kind: undefined}
	case !ok || name == "require":
		return Value{kind: builtin, text: strings.Clone(name)}
	case e.assumed[d.Name].kind != unknown:
		return e.assumed[d.Name]
	case d.Kind == jsnav.Imported:
		return Value{kind: builtin, text: "import." + d.Key}
	case d.Kind == jsnav.Parameter && e.OmitArguments:
		return Value{kind: undefined}
	case !d.TopLevel:
		return e.node(d.Held())
	}
	value := e.constant(d.Held())
	if value.kind == list && len(value.elements) == 0 && e.isRefilled(d) {
		return Value{kind: truthy}
	}
	return value
}

// constant returns a top-level value, unless it is of a kind that programs keep changing state in.
func (e *Evaluator) constant(n jsnav.Node) Value {
	n = n.Resolve()
	if n.IsModule() || bytes.HasPrefix(n.Bytes(), []byte("{")) && bytes.HasSuffix(n.Bytes(), []byte("}")) {
		return Value{kind: shared, compound: &compound{node: n}}
	}
	value := e.node(n)
	if bytes.HasPrefix(n.Bytes(), []byte("require(")) {
		value = value.forced()
	}
	switch value.kind {
	case text, number, list, function, builtin:
		return value
	}
	return Value{}
}

// isRefilled reports whether a collection is used for anything but being searched.
func (e *Evaluator) isRefilled(d jsnav.Definition) bool {
	refilled, ok := e.refilled[d.Name]
	if !ok {
		m := d.Name.Module
		refilled = slices.ContainsFunc(d.Uses(), func(use jsnav.Node) bool {
			next := m.Next(use.End)
			method := m.Next(next.End).Text
			searched := next.Text == "." && (method == "has" || method == "includes")
			return !searched && use != d.Name && m.Next(next.End).Start != d.Value.Start
		})
		e.refilled[d.Name] = refilled
	}
	return refilled
}
