package diff

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/internal/history/code"
)

// The facts of a function that was added or removed, and of a prompt.
const (
	FactTopic = "topic"
	FactUses  = "uses"
	FactOwner = "owner"
)

func (c *comparison) code(d *KindDiff) {
	compared := code.Compare(c.before.program, c.after.program, code.Options{Diffs: c.Diffs, Keep: keeper(c.Patterns)})
	for _, f := range compared.Added {
		d.add(functionItem(f))
	}
	for _, f := range compared.Removed {
		d.remove(functionItem(f))
	}
	for _, f := range compared.Changed {
		change := &FunctionChange{Old: f.Old, Gained: spelledApart(f.Gained, f.Lost), Lost: spelledApart(f.Lost, f.Gained), Diff: f.Diff, Repeats: f.Repeats, Topic: f.Topic}
		d.Changed = append(d.Changed, ChangedItem{Name: f.Name, Location: f.Location, FunctionChange: change})
	}
}

func functionItem(f code.Function) list.Item {
	const mostUses = 8
	item := list.Item{Name: f.Name, Location: f.Location, Text: f.Diff, Facts: finders.Facts{finders.ListFact(FactUses, spelled(f.Gained[:min(len(f.Gained), mostUses)]))}}
	if f.Topic != "" {
		item.Facts = append(item.Facts, finders.TextFact(FactTopic, string(f.Topic)))
	}
	return item
}

// spelledApart starts a long string where it departs from one of the others that would be spelled the same.
func spelledApart(features, others []string) []string {
	texts, twins := spelled(features), map[string]string{}
	for i, text := range spelled(others) {
		twins[text] = others[i]
	}
	for i, feature := range features {
		twin, same := twins[texts[i]], 0
		for same < min(len(feature), len(twin)) && feature[same] == twin[same] {
			same++
		}
		if space := strings.LastIndexByte(feature[:same], ' '); space > 0 && feature[0] == '"' {
			texts[i] = code.Spell(`"…` + feature[space:])
		}
	}
	return texts
}

func spelled(features []string) []string {
	texts := make([]string, len(features))
	for i, feature := range features {
		texts[i] = code.Spell(feature)
	}
	return texts
}
