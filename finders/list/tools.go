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
	objects = slices.DeleteFunc(objects, func(object query.Value) bool { return !query.Has(object, "name") || !query.Has(object, "inputSchema") })
	return cmp.Or(unknown, found.addNamed(code, objects, func(*tallied, query.Value) {}))
}
