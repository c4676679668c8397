package diff

import (
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/parallel"
)

// names compares the kinds whose items are told apart by name.
func (c *comparison) names(kinds []string, diffs map[string]*KindDiff) {
	gone, fresh := map[string][]list.Item{}, map[string][]list.Item{}
	for _, kind := range kinds {
		old := map[string]list.Item{}
		for item := range c.before.listing(kind).Items {
			old[item.Name] = item
		}
		for item := range c.after.listing(kind).Items {
			if previous, ok := old[item.Name]; !ok {
				fresh[kind] = append(fresh[kind], item)
			} else if facts := c.changedItem(kind, previous, item); len(facts) > 0 {
				diffs[kind].Changed = append(diffs[kind].Changed, ChangedItem{Name: item.Name, Location: item.Location, Facts: facts})
			}
			delete(old, item.Name)
		}
		for item := range c.before.listing(kind).Items {
			if _, left := old[item.Name]; left {
				gone[kind] = append(gone[kind], item)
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
func (c *comparison) confirm(kinds []string, items map[string][]list.Item, owner, other *side, record func(kind string, item list.Item, absent bool)) {
	var doubted []string
	for _, kind := range kinds {
		if c.mayOverlook(kind, owner, other) {
			for _, item := range items[kind] {
				doubted = append(doubted, item.Name)
			}
		}
	}
	// Documentation can mention a name before the program has it, but what is still spelled anywhere is not removed.
	counts := query.Match.StandsAlone
	if owner == c.after && c.sameBasis() {
		counts = func(m query.Match) bool { return m.StandsAlone() && !m.InSentence() }
	}
	mentioned := spelledIn(other.Build, other.Basis(), doubted, counts)
	if owner == c.before {
		for name, inAssets := range spelledIn(other.Build, query.BasisAssets, doubted, counts) {
			mentioned[name] = mentioned[name] || inAssets
		}
	}
	// A build without source holds the runtime's own JavaScript among its strings.
	var inRuntime map[string]bool
	if owner.Basis() == query.BasisStrings && other.Basis() == query.BasisSource {
		inRuntime = spelledIn(other.Build, query.BasisRuntime, slices.DeleteFunc(doubted, func(name string) bool { return mentioned[name] }), query.Match.StandsAlone)
	}
	folded := foldedEndpoints(items[list.Endpoints], owner, other)
	for _, kind := range kinds {
		doubt := c.mayOverlook(kind, owner, other)
		for _, item := range items[kind] {
			held := doubt && mentioned[item.Name]
			// Across bases the two lists follow different rules, so a name that both builds spell is no news.
			if held && !c.sameBasis() {
				continue
			}
			librarys := c.librariesDiffer() && kind == list.Env && !list.IsOwnVariable(item.Name)
			piece, _ := TellingPiece(item.Name)
			record(kind, item, other.ShowsAbsent(query.Literal(piece)) && !held && !librarys && !inRuntime[item.Name] && !folded[item.Name])
		}
	}
}

// foldedEndpoints returns the paths that a compiler can have joined from a base and an ending, which source keeps apart.
func foldedEndpoints(endpoints []list.Item, owner, other *side) map[string]bool {
	if owner.HasSource() || !other.HasSource() {
		return nil
	}
	endings := make([]string, len(endpoints))
	for i, endpoint := range endpoints {
		path := strings.TrimRight(endpoint.Name, "/"+query.Slot)
		endings[i] = path[max(strings.LastIndexByte(path, '/'), 0):]
	}
	spelled := spelledIn(other.Build, query.BasisSource, endings, func(query.Match) bool { return true })
	folded := map[string]bool{}
	for i, endpoint := range endpoints {
		folded[endpoint.Name] = spelled[endings[i]]
	}
	return folded
}

func (c *comparison) mayOverlook(kind string, owner, other *side) bool {
	return !c.sameBasis() || MayOverlook(kind, owner.listing(kind), other.listing(kind), owner == c.before)
}

// MayOverlook reports whether a release can hold an item of the owner's list without its own list showing it.
func MayOverlook(kind string, owner, other list.Listing, otherIsLater bool) bool {
	switch kind {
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

// spelledIn reports which names a build spells on one basis, in a way that counts. Of a name with slots it looks for the longest piece.
func spelledIn(b *query.Build, basis query.Basis, names []string, counts func(query.Match) bool) map[string]bool {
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
		spelled[sought[i]] = matches.Unknown != "" || slices.ContainsFunc(matches.First, counts)
	}
	return spelled
}
