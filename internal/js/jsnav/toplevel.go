package jsnav

import (
	"bytes"

	"ccassay/internal/js/jsindex"
)

// TopLevel is one thing that a module declares or does, outside any function.
type TopLevel struct {
	Node
	// Name is what it declares or assigns, if that is one name.
	Name string
}

// body returns the module's code, without the function that a bundler may have wrapped around it.
func (m *Module) body() jsindex.Range {
	if first := m.Step(0); first.Text == "(" {
		if f, ok := m.FunctionAt(m.Next(first.Start + 1).Start); ok && m.Source[f.Body] == '{' && m.Next(m.Next(first.End).End).Kind() == jsindex.None {
			return jsindex.Range{Start: int(f.Body) + 1, End: int(f.End) - 1}
		}
	}
	return jsindex.Range{End: len(m.Source)}
}

// TopLevels cuts a module into its functions, classes, variables and other statements. It leaves out what
// only ties modules together: imports, lists of exports, and the calls by which a bundler starts one lazily.
func (m *Module) TopLevels() (parts []TopLevel, lookUp func(name string) (Definition, bool)) {
	body := m.body()
	c := cutter{Module: m, end: body.End, lazy: map[string]bool{}, starters: map[string]bool{}}
	c.statements(body)
	outermost := m.outermost()
	return c.parts, func(name string) (Definition, bool) {
		budget := stepBudget
		return m.define(outermost, outermost.bindings[name], &budget)
	}
}

type cutter struct {
	*Module
	end   int
	parts []TopLevel
	// lazy says of a name whether it makes lazy initialisers, and starters whether it is one.
	lazy, starters map[string]bool
}

func (c *cutter) add(name string, start, end int) {
	if end > start {
		c.parts = append(c.parts, TopLevel{c.Node(start, end), name})
	}
}

func (c *cutter) statements(extent jsindex.Range) {
	for token := c.Step(extent.Start); token.Start < extent.End; {
		token = c.Step(max(c.statement(token), token.End))
	}
}

// statement adds the parts of the statement that starts with a token, and returns its end.
func (c *cutter) statement(first jsindex.Token) int {
	next := c.Step(first.End)
	switch {
	case first.Text == ";":
		return first.End
	case first.Text == "import" && next.Text != "(" && next.Text != ".", first.Text == "export" && (next.Text == "{" || next.Text == "*"):
		return c.linkEnd(next)
	case first.Text == "export" || first.Text == "default":
		return first.End
	case first.Text == "function" || first.Text == "async" && next.Text == "function":
		f, _ := c.FunctionAt(first.Start)
		name, _ := c.Index.Name(f)
		c.add(name.Text, first.Start, int(f.End))
		return int(f.End)
	case first.Text == "class":
		body := c.classBody(next.Start)
		c.add(next.Text, first.Start, body.End)
		return body.End
	case first.Text == "var" || first.Text == "let" || first.Text == "const":
		return c.expressions(first.End, true)
	}
	switch first.Text {
	case "{", "do", "for", "if", "switch", "try", "while":
		end := c.statementEnd(first.Start, 0)
		c.add("", first.Start, end)
		return end
	}
	return c.expressions(first.Start, false)
}

// linkEnd returns the end of an import or of a list of exports, given the token after the keyword.
func (c *cutter) linkEnd(token jsindex.Token) int {
	for token.Kind() != jsindex.String && token.Kind() != jsindex.None && token.Kind() != jsindex.Close {
		next := c.Step(token.End)
		if token.Text == "{" && next.Text != "from" {
			break
		}
		token = next
	}
	if attributes := c.Step(token.End); attributes.Text == "with" {
		return c.Step(attributes.End).End
	}
	return token.End
}

// expressions adds each of those that commas join, and returns their end.
func (c *cutter) expressions(at int, declares bool) int {
	for {
		part := c.expressionAt(at)
		name, sign := part.first(), c.Next(part.first().End)
		switch {
		case c.startsInitialiser(part):
		case declares && part.IsName():
			c.add(name.Text, part.Start, part.End)
		case name.Kind() != jsindex.Word || sign.Text != "=":
			c.add("", part.Start, part.End)
		default:
			if body, ok := c.initialiserBody(c.Node(c.Next(sign.End).Start, part.End)); ok {
				c.statements(body)
			} else {
				c.add(name.Text, part.Start, part.End)
			}
		}
		comma := c.Next(max(part.End, at))
		if comma.Text != "," {
			return part.End
		}
		at = comma.End
	}
}

// initialiserBody returns the statements in lazy(() => {...}), where lazy is a bundler's helper that runs them once.
func (c *cutter) initialiserBody(value Node) (jsindex.Range, bool) {
	helper := value.first()
	if helper.Kind() != jsindex.Word || !bytes.HasSuffix(value.Bytes(), []byte("})")) || c.Step(helper.End).End != value.End {
		return jsindex.Range{}, false
	}
	if _, known := c.lazy[helper.Text]; !known {
		// It is written (f, result) => () => (f && (result = f(f = 0)), result), with variations.
		d, _ := c.LookUp(helper.Text, c.end)
		code := bytes.Join(bytes.Fields(d.Value.Bytes()), nil)
		const longestHelper = 200
		c.lazy[helper.Text] = len(code) < longestHelper && bytes.Contains(code, []byte("=>()=>")) && bytes.Contains(code, []byte("=0)"))
	}
	block := c.StepBack(value.End - 1)
	return jsindex.Range{Start: block.Start + 1, End: block.End - 1}, c.lazy[helper.Text] && c.Previous(block.Start).Text == "=>"
}

// startsInitialiser recognises name() and await name(), where name holds a lazy initialiser.
func (c *cutter) startsInitialiser(call Node) bool {
	name := call.first()
	if name.Text == "await" {
		name = c.Step(name.End)
	}
	if name.Kind() != jsindex.Word || name.End+len("()") != call.End || c.Source[name.End] != '(' {
		return false
	}
	if _, known := c.starters[name.Text]; !known {
		if d, _ := c.LookUp(name.Text, c.end); d.Value.Module == c.Module {
			_, c.starters[name.Text] = c.initialiserBody(d.Value)
		} else if d.Value.Found() {
			other := cutter{Module: d.Value.Module, end: d.Value.Module.body().End, lazy: map[string]bool{}}
			_, c.starters[name.Text] = other.initialiserBody(d.Value)
		}
	}
	return c.starters[name.Text]
}
