package list

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

// tally merges the places where names are found into one item a name.
type tally struct {
	entries    map[string]*tallied
	unresolved int
}

// tallied is a name's first place, and the values that its places give each fact.
type tallied struct {
	location   finders.Location
	definition query.Value
	facts      []string
	// values holds an empty string for a value that is only known at run time.
	values map[string][]string
}

func (t *tally) add(name string, location finders.Location) *tallied {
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
func (t *tally) addNamed(code query.Code, objects []query.Value, describe func(entry *tallied, object query.Value)) finders.Unknown {
	var made []query.Value
	for _, object := range objects {
		if name := query.TextOf(object.Member("name")); name == "" {
			made = append(made, object)
		} else if !strings.Contains(name, " ") { // not a placeholder
			describe(t.add(name, object.Location()).definedBy(object), object)
		}
	}
	for _, object := range made {
		origins, unknown := query.Origins(code, object.Member("name"))
		if unknown != "" {
			return unknown
		}
		named := false
		for _, origin := range origins {
			name := query.TextOf(origin)
			if name == "" || strings.Contains(name, " ") {
				continue
			}
			named = true
			if t.entries[name] == nil {
				describe(t.add(name, object.Location()).definedBy(object), object)
			}
		}
		if !named {
			t.unresolved++
		}
	}
	return ""
}

func (e *tallied) definedBy(definition query.Value) *tallied {
	if e.definition == nil {
		e.definition = definition
	}
	return e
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
		item := Item{Name: name, Location: entry.location, Definition: entry.definition}
		for _, fact := range entry.facts {
			item.Facts = append(item.Facts, mergedFact(fact, entry.values[fact]))
		}
		items = append(items, item)
	}
	listing := Listing{Items: slices.Values(items), Unresolved: t.unresolved}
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
