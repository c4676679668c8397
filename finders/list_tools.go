package finders

import "ccassay/internal/jsnav"

func toolsKind() Kind {
	return Kind{Name: "tools", About: "tools", read: readTools}
}

func readTools(in *Inventory, _ []jsnav.Node, found *tally) error {
	objects, err := in.objectsWithKey("mapToolResultToToolResultBlockParam")
	if err != nil {
		return err
	}
	for _, object := range objects {
		if hasKey(object, "name") && hasKey(object, "inputSchema") {
			if _, err := found.addNamed(object); err != nil {
				return err
			}
		}
	}
	return nil
}
