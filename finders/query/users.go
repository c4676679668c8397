package query

import (
	"ccassay/finders"
	"ccassay/internal/bytescan"
)

// Users returns the functions that use what a match of Find is in: the innermost around it and, where
// that is a string which is given a name, those that use the name. A match in an asset has none.
func (b *Build) Users(match Match) (functions []Function, unknown finders.Unknown) {
	code, unknown := b.Code()
	if unknown != "" {
		return nil, unknown
	}
	var uses []Value
	if b.HasSource() {
		if module, ok := b.resolver().Named(match.Module); ok {
			uses = append(uses, sourceValue{module.Node(match.Offset, match.Offset+1)})
		}
	}
	for _, use := range code.UsesOf(String{Text: bytescan.String(match.In), Location: match.Location}) {
		uses = append(append(uses, use), use.Uses()...)
	}
	for _, use := range uses {
		if function, ok := use.Enclosing(); ok {
			functions = append(functions, function)
		}
	}
	return functions, ""
}
