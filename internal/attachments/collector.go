// Package attachments reads how a release gathers and saves attachments: the
// notes that it adds to a user's turn, such as the list of skills.
package attachments

import (
	"cmp"

	"ccassay/finders"
	"ccassay/finders/query"
)

// Collector holds, by label, each call of register("label", producer) in the function that gathers a turn's attachments.
type Collector map[string]query.Call

// ChangedFiles is a label that every release registers.
const ChangedFiles = "changed_files"

// CollectorOf finds a build's collector, once.
func CollectorOf(b *query.Build) (Collector, finders.Unknown) { return query.Shared(b, findCollector) }

func findCollector(b *query.Build) (Collector, finders.Unknown) {
	code, unknown := b.Code()
	if unknown != "" {
		return nil, unknown
	}
	mentions, unknown := code.Mentions(ChangedFiles)
	for _, mention := range mentions {
		register, _, isArgument := mention.PassedTo()
		gatherer, inFunction := mention.Enclosing()
		if _, produces := register.Argument(1).Function(); !isArgument || !inFunction || !produces {
			continue
		}
		collector := Collector{}
		for _, call := range gatherer.Calls() {
			label := query.TextOf(call.Argument(0))
			if len(call.Arguments) == len(register.Arguments) && label != "" && sameCallee(call, register) {
				collector[label] = call
			}
		}
		return collector, ""
	}
	return nil, cmp.Or(unknown, "the function that collects attachments was not found")
}

// sameCallee takes two callees that cannot be followed to be the same.
func sameCallee(a, b query.Call) bool {
	first, _ := a.Callee.Function()
	second, _ := b.Callee.Function()
	return first.Location() == second.Location() && a.Method == b.Method
}
