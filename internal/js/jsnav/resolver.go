// Package jsnav navigates minified JavaScript: from a text to the code around
// it, from a name to its definition and its uses, and from an expression to its
// constant value. It indexes a module only when something in it is asked for.
package jsnav

import (
	"fmt"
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
	modules   []func() (*Module, error)
	byName    map[string]int
	importers func() ([][]int, error)
}

// Module is an indexed module.
type Module struct {
	*jsindex.Index
	Name string
	// Number indexes Program.Modules.
	Number   int
	resolver *Resolver
	top      func() *scope
	mutex    sync.Mutex
	scopes   map[int32]func() *scope // by the offset where a block or a function's parameters open
}

// New does no work until a module is needed.
func New(p *finders.Program) *Resolver {
	r := &Resolver{Program: p, modules: make([]func() (*Module, error), len(p.Modules)), byName: make(map[string]int, len(p.Modules))}
	r.importers = sync.OnceValues(r.findImporters)
	for i, source := range p.Modules {
		r.byName[source.Name] = i
		r.modules[i] = sync.OnceValues(func() (*Module, error) {
			index, err := jsindex.New(source.Source)
			if err != nil {
				return nil, fmt.Errorf("%s cannot be read as JavaScript: %w", path.Base(source.Name), err)
			}
			m := &Module{Index: index, Name: source.Name, Number: i, resolver: r, scopes: map[int32]func() *scope{}}
			m.top = sync.OnceValue(func() *scope { return m.readBlock(jsindex.Range{End: len(m.Source)}, true) })
			return m, nil
		})
	}
	return r
}

// Module indexes Program.Modules[i], once.
func (r *Resolver) Module(i int) (*Module, error) { return r.modules[i]() }

// imported returns the module that a specifier names, if the program holds it.
func (m *Module) imported(specifier string) (*Module, bool) {
	i, ok := m.resolver.numberOf(specifier, m.Name)
	if !ok {
		return nil, false
	}
	module, err := m.resolver.Module(i)
	return module, err == nil
}

func (r *Resolver) numberOf(specifier, importer string) (int, bool) {
	if i, ok := r.byName[specifier]; ok {
		return i, true
	}
	i, ok := r.byName[path.Join(path.Dir(importer), specifier)]
	return i, ok
}

// Find returns every occurrence of text, in code, literals and comments alike, in order.
func (r *Resolver) Find(text string) ([]Node, error) { return r.FindIf(nil, text) }

// FindIf is Find for the occurrences that keep accepts, which spares indexing
// the modules of the rest. The spellings are all of one length.
func (r *Resolver) FindIf(keep func(source []byte, offset int) bool, spellings ...string) ([]Node, error) {
	found, err := literalsOf(spellings...).SearchAny(r.corpus(), search.KeepAll)
	if err != nil {
		return nil, err
	}
	offsets := make([][]int, len(r.modules))
	for _, match := range found.Matches {
		offsets[match.Text] = append(offsets[match.Text], match.Start)
	}
	return r.locate(len(spellings[0]), func(i int, source []byte) []int {
		return slices.DeleteFunc(offsets[i], func(at int) bool { return keep != nil && !keep(source, at) })
	})
}

func (r *Resolver) corpus() search.Corpus { return search.Corpus{Texts: r.Program.Sources()} }

func literalsOf(texts ...string) *search.Literals {
	needles := make([][]byte, len(texts))
	for i, text := range texts {
		needles[i] = []byte(text)
	}
	return search.NewLiterals(needles)
}

// locate makes nodes of one length from the offsets that find gives for each module.
func (r *Resolver) locate(length int, find func(module int, source []byte) []int) ([]Node, error) {
	found := make([][]Node, len(r.modules))
	err := parallel.For(len(r.modules), func(i int) error {
		for _, at := range find(i, r.Program.Modules[i].Source) {
			module, err := r.Module(i)
			if err != nil {
				return err
			}
			found[i] = append(found[i], module.Node(at, at+length))
		}
		return nil
	})
	return slices.Concat(found...), err
}
