package jsnav

import (
	"bytes"

	"ccassay/internal/js/jsindex"
)

// blockReader collects the names of one block by stepping over its brackets.
type blockReader struct {
	*Module
	scope *scope
	// hoists is set for a function's body or a module, which own the var of every block inside them.
	hoists bool
	// initialisers holds the bodies of the arrows in var a = lazy(() => {...}).
	initialisers []jsindex.Range
	// assignments are applied last, since a var can be declared after them.
	assignments []binding
	// lastValue is the right-hand side of the latest assignment.
	lastValue jsindex.Range
	// names is reused by each import and export.
	names [][2]jsindex.Token
}

func (m *Module) readBlock(extent jsindex.Range, hoists bool) *scope {
	r := blockReader{Module: m, scope: &scope{extent: extent}, hoists: hoists}
	if extent.Start == 0 {
		const bytesPerTopLevelName = 150
		r.scope.expected = extent.End / bytesPerTopLevelName
	}
	r.statements(extent, 0)
	for _, body := range r.initialisers {
		r.initialiser(body)
	}
	for _, write := range r.assignments {
		switch b := r.scope.find(write.name, int(write.at)); {
		case b == nil:
		case write.form != getterTable:
			b.assign(write.value, write.key)
		case string(m.Text(b.value)) == "{}":
			b.value, b.form = write.value, getterTable
			r.scope.getterTables = append(r.scope.getterTables, write.value)
		}
	}
	return r.scope
}

// statements reads a block at depth 0, and the blocks inside it for their var alone.
func (r *blockReader) statements(extent jsindex.Range, depth int) {
	var previous jsindex.Token
	for token := r.Step(extent.Start); token.Start < extent.End; previous, token = token, r.Step(token.End) {
		switch {
		case token.Text == "{":
			if r.hoists && depth < maxDepth && r.isStatementBlock(token) {
				r.statements(jsindex.Range{Start: token.Start + 1, End: token.End - 1}, depth+1)
			}
		case token.Kind() != jsindex.Word || previous.Text == "." || previous.Text == "?.":
		case token.Text == "var" && r.hoists:
			token.End = r.declarations(token.End, jsindex.Range{})
		case token.Text == "for" || token.Text == "catch":
			r.head(token, depth)
		case depth == 0:
			token.End = r.statement(token)
		}
	}
}

func (r *blockReader) isStatementBlock(brace jsindex.Token) bool {
	if !bytes.Contains(r.Text(brace.Range), []byte("var")) {
		return false
	}
	f, ok := r.FunctionAt(brace.Start)
	return !ok || int(f.Body) != brace.Start
}

// statement reads what a word starts, and returns where to go on.
func (r *blockReader) statement(word jsindex.Token) int {
	switch word.Text {
	case "let", "const", "using":
		return r.declarations(word.End, jsindex.Range{})
	case "function":
		if f, ok := r.FunctionAt(word.Start); ok && int(f.Params) > word.Start {
			if name := r.Previous(int(f.Params)); name.Kind() == jsindex.Word && name.Start > word.Start && r.startsStatement(int(f.Start)) {
				r.scope.declare(binding{name: name.Text, at: int32(name.Start), kind: Declared, value: f.Range()})
			}
			return int(f.End)
		}
	case "class":
		return r.class(word)
	case "import":
		return r.imports(word.End)
	case "export":
		return r.exports(word.End)
	default:
		r.assignment(word)
	}
	return word.End
}

func (r *blockReader) class(keyword jsindex.Token) int {
	name := r.Step(keyword.End)
	body := r.classBody(name.Start)
	if body.Text != "{" {
		return body.Start
	}
	if name.Kind() == jsindex.Word && name.Text != "extends" && r.startsStatement(keyword.Start) {
		r.scope.declare(binding{name: name.Text, at: int32(name.Start), kind: Declared, value: jsindex.Range{Start: keyword.Start, End: body.End}})
	}
	return body.End
}

