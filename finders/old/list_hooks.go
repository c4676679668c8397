package old

import (
	"slices"

	"ccassay/internal/js/jsnav"
)

func hooksKind() Kind {
	return Kind{
		Name:   "hooks",
		About:  "hook events",
		anchor: func(raw string) bool { return raw == "PreToolUse" },
		read:   readHooks,
	}
}

// readHooks takes the longest array, because the others are subsets for one purpose.
func readHooks(_ *Inventory, anchors []jsnav.Node, found *tally) error {
	var longest []jsnav.Node
	seen := map[jsnav.Node]bool{}
	for _, literal := range anchors {
		array := around(literal)
		if seen[array] {
			continue
		}
		seen[array] = true
		names, complete := array.Texts()
		if complete && len(names) > len(longest) && slices.Contains(names, "PostToolUse") && slices.Contains(names, "Stop") {
			longest, _ = array.Elements()
		}
	}
	for _, element := range longest {
		found.add(textOf(element), element)
	}
	return nil
}
