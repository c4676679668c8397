package diff

import (
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/parallel"
)

// names compares the kinds whose items are told apart by name.
func (c releasePair) names(kinds []list.Kind, diffs map[string]*KindDiff) {
	gone, fresh := map[string][]list.Item{}, map[string][]list.Item{}
	for _, kind := range kinds {
		old := map[string]list.Item{}
		for item := range c.before.listings[kind.Name].Items {
			old[item.Name] = item
		}
		for item := range c.after.listings[kind.Name].Items {
			if previous, ok := old[item.Name]; !ok {
				fresh[kind.Name] = append(fresh[kind.Name], item)
			} else if facts := changedFacts(previous.Facts, item.Facts, false); len(facts) > 0 {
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
	parallel.All(
		func() {
			c.confirm(kinds, gone, c.before, c.after, func(kind string, item list.Item, absent bool) {
				if d := diffs[kind]; absent {
					d.remove(item)
				} else {
					d.MaybeRemoved = append(d.MaybeRemoved, item.Name)
				}
			})
		},
		func() {
			c.confirm(kinds, fresh, c.after, c.before, func(kind string, item list.Item, absent bool) {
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
func (c releasePair) confirm(kinds []list.Kind, items map[string][]list.Item, owner, other *side, record func(kind string, item list.Item, absent bool)) {
	var doubted []string
	for _, kind := range kinds {
		if c.mayOverlook(kind, owner, other) {
			for _, item := range items[kind.Name] {
				doubted = append(doubted, item.Name)
			}
		}
	}
	mentioned := spelledIn(other.Build, other.Basis(), doubted, owner == c.before || !c.sameBasis())
	// A build without source holds the runtime's own JavaScript among its strings.
	var inRuntime map[string]bool
	if owner.Basis() == query.BasisStrings && other.Basis() == query.BasisSource {
		inRuntime = spelledIn(other.Build, query.BasisRuntime, slices.DeleteFunc(doubted, func(name string) bool { return mentioned[name] }), true)
	}
	for _, kind := range kinds {
		doubt := c.mayOverlook(kind, owner, other)
		for _, item := range items[kind.Name] {
			held := doubt && mentioned[item.Name]
			// Across bases the two lists follow different rules, so a name that both builds spell is no news.
			if held && !c.sameBasis() {
				continue
			}
			librarys := c.librariesDiffer() && kind.Name == list.Env && !list.IsOwnVariable(item.Name)
			record(kind.Name, item, other.showsAbsence() && !held && !librarys && !inRuntime[item.Name])
		}
	}
}

func (c releasePair) mayOverlook(kind list.Kind, owner, other *side) bool {
	return MayOverlook(kind, owner.listings[kind.Name], other.listings[kind.Name], owner == c.before)
}

// MayOverlook reports whether a release can hold an item of the owner's list without its own list showing it.
func MayOverlook(kind list.Kind, owner, other list.Listing, otherIsLater bool) bool {
	switch kind.Name {
	case list.Env, list.Gates, list.Events: // a name can be passed along before it is used
		return true
	}
	return otherIsLater || owner.BySpelling || other.BySpelling || other.Unresolved > owner.Unresolved
}

// TellingPiece returns what to look for of a name, which can have slots, and false if any release would spell that.
func TellingPiece(name string) (string, bool) {
	const shortest = 4 // minified code spells every shorter name
	piece := slices.MaxFunc(strings.Split(name, query.Slot), func(a, b string) int { return len(a) - len(b) })
	return piece, len(piece) >= shortest
}

// strings compares every string but those with the version in them.
func (c releasePair) strings(d *KindDiff) {
	own := func(s *side) (texts []string) {
		for _, item := range s.literals {
			if version := s.Version; version == "" || !strings.Contains(item.Text, version) {
				texts = append(texts, item.Text)
			}
		}
		return texts
	}
	d.Added, d.Removed = own(c.after), own(c.before)
	if !c.before.showsAbsence() || c.librariesDiffer() {
		d.Added, d.MaybeAdded = nil, d.Added
	}
	if !c.after.showsAbsence() || c.librariesDiffer() {
		d.Removed, d.MaybeRemoved = nil, d.Removed
	}
}

// spelledIn reports which names a build spells as whole words on one basis.
// It passes over sentences, such as documentation, unless inProse is set.
func spelledIn(b *query.Build, basis query.Basis, names []string, inProse bool) map[string]bool {
	spelled := map[string]bool{}
	var sought []string
	var patterns []query.Pattern
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		piece, isTelling := TellingPiece(name)
		spelled[name] = !isTelling
		if isTelling {
			sought, patterns = append(sought, name), append(patterns, query.Literal(piece))
		}
	}
	for i, matches := range b.Search(basis, patterns, query.KeepAll) {
		spelled[sought[i]] = slices.ContainsFunc(matches.First, func(m query.Match) bool { return m.StandsAlone() && (inProse || !m.InSentence()) })
	}
	return spelled
}
