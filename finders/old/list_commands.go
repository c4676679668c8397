package old

import (
	"slices"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

func commandsKind() Kind {
	return Kind{
		Name:   "commands",
		About:  "slash commands",
		anchor: func(raw string) bool { return raw == "local" || raw == "local-jsx" || raw == "prompt" },
		read:   readCommands,
	}
}

func readCommands(in *Inventory, anchors []jsnav.Node, found *tally) error {
	// A bundled skill is registered without a type.
	objects, err := in.objectsWithKey("getPromptForCommand")
	if err != nil {
		return err
	}
	for _, literal := range anchors {
		if isValueOf(literal, "type") {
			objects = append(objects, around(literal))
		}
	}
	seen := map[jsnav.Node]bool{}
	objects = slices.DeleteFunc(objects, func(object jsnav.Node) bool {
		repeated := seen[object]
		seen[object] = true
		return repeated || !hasKey(object, "name") || !hasKey(object, "description")
	})
	return found.addNamed(objects, func(command *tallied, object jsnav.Node) {
		commandType := "skill"
		if hasKey(object, "type") {
			commandType = textOf(object.Member("type"))
		}
		command.note("type", commandType).note("description", textOf(object.Member("description")))
	})
}

// objectsWithKey returns the object literals that define a member.
func (in *Inventory) objectsWithKey(key string) ([]jsnav.Node, error) {
	hits, err := in.code.FindIf(func(source []byte, at int) bool { return at > 0 && source[at-1] != '.' }, key)
	var objects []jsnav.Node
	for _, hit := range hits {
		if object := around(hit); hit.Module.InCode(hit.Start) && slices.ContainsFunc(membersOf(object), func(m jsindex.Member) bool { return m.KeyRange == hit.Range }) {
			objects = append(objects, object)
		}
	}
	return objects, err
}

// membersOf returns the members of an object literal, and none for a block or a class.
func membersOf(object jsnav.Node) []jsindex.Member {
	if pair, ok := object.Module.Pair(object.Start); !ok || !object.Module.IsObject(pair) {
		return nil
	}
	members, _ := object.Members()
	return members
}

func hasKey(object jsnav.Node, key string) bool {
	return slices.ContainsFunc(membersOf(object), func(m jsindex.Member) bool { return m.Key == key }) || object.Member(key).Found()
}
