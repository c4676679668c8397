// Package jsnav navigates minified JavaScript: from a text to the code around
// it, from a name to its definition and its uses, and from an expression to its
// constant value. It indexes a module only when something in it is asked for.
package jsnav

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"sync"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// Resolver navigates one program. It is safe for concurrent use, and what it
// returns points into the program's bytes unless stated otherwise.
type Resolver struct {
	Program   *finders.Program
	modules   []func() (*Module, finders.Unknown)
	byName    map[string]int
	importers func() []importers
	corpus    func() search.Corpus
}

// Module is an indexed module.
type Module struct {
	*jsindex.Index
	Name string
	// Number indexes Program.Modules.
	Number   int
	resolver *Resolver
	top      func() *scope
	exports  func() exportTable
	mutex    sync.Mutex
	scopes   map[int32]func() *scope // by the offset where a block or a function's parameters open
}

// New does no work until a module is needed.
func New(p *finders.Program) *Resolver {
	r := &Resolver{Program: p, modules: make([]func() (*Module, finders.Unknown), len(p.Modules)), byName: make(map[string]int, len(p.Modules))}
	r.corpus = sync.OnceValue(func() search.Corpus { return search.SourceOf(p) })
	r.importers = sync.OnceValue(r.findImporters)
	for i, source := range p.Modules {
		r.byName[source.Name] = i
		r.modules[i] = sync.OnceValues(func() (*Module, finders.Unknown) {
			index, err := jsindex.New(source.Source)
			if err != nil {
				return nil, finders.Unknown(path.Base(source.Name) + " cannot be read as JavaScript: " + err.Error())
			}
			m := &Module{Index: index, Name: source.Name, Number: i, resolver: r, scopes: map[int32]func() *scope{}}
			m.top = sync.OnceValue(func() *scope { return m.readBlock(jsindex.Range{End: len(m.Source)}, true) })
			m.exports = sync.OnceValue(m.readExports)
			return m, ""
		})
	}
	return r
}

// Module indexes Program.Modules[i], once.
func (r *Resolver) Module(i int) (*Module, finders.Unknown) { return r.modules[i]() }

// imported returns the module that a specifier names, if the program holds it.
func (m *Module) imported(specifier string) (*Module, bool) {
	i, ok := m.resolver.numberOf(specifier, m.Name)
	if !ok {
		return nil, false
	}
	module, unknown := m.resolver.Module(i)
	return module, unknown == ""
}

func (r *Resolver) numberOf(specifier, importer string) (int, bool) {
	if i, ok := r.byName[specifier]; ok {
		return i, true
	}
	i, ok := r.byName[path.Join(path.Dir(importer), specifier)]
	return i, ok
}

// Find returns every occurrence of text, in code, literals and comments alike, in order.
func (r *Resolver) Find(text string) ([]Node, finders.Unknown) { return r.FindIf(nil, text) }

// FindIf is Find for several texts, and for the occurrences that keep accepts, which spares indexing the modules of the rest.
func (r *Resolver) FindIf(keep func(source []byte, offset int) bool, texts ...string) ([]Node, finders.Unknown) {
	ranges := make([][]jsindex.Range, len(r.modules))
	for _, match := range literalsOf(texts...).SearchAny(r.corpus(), search.KeepAll).Matches {
		if keep == nil || keep(r.Program.Modules[match.Text].Source, match.Start) {
			ranges[match.Text] = append(ranges[match.Text], jsindex.Range{Start: match.Start, End: match.End})
		}
	}
	return gatherIn(r, func(i int) bool { return ranges[i] != nil }, func(m *Module) []Node {
		nodes := make([]Node, len(ranges[m.Number]))
		for i, found := range ranges[m.Number] {
			nodes[i] = m.At(found)
		}
		return nodes
	})
}

// Literals finds the literals that are exactly text, in any kind of quotes. Where keep is not nil, it must accept the place too.
func (r *Resolver) Literals(text string, keep func(source []byte, offset int) bool) ([]Node, finders.Unknown) {
	hits, unknown := r.FindIf(keep, `"`+text+`"`, "'"+text+"'", "`"+text+"`")
	return slices.DeleteFunc(hits, func(hit Node) bool { return hit.Literal().Range != hit.Range }), unknown
}

// Near accepts a place that has each of the texts within reach bytes.
func Near(reach int, texts ...string) func(source []byte, offset int) bool {
	return func(source []byte, offset int) bool {
		window := source[max(offset-reach, 0):min(offset+reach, len(source))]
		return !slices.ContainsFunc(texts, func(text string) bool { return !bytes.Contains(window, []byte(text)) })
	}
}

// Named returns the module of that name.
func (r *Resolver) Named(name string) (*Module, bool) {
	i, ok := r.byName[name]
	if !ok {
		return nil, false
	}
	module, unknown := r.Module(i)
	return module, unknown == ""
}

// Gather indexes every module, and joins what find returns for each, in order.
func Gather[T any](r *Resolver, find func(*Module) []T) ([]T, finders.Unknown) {
	return gatherIn(r, func(int) bool { return true }, find)
}

// gatherIn is Gather for the modules that are wanted, by their number.
func gatherIn[T any](r *Resolver, wanted func(module int) bool, find func(*Module) []T) ([]T, finders.Unknown) {
	found, unreadable := make([][]T, len(r.modules)), make([]finders.Unknown, len(r.modules))
	parallel.Each(len(r.modules), func(i int) {
		if !wanted(i) {
			return
		}
		module, unknown := r.Module(i)
		if unknown == "" {
			found[i] = find(module)
		}
		unreadable[i] = unknown
	})
	return slices.Concat(found...), cmp.Or(unreadable...)
}

func literalsOf(texts ...string) *search.Literals {
	needles := make([][]byte, len(texts))
	for i, text := range texts {
		needles[i] = []byte(text)
	}
	return search.NewLiterals(needles)
}
