package diff

import (
	"slices"
	"sync"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
)

// keeper returns a test of texts that any goroutine can call, and nil without patterns. It keeps what an expression could not decide.
func keeper(patterns []query.Pattern) func(text string) bool {
	if len(patterns) == 0 {
		return nil
	}
	var one sync.Mutex
	matches := query.AnyOf(patterns)
	return func(text string) bool {
		one.Lock()
		defer one.Unlock()
		found, unknown := matches(text)
		return found || unknown != ""
	}
}

// filter keeps what matches a pattern by its name, its text or a fact. Functions were filtered as they were compared.
func (r *Result) filter(patterns []query.Pattern) {
	keep := keeper(patterns)
	if keep == nil {
		return
	}
	drop := func(text string) bool { return !keep(text) }
	keepFact := func(f FactChange) bool { return keep(f.Name) || keep(f.Before) || keep(f.After) }
	r.ReleaseNotes = slices.DeleteFunc(r.ReleaseNotes, func(note ReleaseNote) bool { return drop(note.Text) })
	r.Checks = slices.DeleteFunc(r.Checks, func(c CheckDiff) bool { return drop(c.Check) && !slices.ContainsFunc(c.Facts, keepFact) })
	for kind, d := range r.Kinds {
		if kind == Code {
			continue
		}
		d.Added, d.AddedItems = filterItems(d.Added, d.AddedItems, keep)
		d.Removed, d.RemovedItems = filterItems(d.Removed, d.RemovedItems, keep)
		d.MaybeAdded, d.MaybeRemoved = slices.DeleteFunc(d.MaybeAdded, drop), slices.DeleteFunc(d.MaybeRemoved, drop)
		var changed []ChangedItem
		for _, item := range d.Changed {
			if drop(item.Name) && drop(item.Owner) {
				item.Facts = slices.DeleteFunc(item.Facts, func(f FactChange) bool { return !keepFact(f) })
				item.Edits = slices.DeleteFunc(slices.Clone(item.Edits), func(e Edit) bool { return drop(e.around(e.Deleted)) && drop(e.around(e.Inserted)) })
			}
			if len(item.Facts)+len(item.Edits) > 0 {
				changed = append(changed, item)
			}
		}
		d.Changed = changed
	}
}

// filterItems takes names with or without their items.
func filterItems(names []string, items []list.Item, keep func(string) bool) (keptNames []string, keptItems []list.Item) {
	for i, name := range names {
		if len(items) == 0 && keep(name) {
			keptNames = append(keptNames, name)
		} else if len(items) > 0 && (keep(name) || keep(items[i].Text) || slices.ContainsFunc(items[i].Facts, func(f finders.Fact) bool { return keep(f.Text) })) {
			keptNames, keptItems = append(keptNames, name), append(keptItems, items[i])
		}
	}
	return keptNames, keptItems
}
