package jsnav

import "ccassay/internal/js/jsindex"

// export is where an exported name comes from: a top-level name, or one that another module exports.
type export struct {
	name      string
	specifier string
}

// wholeModule is the key of import * as name.
const wholeModule = "*"

func (m *Module) wordOrString(token jsindex.Token) string {
	if token.Kind() == jsindex.String && len(token.Text) >= len(`""`) {
		return token.Text[1 : len(token.Text)-1]
	}
	return token.Text
}

// clause reads the names of an import or export up to its specifier, which can
// be missing. Each name comes with its alias, or with itself.
func (r *blockReader) clause(at int) (names [][2]jsindex.Token, specifier jsindex.Token, end int) {
	m, names := r.Module, r.names[:0]
	for token := m.Next(at); ; token = m.Next(at) {
		switch {
		case token.Text == "}":
			if from := m.Next(token.End); from.Text == "from" {
				specifier = m.Next(from.End)
				return names, specifier, specifier.End
			}
			return names, jsindex.Token{}, token.End
		case token.Text == "from" && m.Next(token.End).Kind() == jsindex.String:
			specifier = m.Next(token.End)
			return names, specifier, specifier.End
		case token.Text == "{" || token.Text == ",":
			at = token.End
		case token.Kind() == jsindex.Word || token.Text == wholeModule || token.Kind() == jsindex.String && m.Next(token.End).Text == "as":
			alias := token
			if as := m.Next(token.End); as.Text == "as" {
				alias = m.Next(as.End)
			}
			names, at = append(names, [2]jsindex.Token{token, alias}), alias.End
			r.names = names
		default:
			return nil, jsindex.Token{}, at
		}
	}
}

func (r *blockReader) imports(at int) int {
	first := r.Next(at)
	if first.Kind() == jsindex.String { // most imports are for their effect alone
		return first.End
	}
	names, specifier, end := r.clause(at)
	for _, pair := range names {
		key := r.wordOrString(pair[0])
		if pair[1] == first {
			key = "default"
		}
		r.scope.declare(binding{name: pair[1].Text, at: int32(pair[1].Start), kind: Imported, value: specifier.Range, key: key})
	}
	return end
}

func (r *blockReader) exports(at int) int {
	if r.scope.exports == nil {
		r.scope.exports = map[string]export{}
	}
	if first := r.Next(at); first.Kind() == jsindex.Word {
		r.exportDeclaration(first)
		return at
	}
	names, token, end := r.clause(at)
	specifier := r.wordOrString(token)
	for _, pair := range names {
		if pair[1].Text == wholeModule {
			r.scope.reexports = append(r.scope.reexports, specifier)
		} else {
			r.scope.exports[r.wordOrString(pair[1])] = export{name: r.wordOrString(pair[0]), specifier: specifier}
		}
	}
	return end
}

// exportDeclaration exports what the statement goes on to declare.
func (r *blockReader) exportDeclaration(first jsindex.Token) {
	switch first.Text {
	case "var", "let", "const":
		declared := blockReader{Module: r.Module, scope: &scope{}}
		declared.declarations(first.End, jsindex.Range{})
		for name := range declared.scope.bindings {
			r.scope.exports[name] = export{name: name}
		}
		return
	}
	name := first
	for name.Text == "default" || name.Text == "async" || name.Text == "function" || name.Text == "class" || name.Text == "*" {
		name = r.Next(name.End)
	}
	if first.Text == "default" {
		r.scope.exports[first.Text] = export{name: name.Text}
	} else {
		r.scope.exports[name.Text] = export{name: name.Text}
	}
}

// exported finds the definition of one of the module's exports.
func (m *Module) exported(name string, budget *int) (Definition, bool) {
	*budget--
	if *budget < 0 {
		return Definition{}, false
	}
	top := m.top()
	source, ok := top.exports[name]
	switch {
	case ok && source.specifier == "":
		return m.define(top, top.find(source.name, -1), budget)
	case ok:
		if other, ok := m.imported(source.specifier); ok {
			return other.exported(source.name, budget)
		}
		return Definition{}, false
	}
	for _, specifier := range top.reexports {
		if other, ok := m.imported(specifier); ok {
			if definition, ok := other.exported(name, budget); ok {
				return definition, true
			}
		}
	}
	return Definition{}, false
}

func (m *Module) namespace() Node {
	return Node{Module: m, Range: jsindex.Range{End: len(m.Source)}, form: namespace}
}
