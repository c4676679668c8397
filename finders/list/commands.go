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
	objects, noSkills := code.ObjectsWith("getPromptForCommand")
	types, noTypes := code.Literals(func(text string) bool { return text == "local" || text == "local-jsx" || text == "prompt" })
	for _, literal := range types {
		if object, key, stored := literal.StoredIn(); stored && key == "type" && !slices.Contains(objects, object) {
			objects = append(objects, object)
		}
	}
	workflows, noWorkflows := code.ObjectsWith("phases")
	workflows = slices.DeleteFunc(workflows, func(object query.Value) bool { return !query.Has(object, "whenToUse") })
	registrations, noPlugins := code.MethodCalls("register")
	var ofPlugins []query.Value
	for _, call := range registrations {
		if _, key, _ := call.Receiver.Property(); key == "command" {
			ofPlugins = append(ofPlugins, call.Argument(0))
		}
	}
	add := func(objects []query.Value, byDefault string) finders.Unknown {
		objects = slices.DeleteFunc(objects, func(object query.Value) bool { return !query.Has(object, "name") || !query.Has(object, "description") })
		return found.addNamed(code, objects, func(command *tallied, object query.Value) {
			commandType := byDefault
			if query.Has(object, "type") {
				commandType = query.TextOf(object.Member("type"))
			}
			command.note("type", commandType).note("description", query.TextOf(object.Member("description")))
		})
	}
	return cmp.Or(noSkills, noTypes, noWorkflows, noPlugins, add(objects, "skill"), add(workflows, "workflow"), add(ofPlugins, "plugin"))
}
