package list

import (
	"cmp"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

func toolsKind() Kind { return Kind{Name: Tools, About: "tools", read: readTools} }

func readTools(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	objects, unknown := code.ObjectsWith("mapToolResultToToolResultBlockParam")
	// A tool can be written in two parts, of which the one with the name has no schema.
	objects = slices.DeleteFunc(objects, func(object query.Value) bool {
		return !query.Has(object, "name") || !query.Has(object, "inputSchema") && !query.Has(object, "maxResultSizeChars")
	})
	return cmp.Or(unknown, found.addNamed(code, objects, func(*tallied, query.Value) {}))
}
