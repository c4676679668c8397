package old

import (
	"fmt"
	"slices"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/search"
)

// arraysList names a compiled build's constant arrays where a list of strings could be named.
const arraysList = "arrays"

// strings puts the shortest first: that is the literal itself rather than documentation that mentions it.
func (r Reach) strings(p *finders.Program, pattern Pattern, limit int) (Matches, error) {
	tables, err := tablesOf(p)
	if err != nil {
		return Matches{}, fmt.Errorf("%s: %w", p.Label, err)
	}
	all := entriesOf(tables)
	found, err := pattern.find(all.texts, asTyped, mostMatches)
	if found.Count > mostMatches {
		return Matches{}, fmt.Errorf("the pattern matches more than %d times in the strings of %s; make it more specific", mostMatches, p.Label)
	}
	var firsts []search.Match
	seen := map[string]bool{}
	for inText := range byText(found.Matches) {
		if text := string(all.texts[inText[0].Text]); !seen[text] {
			seen[text], firsts = true, append(firsts, inText[0])
		}
	}
	slices.SortStableFunc(firsts, func(a, b search.Match) int { return len(all.texts[a.Text]) - len(all.texts[b.Text]) })
	matches := Matches{Count: len(firsts), Omitted: max(len(firsts)-limit, 0), Partial: !tables.Complete}
	for _, match := range firsts[:min(limit, len(firsts))] {
		matches.Places = append(matches.Places, r.stringPlace(all.locate(match.Text), all.texts[match.Text], match.Start))
	}
	return matches, err
}

// entries is the strings of every list, unused slots included, and then the constant arrays.
type entries struct {
	texts  [][]byte
	tables *finders.Tables
	arrays []int
}

func entriesOf(tables *finders.Tables) entries {
	total := tables.Slots()
	e := entries{texts: make([][]byte, 0, total+total/4), tables: tables}
	for _, list := range tables.Lists {
		for i := range list.Spans {
			e.texts = append(e.texts, list.Text(i))
		}
	}
	for array := range tables.Arrays() {
		e.texts, e.arrays = append(e.texts, slices.Clone(array.Text)), append(e.arrays, array.Index)
	}
	return e
}

func (e entries) locate(slot int) finders.Location {
	list, i := e.tables.Slot(slot)
	if list != nil {
		return finders.Location{Module: list.Name, Offset: i}
	}
	return finders.Location{Module: arraysList, Offset: e.arrays[i]}
}

func (r Reach) stringPlace(at finders.Location, text []byte, hit int) Place {
	place := textPlace(at.Module, text, jsindex.Range{End: len(text)}, hit, r.Size)
	place.hits = []int{hit - place.Offset}
	place.Kind, place.Location = PlaceString, at
	return place
}
