package old

import (
	"errors"
	"maps"
	"slices"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// renderedType is an attachment type that every release renders for the model.
const renderedType = "edited_text_file"

func attachmentsKind() Kind {
	return Kind{
		Name:   "attachments",
		About:  "attachments",
		anchor: func(raw string) bool { return raw == renderedType },
		read:   readAttachments,
	}
}

// readAttachments lists the labels of the producers and the types that are rendered, which often differ.
func readAttachments(in *Inventory, anchors []jsnav.Node, found *tally) error {
	collector, err := Inspect(in.code).collector()
	if err != nil {
		return err
	}
	for _, label := range slices.Sorted(maps.Keys(collector.registrations)) {
		found.add(label, collector.registrations[label].Node).note("role", "producer")
	}
	renderers, err := in.addRendererTables(found)
	if err != nil {
		return err
	}
	for _, literal := range anchors {
		m := literal.Module
		if f, ok := literal.Enclosing(); ok && m.Previous(literal.Start).Text == "case" && len(f.Find("isMeta:")) > 0 {
			renderers = append(renderers, f)
		}
	}
	if len(renderers) == 0 {
		return errors.New("the function that renders attachments was not found")
	}
	for _, renderer := range renderers {
		addRenderedCases(renderer, found)
	}
	return nil
}

// addRendererTables adds the types that have a function in a table, and returns the functions that consult it.
func (in *Inventory) addRendererTables(found *tally) ([]jsnav.Function, error) {
	tables, err := in.objectsWithKey(renderedType)
	var users []jsnav.Node
	for _, table := range tables {
		if render, ok := table.Member(renderedType).Function(); !ok || len(render.Find("isMeta:")) == 0 {
			continue
		}
		for _, member := range membersOf(table) {
			if member.Key != "" {
				found.add(member.Key, table.Module.At(member.KeyRange)).note("role", "type")
			}
		}
		if name, ok := constantFor(table); ok {
			users = append(users, slices.DeleteFunc(name.Uses(), func(use jsnav.Node) bool { return use.Module.Next(use.End).Text != "[" })...)
		}
	}
	return functionsAround(users), err
}

// addRenderedCases adds the types that a function tests its first parameter for.
func addRenderedCases(renderer jsnav.Function, found *tally) {
	m := renderer.Module
	subject := m.Next(int(renderer.Shape.Params)+len("(")).Text + ".type"
	for _, literal := range stringsIn(renderer.Body()) {
		var tested jsindex.Range
		switch before := m.Previous(literal.Start); before.Text {
		case "case":
			head := m.StepBack(around(literal).Start)
			tested = jsindex.Range{Start: head.Start + 1, End: head.End - 1}
		case "===":
			tested.End = m.Previous(before.Start).End
			tested.Start = m.ChainStart(tested.End)
		}
		if string(m.At(tested).Bytes()) == subject {
			found.add(textOf(literal), literal).note("role", "type")
		}
	}
}
