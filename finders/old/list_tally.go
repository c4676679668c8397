package old

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsnav"
)

// tally merges the places where names are found into one item a name.
type tally struct {
	entries    map[string]*tallied
	unresolved int
	notes      []string
}

// tallied is a name's first place, and the values that its places give each fact.
type tallied struct {
	location finders.Location
	facts    []string
	// values holds an empty string for a value that is only known at run time.
	values map[string][]string
}

func (t *tally) add(name string, at jsnav.Node) *tallied {
	return t.addAt(name, finders.Location{Module: at.Module.Name, Offset: at.Start})
}

func (t *tally) addAt(name string, location finders.Location) *tallied {
	if name == "" { // only known at run time
		t.unresolved++
		return &tallied{}
	}
	if t.entries == nil {
		t.entries = map[string]*tallied{}
	}
	if t.entries[name] == nil {
		t.entries[name] = &tallied{location: location}
	}
	return t.entries[name]
}

// addNamed adds objects under their name members. An object that a factory
// makes is named by the factory's callers, unless they register it themselves.
func (t *tally) addNamed(objects []jsnav.Node, describe func(entry *tallied, object jsnav.Node)) error {
	var made []jsnav.Node
	for _, object := range objects {
		if name := textOf(object.Member("name")); name == "" {
			made = append(made, object)
		} else if !strings.Contains(name, " ") { // not a placeholder
			describe(t.add(name, object), object)
		}
	}
	for _, object := range made {
		origins, err := object.Member("name").Origins()
		if err != nil {
			return err
		}
		var names []string
		for _, origin := range origins {
			for _, branch := range origin.Branches() {
				names = append(names, textOf(branch))
			}
		}
		if names = slices.DeleteFunc(names, func(name string) bool { return name == "" || strings.Contains(name, " ") }); len(names) == 0 {
			t.unresolved++
		}
		for _, name := range names {
			if t.entries[name] == nil {
				describe(t.add(name, object), object)
			}
		}
	}
	return nil
}

// note records a fact's value at one place. An empty value is one that only run time knows.
func (e *tallied) note(fact, value string) *tallied {
	if e.values == nil {
		e.values = map[string][]string{}
	}
	if e.values[fact] == nil {
		e.facts = append(e.facts, fact)
	}
	e.values[fact] = append(e.values[fact], value)
	return e
}

func (t *tally) listing() Listing {
	items := make([]Item, 0, len(t.entries))
	for _, name := range slices.Sorted(maps.Keys(t.entries)) {
		entry := t.entries[name]
		item := Item{Name: name, Location: entry.location}
		for _, fact := range entry.facts {
			item.Facts = append(item.Facts, mergedFact(fact, entry.values[fact]))
		}
		items = append(items, item)
	}
	listing := Listing{Items: slices.Values(items), Unresolved: t.unresolved, Notes: t.notes}
	if t.unresolved > 0 {
		listing.Notes = append(listing.Notes, fmt.Sprintf("Definitions left out because they get their names at run time: %d.", t.unresolved))
	}
	return listing
}

// mergedFact sorts the values, so that the order of the code does not show as a change.
func mergedFact(name string, values []string) finders.Fact {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if values[0] == "" {
		return finders.UnknownFact(name, "set at run time")
	}
	return finders.TextFact(name, strings.Join(values, " | "))
}