// head declares the names in the parentheses of a for or a catch.
func (r *blockReader) head(keyword jsindex.Token, depth int) {
	head := r.Step(keyword.End)
	if head.Text == "await" {
		head = r.Step(head.End)
	}
	if head.Text != "(" {
		return
	}
	reach := func() jsindex.Range { return jsindex.Range{Start: head.Start, End: r.statementEnd(head.End, 0)} }
	switch first := r.Next(head.Start + 1); {
	case first.Text == "var" && r.hoists:
		r.declarations(first.End, jsindex.Range{})
	case depth > 0:
	case keyword.Text == "catch":
		r.declarations(first.Start, reach())
	case first.Text == "let" || first.Text == "const":
		r.declarations(first.End, reach())
	}
}

// declarations reads a = 1, {b} = c, d and returns where they end.
func (r *blockReader) declarations(at int, reach jsindex.Range) int {
	for {
		target := r.Step(at)
		if target.Kind() != jsindex.Word && target.Text != "{" && target.Text != "[" {
			return at
		}
		var value jsindex.Range
		end := target.End
		if sign := r.Next(end); sign.Text == "=" {
			value = r.expressionAt(sign.End).Range
			end = value.End
			r.noteInitialiser(value)
		}
		r.eachTarget(target, 0, func(name jsindex.Token, key string) {
			b := binding{name: name.Text, at: int32(name.Start), kind: Variable, reach: reach}
			if key != "" || target.Kind() == jsindex.Word {
				b.value, b.key = value, key
			}
			r.scope.declare(b)
		})
		comma := r.Next(end)
		if comma.Text != "," {
			return end
		}
		at = comma.End
	}
}

func (r *blockReader) noteInitialiser(value jsindex.Range) {
	if !r.hoists || !bytes.HasSuffix(r.Text(value), []byte("})")) {
		return
	}
	body := r.StepBack(value.End - 1)
	arrow := r.Previous(body.Start)
	if arrow.Text == "=>" && bytes.HasSuffix(r.Source[:r.Previous(arrow.Start).End], []byte("()")) {
		r.initialisers = append(r.initialisers, jsindex.Range{Start: body.Start + 1, End: body.End - 1})
	}
}

// initialiser notes what a lazy initialiser assigns to names that it does not declare itself.
func (r *blockReader) initialiser(body jsindex.Range) {
	own := blockReader{Module: r.Module, scope: &scope{}}
	for token := r.Step(body.Start); token.Start < body.End; token = r.Step(token.End) {
		switch {
		case token.Text == "(":
			own.destructuring(token)
		case token.Kind() != jsindex.Word || r.IsProperty(token.Start):
		case token.Text == "var":
			token.End = own.declarations(token.End, jsindex.Range{})
		default:
			token.End = own.statement(token)
		}
	}
	for _, write := range own.assignments {
		if own.scope.bindings[write.name] == nil {
			r.assignments = append(r.assignments, write)
		}
	}
}

// destructuring notes ({a: b} = c).
func (r *blockReader) destructuring(group jsindex.Token) {
	pattern := r.Step(group.Start + 1)
	if sign := r.Next(pattern.End); pattern.Text == "{" && sign.Text == "=" {
		value := r.expressionAt(sign.End).Range
		r.eachTarget(pattern, 0, func(name jsindex.Token, key string) {
			if key != "" {
				r.assignments = append(r.assignments, binding{name: name.Text, at: int32(name.Start), value: value, key: key})
			}
		})
	}
}

// assignment notes name = value, and define(name, {key: () => value}), by which a bundler lists exports.
func (r *blockReader) assignment(word jsindex.Token) {
	switch next := r.Next(word.End); next.Text {
	case "=":
		if word.Start == r.lastValue.Start && !r.lastValue.Empty() { // the values of a = b = c end together, and are read once
			r.lastValue.Start = min(r.Next(next.End).Start, r.lastValue.End)
		} else {
			r.lastValue = r.expressionAt(next.End).Range
		}
		r.assignments = append(r.assignments, binding{name: word.Text, at: int32(word.Start), value: r.lastValue})
	case "(":
		target := r.Next(next.End)
		if comma := r.Next(target.End); target.Kind() == jsindex.Word && comma.Text == "," {
			if table := r.Step(comma.End); table.Text == "{" && bytes.Contains(r.Text(table.Range), []byte("=>")) {
				r.assignments = append(r.assignments, binding{name: target.Text, at: int32(target.Start), value: table.Range, form: getterTable})
			}
		}
	}
}
