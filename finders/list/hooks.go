package list

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

func hooksKind() Kind { return Kind{Name: Hooks, About: "hook events", read: readHooks} }

// readHooks takes the longest array, because the others are subsets for one purpose.
func readHooks(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	mentions, unknown := code.Mentions("PreToolUse")
	var longest []query.Value
	for _, mention := range mentions {
		array, _, _ := mention.StoredIn()
		names, complete := query.Texts(array)
		if complete && len(names) > len(longest) && slices.Contains(names, "PostToolUse") && slices.Contains(names, "Stop") {
			longest, _ = array.Elements()
		}
	}
	for _, element := range longest {
		found.add(query.TextOf(element), element.Location())
	}
	return unknown
}
