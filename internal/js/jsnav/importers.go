package jsnav

import (
	"bytes"

	"ccassay/internal/search"
)

// findImporters lists, for each module, those that take something from it. One
// search serves every later question, and indexes no module. It passes over
// import "name", which binds nothing and is most of a chunk's imports.
func (r *Resolver) findImporters() ([][]int, error) {
	importers := make([][]int, len(r.modules))
	if len(r.modules) == 1 {
		return importers, nil
	}
	results, err := literalsOf("from", "import(", "require(").Search(r.corpus(), search.KeepAll)
	for _, result := range results {
		for _, match := range result.Matches {
			importer := &r.Program.Modules[match.Text]
			if specifier, ok := leadingString(importer.Source[match.End:]); ok {
				if i, ok := r.numberOf(string(specifier), importer.Name); ok {
					importers[i] = append(importers[i], match.Text)
				}
			}
		}
	}
	return importers, err
}

func leadingString(code []byte) (text []byte, ok bool) {
	const longestSpecifier = 4096
	code = bytes.TrimLeft(code[:min(len(code), longestSpecifier)], " \t\r\n")
	if len(code) == 0 || code[0] != '"' && code[0] != '\'' {
		return nil, false
	}
	text, _, ok = bytes.Cut(code[1:], code[:1])
	return text, ok
}

// Reach marks the modules that can name something of the given ones: themselves, and those that import from them.
func (r *Resolver) Reach(modules ...*Module) ([]bool, error) {
	importers, err := r.importers()
	reach := make([]bool, len(r.modules))
	for _, m := range modules {
		reach[m.Number] = true
		for _, importer := range importers[m.Number] {
			reach[importer] = true
		}
	}
	return reach, err
}
