package history

import (
	"slices"
	"strings"

	"ccassay/finders/old"
	"ccassay/internal/parallel"
)

// names compares the kinds whose items are told apart by name.
func (c releasePair) names(kinds []old.Kind, diffs map[string]*KindDiff) error {
	gone, fresh := map[string][]old.Item{}, map[string][]old.Item{}
	for _, kind := range kinds {
		old := map[string]old.Item{}
		for item := range c.before.listings[kind.Name].Items {
			old[item.Name] = item
		}
		for item := range c.after.listings[kind.Name].Items {
			if previous, ok := old[item.Name]; !ok {
				fresh[kind.Name] = append(fresh[kind.Name], item)
			} else if facts := changedFacts(previous.Facts, item.Facts); len(facts) > 0 {
				diffs[kind.Name].Changed = append(diffs[kind.Name].Changed, ChangedItem{Name: item.Name, Location: item.Location, Facts: facts})
			}
			delete(old, item.Name)
		}
		for item := range c.before.listings[kind.Name].Items {
			if _, left := old[item.Name]; left {
				gone[kind.Name] = append(gone[kind.Name], item)
			}
		}
	}
	return parallel.Do(
		func() error {
			return c.confirm(kinds, gone, c.before, c.after, func(kind string, item old.Item, absent bool) {
				if d := diffs[kind]; absent {
					d.remove(item)
				} else {
					d.MaybeRemoved = append(d.MaybeRemoved, item.Name)
				}
			})
		},
		func() error {
			return c.confirm(kinds, fresh, c.after, c.before, func(kind string, item old.Item, absent bool) {
				if d := diffs[kind]; absent {
					d.add(item)
				} else {
					d.MaybeAdded = append(d.MaybeAdded, item.Name)
				}
			})
		},
	)
}

// confirm decides, for the items that only their owner lists, whether the other release shows them absent.
func (c releasePair) confirm(kinds []old.Kind, items map[string][]old.Item, owner, other *side, record func(kind string, item old.Item, absent bool)) error {
	var doubted []string
	for _, kind := range kinds {
		if c.mayOverlook(kind, owner, other) {
			for _, item := range items[kind.Name] {
				doubted = append(doubted, item.Name)
			}
		}
	}
	mentioned, err := other.Mentions(doubted, !c.sameBasis())
	if err != nil {
		return err
	}
	// A build without source holds the runtime's own JavaScript among its strings.
	var inRuntime map[string]bool
	if !owner.Program.HasSource() && other.Program.HasSource() {
		inRuntime, err = old.RuntimeMentions(other.packaged, slices.DeleteFunc(doubted, func(name string) bool { return mentioned[name] }))
	}
	for _, kind := range kinds {
		doubt := c.mayOverlook(kind, owner, other)
		for _, item := range items[kind.Name] {
			held := doubt && mentioned[item.Name]
			// Across bases the two lists follow different rules, so a name that both builds spell is no news.
			if held && !c.sameBasis() {
				continue
			}
			librarys := c.librariesDiffer() && kind.Name == old.KindEnv && !old.IsOwnVariable(item.Name)
			record(kind.Name, item, other.ShowsAbsence() && !held && !librarys && !inRuntime[item.Name])
		}
	}
	return err
}

// mayOverlook reports whether the other release can hold an item without its list showing it.
func (c releasePair) mayOverlook(kind old.Kind, owner, other *side) bool {
	switch kind.Name {
	case old.KindEnv, old.KindGates, old.KindEvents: // a name can be passed along before it is used
		return true
	}
	return !owner.Program.HasSource() || !other.Program.HasSource() || other.listings[kind.Name].Unresolved > owner.listings[kind.Name].Unresolved
}

// strings compares every string but those with the version in them.
func (c releasePair) strings(d *KindDiff) {
	own := func(s *side) (texts []string) {
		for _, item := range s.literals {
			if version := s.Program.Version; version == "" || !strings.Contains(item.Text, version) {
				texts = append(texts, item.Text)
			}
		}
		return texts
	}
	d.Added, d.Removed = own(c.after), own(c.before)
	if !c.before.ShowsAbsence() || c.librariesDiffer() {
		d.Added, d.MaybeAdded = nil, d.Added
	}
	if !c.after.ShowsAbsence() || c.librariesDiffer() {
		d.Removed, d.MaybeRemoved = nil, d.Removed
	}
}
