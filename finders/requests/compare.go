package requests

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
)

// Part is a kind of thing in a request.
type Part string

// The parts, in the order in which their changes are listed.
const (
	Model         Part = "model"
	Endpoint      Part = "endpoint"
	Beta          Part = "beta"
	Header        Part = "header"
	Field         Part = "field"
	Role          Part = "role"
	BlockType     Part = "block_type"
	ToolType      Part = "tool_type"
	SchemaKeyword Part = "schema_keyword"
	Marks         Part = "marks"
	ToolPart      Part = "tool"
	System        Part = "system"
	Message       Part = "message"
)

// Parts lists them.
func Parts() []Part {
	return []Part{Model, Endpoint, Beta, Header, Field, Role, BlockType, ToolType, SchemaKeyword, Marks, ToolPart, System, Message}
}

// Kind says what happened to a thing.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one difference between two requests.
type Change struct {
	Part Part `json:"part"`
	// Name is that of the header, beta, field, role, type, keyword or tool. A message goes by its role.
	Name string `json:"name"`
	// Aspect says what of a tool changed: description, schema, options, loading (defined or on demand) or, for all tools, order.
	Aspect string `json:"aspect,omitempty"`
	Change Kind   `json:"change"`
	// Before is empty for what was added, and After for what was removed.
	Before string `json:"before"`
	After  string `json:"after"`
}

// Difference is all that differs between two first requests. With no change, they are the same.
type Difference struct {
	BytesBefore int                  `json:"bytes_before"`
	BytesAfter  int                  `json:"bytes_after"`
	Changes     finders.List[Change] `json:"changes"`
}

// Growth is the change of size, as a share of the earlier size.
func (d Difference) Growth() float64 {
	return float64(d.BytesAfter-d.BytesBefore) / float64(max(d.BytesBefore, 1))
}

// Compare matches things by name, so that one which moves is not a change of its neighbours.
func Compare(before, after *Summary) Difference {
	d := Difference{BytesBefore: before.Bytes, BytesAfter: after.Bytes}
	d.value(Change{Part: Model, Name: "model", Before: before.Model, After: after.Model})
	d.value(Change{Part: Endpoint, Name: "path", Before: before.Endpoint, After: after.Endpoint})
	d.named(Beta, byName(before.Betas), byName(after.Betas))
	d.named(Header, before.Headers, after.Headers)
	d.named(Field, before.Fields, after.Fields)
	d.named(Role, byName(before.Roles), byName(after.Roles))
	d.named(BlockType, byName(before.BlockTypes), byName(after.BlockTypes))
	d.named(ToolType, byName(before.ToolTypes), byName(after.ToolTypes))
	d.named(SchemaKeyword, byName(before.SchemaKeywords), byName(after.SchemaKeywords))
	d.value(Change{Part: Marks, Name: "cache_control", Before: strings.Join(before.Marks, ", "), After: strings.Join(after.Marks, ", ")})
	d.tools(before, after)
	d.value(Change{Part: System, Name: "billing", Before: before.Billing, After: after.Billing})
	d.value(Change{Part: System, Name: "blocks", Before: strconv.Itoa(len(before.System)), After: strconv.Itoa(len(after.System))})
	d.value(Change{Part: System, Name: "prompt", Before: strings.Join(before.System, blockSeparator), After: strings.Join(after.System, blockSeparator)})
	d.named(Message, before.Messages, after.Messages)
	return d
}

// value notes a change if there is one. An empty value is an absent one.
func (d *Difference) value(c Change) {
	switch {
	case c.Before == c.After:
		return
	case c.Before == "" && c.Aspect == "":
		c.Change = Added
	case c.After == "" && c.Aspect == "":
		c.Change = Removed
	default:
		c.Change = Changed
	}
	d.Changes = append(d.Changes, c)
}

func (d *Difference) named(part Part, before, after map[string]string) {
	for _, name := range sortedSet(slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))) {
		old, was := before[name]
		now, is := after[name]
		switch {
		case !was:
			d.Changes = append(d.Changes, Change{Part: part, Name: name, Change: Added, After: now})
		case !is:
			d.Changes = append(d.Changes, Change{Part: part, Name: name, Change: Removed, Before: old})
		case old != now:
			d.Changes = append(d.Changes, Change{Part: part, Name: name, Change: Changed, Before: old, After: now})
		}
	}
}

func byName(names []string) map[string]string {
	set := map[string]string{}
	for _, name := range names {
		set[name] = name
	}
	return set
}

func (d *Difference) tools(before, after *Summary) {
	const defined, onDemand = "defined", "on demand"
	gone, keptBefore := split(before.Tools, after.Tools)
	come, keptAfter := split(after.Tools, before.Tools)
	// A tool that is only named is still offered.
	var moved []Change
	wasNamed, isNamed := byName(before.OnDemand), byName(after.OnDemand)
	for _, name := range sortedSet(slices.Concat(before.OnDemand, after.OnDemand)) {
		_, wasDefined := gone[name]
		_, isDefined := come[name]
		switch {
		case wasDefined:
			moved = append(moved, Change{Part: ToolPart, Name: name, Aspect: "loading", Change: Changed, Before: defined, After: onDemand})
			delete(gone, name)
		case isDefined:
			moved = append(moved, Change{Part: ToolPart, Name: name, Aspect: "loading", Change: Changed, Before: onDemand, After: defined})
			delete(come, name)
		case wasNamed[name] == "":
			come[name] = ""
		case isNamed[name] == "":
			gone[name] = ""
		}
	}
	d.named(ToolPart, gone, come)
	d.Changes = append(d.Changes, moved...)
	earlier := map[string]Tool{}
	for _, tool := range keptBefore {
		earlier[tool.Name] = tool
	}
	for _, tool := range keptAfter {
		old := earlier[tool.Name]
		d.value(Change{Part: ToolPart, Name: tool.Name, Aspect: "description", Before: old.Description, After: tool.Description})
		d.value(Change{Part: ToolPart, Name: tool.Name, Aspect: "schema", Before: old.Schema, After: tool.Schema})
		d.value(Change{Part: ToolPart, Name: tool.Name, Aspect: "options", Before: old.Options, After: tool.Options})
	}
	d.value(Change{Part: ToolPart, Name: "tools", Aspect: "order", Before: strings.Join(Names(keptBefore), ", "), After: strings.Join(Names(keptAfter), ", ")})
}

// split returns the descriptions of the tools that others lacks, by name, and the rest in order.
func split(tools, others []Tool) (alone map[string]string, shared []Tool) {
	alone, inOthers := map[string]string{}, byName(Names(others))
	for _, tool := range tools {
		if _, isShared := inOthers[tool.Name]; isShared {
			shared = append(shared, tool)
		} else {
			alone[tool.Name] = tool.Description
		}
	}
	return alone, shared
}

// Names returns the name of each tool.
func Names(tools []Tool) []string {
	names := make([]string, len(tools))
	for i, tool := range tools {
		names[i] = tool.Name
	}
	return names
}
