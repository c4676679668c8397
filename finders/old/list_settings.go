package old

import (
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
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
		made := madeObjects(call)
		for _, object := range made {
			addSettings(object, found, seen)
		}
		if code := string(branch.Bytes()); !isObject && made == nil && code != "!1" && code != "void 0" {
			found.unresolved++
		}
	}
}

// madeObjects returns what a call returns or, where it merges table[feature].shape(), what each shape does.
func madeObjects(call jsnav.Call) (objects []jsnav.Node) {
	f, ok := call.Callee.Function()
	if len(call.Arguments) == 2 { // mapValues(object, function) keeps the keys
		if _, maps := call.Arguments[1].Function(); maps {
			return call.Arguments[:1]
		}
	}
	if !ok {
		return nil
	} else if result := f.Result(); result.Found() {
		return []jsnav.Node{result}
	}
	m := f.Module
	for _, use := range f.Find("].shape()") {
		table := m.At(m.Previous(m.StepBack(use.Start + 1).Start).Range).Resolve()
		features, _ := table.Members()
		for _, member := range features {
			feature := table.Module.At(member.Value)
			gate, gated := feature.Member("buildGate").Function()
			if shape, ok := feature.Member("shape").Function(); ok && (!gated || gate.Result().Code() != "!1") {
				objects = append(objects, shape.Result())
			}
		}
	}
	return objects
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
