package diff

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
)

// changedItem compares schemas only on one basis, since a compiler hides other parts of them than a minifier.
func (c *comparison) changedItem(kind string, before, after list.Item) []FactChange {
	changes := changedFacts(before.Facts, after.Facts, false)
	if !c.before.HasSource() || !c.after.HasSource() {
		changes = slices.DeleteFunc(changes, c.mayBeMissed)
	}
	if c.sameBasis() {
		changes = append(changes, c.changedFields(list.Schema(kind, before), list.Schema(kind, after))...)
	}
	return slices.DeleteFunc(changes, func(change FactChange) bool { return c.masking.Apply(change.Before) == c.masking.Apply(change.After) })
}

// mayBeMissed recognises a fact with several values, of which one side only has fewer. Machine code does not
// show every place that gives one, so that is a change only if the other release lacks the text of such a value.
func (c *comparison) mayBeMissed(change FactChange) bool {
	fewer, more, lacking := strings.Split(change.Before, " | "), strings.Split(change.After, " | "), c.before
	if len(fewer) > len(more) {
		fewer, more, lacking = more, fewer, c.after
	}
	if slices.ContainsFunc(fewer, func(value string) bool { return !slices.Contains(more, value) }) {
		return false
	}
	extra := slices.DeleteFunc(more, func(value string) bool { return slices.Contains(fewer, value) })
	spelled := spelledIn(lacking.Build, lacking.Basis(), extra, func(query.Match) bool { return true })
	return !slices.ContainsFunc(extra, func(value string) bool { return !spelled[value] })
}

// changedFields reports a field that came or went once, with its description and without what is inside it.
func (c *comparison) changedFields(before, after finders.Facts) []FactChange {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	var changes []FactChange
	for _, change := range changedFacts(before, after, true) {
		outer := slices.IndexFunc(changes, func(known FactChange) bool {
			rest, inside := strings.CutPrefix(change.Name, known.Name)
			return inside && (known.Before == NoFact || known.After == NoFact) && strings.IndexAny(rest, ".[ ") == 0
		})
		switch {
		case c.mayBeHidden(change, before):
		case outer < 0:
			changes = append(changes, change)
		case change.Name == changes[outer].Name+list.Describes && change.Before == NoFact:
			changes[outer].After += ": " + change.After
		case change.Before == NoFact && !strings.HasSuffix(change.Name, list.Describes) && strings.Contains(change.After, "regex("):
			changes = append(changes, change) // gateways refuse some patterns
		}
	}
	// What a field accepts matters more than how it is described.
	isDescription := func(change FactChange) int {
		return map[bool]int{true: 1}[strings.HasSuffix(change.Name, list.Describes)]
	}
	lacksPattern := func(change FactChange) int { return map[bool]int{false: 1}[strings.Contains(change.After, "regex(")] }
	slices.SortStableFunc(changes, func(a, b FactChange) int {
		return cmp.Or(isDescription(a)-isDescription(b), lacksPattern(a)-lacksPattern(b))
	})
	return changes
}

// mayBeHidden recognises a part of a schema that is only harder to follow than it was, or easier.
func (c *comparison) mayBeHidden(change FactChange, before finders.Facts) bool {
	if change.After == NoFact {
		description, described := before.Find(strings.TrimSuffix(change.Name, list.Describes) + list.Describes)
		_, kept := c.after.texts.hashes[c.hash(description.Text)]
		return described && kept
	}
	return change.Before != NoFact && !slices.ContainsFunc(WordEdits(change.Before, change.After), func(edit Edit) bool {
		isSlot := func(words string) bool {
			return strings.Contains(words, query.Slot) && len(terms([]string{words})) <= 1
		}
		return !isSlot(edit.Deleted) && !isSlot(edit.Inserted) && strings.Contains(edit.Deleted, "…]") == strings.Contains(edit.Inserted, "…]")
	})
}
