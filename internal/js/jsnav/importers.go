package jsnav

import (
	"bytes"

	"ccassay/internal/search"
)

// importers is the modules that take something from one module, by their numbers.
type importers struct {
	// static ones have an import or export statement, and dynamic ones call import or require.
	static, dynamic []int
}

// findImporters lists the importers of each module. One search serves every
// later question, and indexes no module. It passes over import "name", which
// binds nothing and is most of a chunk's imports.
func (r *Resolver) findImporters() []importers {
	all := make([]importers, len(r.modules))
	if len(r.modules) == 1 {
		return all
	}
	for keyword, result := range literalsOf("from", "import(", "require(").Search(r.corpus(), search.KeepAll) {
		for _, match := range result.Matches {
			importer := &r.Program.Modules[match.Text]
			specifier, isImport := leadingString(importer.Source[match.End:])
			if !isImport {
				continue
			}
			switch i, ok := r.numberOf(string(specifier), importer.Name); {
			case ok && keyword == 0:
				all[i].static = append(all[i].static, match.Text)
			case ok:
				all[i].dynamic = append(all[i].dynamic, match.Text)
			}
		}
	}
	return all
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
