package finders

import (
	"ccassay/internal/jsindex"
	"ccassay/internal/jsnav"
)

func settingsKind() Kind {
	return Kind{Name: "settings", About: "settings keys", read: readSettings}
}

func readSettings(in *Inventory, _ []jsnav.Node, found *tally) error {
	objects, err := in.objectsWithKey("cleanupPeriodDays")
	var schema jsnav.Node
	for _, object := range objects {
		if hasKey(object, "apiKeyHelper") && object.End-object.Start > schema.End-schema.Start {
			schema = object
		}
	}
	addSettings(schema, found, map[jsnav.Node]bool{})
	return err
}

// addSettings adds the keys of an object, and of whatever it can spread.
func addSettings(value jsnav.Node, found *tally, seen map[jsnav.Node]bool) {
	for _, branch := range value.Resolve().Branches() {
		if branch = branch.Resolve(); seen[branch] {
			continue
		}
		seen[branch] = true
		members, isObject := branch.Members()
		for _, member := range members {
			if inner := branch.Module.At(member.Value); member.Kind == jsindex.Spread {
				addSettings(inner, found, seen)
			} else if member.Key != "" {
				found.add(member.Key, branch.Module.At(member.KeyRange)).note("description", describedAs(inner))
			}
		}
		call, _ := branch.Call()
		if f, ok := call.Callee.Function(); ok && f.Result().Found() {
			addSettings(f.Result(), found, seen)
		} else if code := string(branch.Bytes()); !isObject && code != "!1" && code != "void 0" {
			found.unresolved++
		}
	}
}

// describedAs returns the text that a schema's own describe call is given.
func describedAs(schema jsnav.Node) (description string) {
	m := schema.Module
	for token := m.Step(schema.Start); token.Start < schema.End; token = m.Step(token.End) {
		if token.Text == "describe" {
			call, _ := m.At(token.Range).Called()
			description = textOf(call.Argument(0))
		}
	}
	return description
}
