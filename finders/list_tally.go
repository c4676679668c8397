package finders

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccassay/internal/jsnav"
	"ccassay/internal/program"
)

// tally merges the places where names are found into one item a name.
type tally struct {
	entries    map[string]*tallied
	unresolved int
	notes      []string
}

// tallied is a name's first place, and the values that its places give each fact.
type tallied struct {
	location program.Location
	facts    []string
	// values holds an empty string for a value that is only known at run time.
	values map[string][]string
}

func (t *tally) add(name string, at jsnav.Node) *tallied {
	return t.addAt(name, program.Location{Module: at.Module.Name, Offset: at.Start})
}

func (t *tally) addAt(name string, location program.Location) *tallied {
	if t.entries == nil {
		t.entries = map[string]*tallied{}
	}
	if t.entries[name] == nil {
		t.entries[name] = &tallied{location: location}
	}
	return t.entries[name]
}

// addNamed adds an object under its name member, which a factory's callers can supply.
func (t *tally) addNamed(object jsnav.Node) ([]*tallied, error) {
	name := object.Member("name")
	origins, err := name.Origins()
	var entries []*tallied
	for _, origin := range origins {
		for _, branch := range origin.Branches() {
			if text := textOf(branch); text != "" && !strings.Contains(text, " ") {
				entries = append(entries, t.add(text, object))
			}
		}
	}
	if len(entries) == 0 {
		t.unresolved++
	}
	return entries, err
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
func mergedFact(name string, values []string) program.Fact {
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	if values[0] == "" {
		return program.UnknownFact(name, "set at run time")
	}
	return program.TextFact(name, strings.Join(values, " | "))
}
