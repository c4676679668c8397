package list

import (
	"cmp"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

func commandsKind() Kind { return Kind{Name: Commands, About: "slash commands", read: readCommands} }

func readCommands(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	// A bundled skill is registered without a type.
	objects, unknown := code.ObjectsWith("getPromptForCommand")
	types, unreadable := code.Literals(func(text string) bool { return text == "local" || text == "local-jsx" || text == "prompt" })
	for _, literal := range types {
		if object, key, stored := literal.StoredIn(); stored && key == "type" && !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
	}
	objects = slices.DeleteFunc(objects, func(object query.Value) bool { return !query.Has(object, "name") || !query.Has(object, "description") })
	return cmp.Or(unknown, unreadable, found.addNamed(code, objects, describeCommand))
}

func describeCommand(command *tallied, object query.Value) {
	commandType := "skill"
	if query.Has(object, "type") {
		commandType = query.TextOf(object.Member("type"))
	}
	command.note("type", commandType).note("description", query.TextOf(object.Member("description")))
}
