package jsnav

import (
	"bytes"
	"sort"
	"sync"

	"ccassay/internal/js/jsindex"
)

// maxDepth bounds every recursion over a release's code.
const maxDepth = 64

// binding is one declared name.
type binding struct {
	name string
	at   int32
	kind Kind
	form form
	// writes counts the values that the scope itself and its lazy initialisers assign.
	writes int32
	value  jsindex.Range
	// key is the member of value that a pattern or an import takes.
	key string
	// reach, if not empty, limits a name declared by a for or a catch to that statement.
	reach jsindex.Range
}

// scope is the names that one block, parameter list or module declares.
type scope struct {
	extent   jsindex.Range
	bindings map[string]*binding
	// expected is about how many bindings there will be, which spares the map from growing.
	expected int
	// spare is room for more bindings. A module has thousands, so they are allocated in batches and never moved.
	spare []binding
	// imported holds those of the bindings that an import declares.
	imported []*binding
	// limited holds the bindings that have a reach, in order.
	limited map[string][]binding
	exports map[string]export
	// reexports holds the specifiers of export * from.
	reexports []string
	// getterTables holds the objects in which a bundler lists exports as arrows.
	getterTables []jsindex.Range
}

func (s *scope) declare(b binding) {
	if !b.value.Empty() {
		b.writes = 1
	}
	if !b.reach.Empty() {
		if s.limited == nil {
			s.limited = map[string][]binding{}
		}
		s.limited[b.name] = append(s.limited[b.name], b)
		return
	}
	if earlier := s.bindings[b.name]; earlier != nil {
		earlier.assign(b.value, b.key)
		return
	}
	if s.bindings == nil {
		s.bindings = make(map[string]*binding, s.expected)
	}
	if len(s.spare) == 0 {
		s.spare = make([]binding, 2+len(s.bindings)/4)
	}
	s.spare[0] = b
	if b.kind == Imported {
		s.imported = append(s.imported, &s.spare[0])
	}
	s.bindings[b.name], s.spare = &s.spare[0], s.spare[1:]
}

func (b *binding) assign(value jsindex.Range, key string) {
	if !value.Empty() {
		b.writes++
		b.value, b.key = value, key
	}
}

func (s *scope) find(name string, offset int) *binding {
	limited := s.limited[name]
	last := sort.Search(len(limited), func(i int) bool { return limited[i].reach.Start > offset }) - 1
	for i := last; i >= max(last-maxDepth, 0); i-- {
		if limited[i].reach.Contains(offset) {
			return &limited[i]
		}
	}
	return s.bindings[name]
}

// cached builds the scope that opens at an offset, once.
func (m *Module) cached(open int32, build func() *scope) *scope {
	m.mutex.Lock()
	get, ok := m.scopes[open]
	if !ok {
		get = sync.OnceValue(build)
		m.scopes[open] = get
	}
	m.mutex.Unlock()
	return get()
}

// lookUp finds the binding that a name has at an offset.
func (m *Module) lookUp(name string, offset int) (*scope, *binding) {
	if bytes.HasSuffix(m.Source[:offset], []byte("class ")) {
		if body := m.classBody(offset); body.Text == "{" {
			offset = body.End - 1
		}
	}
	function, inFunction := m.FunctionAt(offset)
	pair, inPair := m.Enclosing(offset)
	for inFunction || inPair {
		var s *scope
		if inPair && (!inFunction || pair.Open >= function.Start) {
			block, isBody := pair, inFunction && pair.Open == function.Body
			inPair = pair.Parent >= 0
			if inPair {
				pair = m.Brackets[pair.Parent]
			}
			if m.Source[block.Open] != '{' || !isBody && m.IsObject(block) {
				continue
			}
			s = m.cached(block.Open, func() *scope { return m.readBraces(block, isBody) })
		} else {
			f := function
			s = m.cached(f.Params, func() *scope { return m.readParameters(f) })
			function, inFunction = m.Outer(f)
			// A function's name and a method's computed key come before its parameters, and cannot mean one.
			if b := s.bindings[name]; b != nil && b.kind == Parameter && offset < int(f.Params) {
				continue
			}
		}
		if b := s.find(name, offset); b != nil {
			return s, b
		}
	}
	return m.top(), m.top().find(name, offset)
}

// readBraces reads a block or the body of a class. A class expression's own name is private to its body.
func (m *Module) readBraces(pair jsindex.Bracket, isFunctionBody bool) *scope {
	if isFunctionBody || !m.IsClassBody(pair) {
		return m.readBlock(m.Inside(pair), isFunctionBody)
	}
	s := &scope{extent: m.Inside(pair)}
	name := m.Previous(int(pair.Open))
	if heritage := m.Previous(m.ChainStart(int(pair.Open))); heritage.Text == "extends" {
		name = m.Previous(heritage.Start)
	}
	if keyword := m.Previous(name.Start); keyword.Text == "class" && !m.startsStatement(keyword.Start) {
		s.declare(binding{name: name.Text, at: int32(name.Start), kind: Declared, value: jsindex.Range{Start: keyword.Start, End: int(pair.Close) + 1}})
	}
	return s
}

// classBody steps from a class's name to its body. What it returns is no brace if there is none.
func (m *Module) classBody(name int) jsindex.Token {
	body := m.Step(name)
	for body.Text != "{" && (body.Kind() == jsindex.Word || body.Kind() == jsindex.Open || body.Text == ".") {
		body = m.Step(body.End)
	}
	return body
}

func (m *Module) readParameters(f jsindex.Function) *scope {
	s := &scope{extent: f.Range()}
	m.eachTarget(m.Step(int(f.Params)), 0, func(name jsindex.Token, _ string) {
		s.declare(binding{name: name.Text, at: int32(name.Start), kind: Parameter})
	})
	// Only a function expression's own name is private to it.
	if name, ok := m.Index.Name(f); ok && f.Kind == jsindex.Keyword && name.Start > int(f.Start) && !m.startsStatement(int(f.Start)) && s.bindings[name.Text] == nil {
		s.declare(binding{name: name.Text, at: int32(name.Start), kind: Declared, value: f.Range()})
	}
	return s
}

// eachTarget visits the names that a name, pattern or parameter list binds. The
// key is given only for a direct member of an object pattern with no default.
func (m *Module) eachTarget(target jsindex.Token, depth int, visit func(name jsindex.Token, key string)) {
	if target.Text == "..." {
		target = m.Step(target.End)
	}
	if target.Kind() == jsindex.Word {
		visit(target, "")
	}
	if target.Kind() != jsindex.Open || depth > maxDepth {
		return
	}
	pair, _ := m.Pair(target.Start)
	if target.Text != "{" {
		for _, part := range m.Split(pair) {
			m.eachTarget(m.Step(part.Start), depth+1, visit)
		}
		return
	}
	for _, member := range m.Members(pair) {
		if inner := m.Step(member.Value.Start); depth == 0 && inner.Kind() == jsindex.Word && inner.End == member.Value.End {
			visit(inner, member.Key)
		} else {
			m.eachTarget(inner, depth+1, visit)
		}
	}
}
