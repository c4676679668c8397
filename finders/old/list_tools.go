package old

import (
	"slices"

	"ccassay/internal/js/jsnav"
)

func toolsKind() Kind {
	return Kind{Name: "tools", About: "tools", read: readTools}
}

func readTools(in *Inventory, _ []jsnav.Node, found *tally) error {
	objects, err := in.objectsWithKey("mapToolResultToToolResultBlockParam")
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(object jsnav.Node) bool { return !hasKey(object, "name") || !hasKey(object, "inputSchema") })
	return found.addNamed(objects, func(*tallied, jsnav.Node) {})
}
