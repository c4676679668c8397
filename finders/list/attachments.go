package list

import (
	"cmp"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/attachments"
)

// renderedType is an attachment type that every release renders for the model.
const renderedType = "edited_text_file"

func attachmentsKind() Kind {
	return Kind{Name: Attachments, About: "attachments", read: readAttachments}
}

// readAttachments lists the labels of the producers and the types that are rendered, which often differ.
func readAttachments(b *query.Build, code query.Code, found *tally) finders.Unknown {
	collector, unknown := attachments.CollectorOf(b)
	if unknown != "" {
		return unknown
	}
	for label, registration := range collector {
		found.add(label, registration.Value.Location()).note("role", "producer")
	}
	renderers, unknown := addRendererTables(code, found)
	mentions, unreadable := code.Mentions(renderedType)
	for _, mention := range mentions {
		if f, ok := mention.Enclosing(); ok && !slices.Contains(renderers, f) && slices.ContainsFunc(f.Cases("type"), isRenderedType) && makesMessages(f) {
			renderers = append(renderers, f)
		}
	}
	if len(renderers) == 0 {
		return cmp.Or(unknown, unreadable, "the function that renders attachments was not found")
	}
	for _, renderer := range renderers {
		for _, rendered := range renderer.Cases("type") {
			found.add(query.TextOf(rendered), rendered.Location()).note("role", "type")
		}
	}
	return ""
}

func isRenderedType(v query.Value) bool { return query.TextOf(v) == renderedType }

func makesMessages(f query.Function) bool { return slices.Contains(f.Keys(), "isMeta") }

// addRendererTables adds the types that have a function in a table, and returns the functions that consult it.
func addRendererTables(code query.Code, found *tally) (users []query.Function, unknown finders.Unknown) {
	tables, unknown := code.ObjectsWith(renderedType)
	for _, table := range tables {
		if render, ok := table.Member(renderedType).Function(); !ok || !makesMessages(render) {
			continue
		}
		members, _ := table.Members()
		for _, member := range members {
			if member.Key != "" {
				found.add(member.Key, member.Location).note("role", "type")
			}
		}
		maker, _ := table.Enclosing()
		for _, use := range table.Uses() {
			if user, ok := use.Enclosing(); ok && user != maker && !slices.Contains(users, user) {
				users = append(users, user)
			}
		}
	}
	return users, unknown
}
