package finders

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ccassay/internal/jsindex"
	"ccassay/internal/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/program"
	"ccassay/internal/search"
)

// arraysList names a compiled build's constant arrays where a list of strings could be named.
const arraysList = "arrays"

// mostMatches bounds the memory that a pattern which matches everywhere can take.
const mostMatches = 1_000_000

// Matches is where a pattern occurs in one release.
type Matches struct {
	// Count is the matches in source or, in a build without source, the distinct strings that match.
	Count int
	// Places holds the first of them; Omitted counts the rest.
	Places  []Place
	Omitted int
	// Partial is set where a build does not list every string.
	Partial bool
}

// Places finds a pattern, and takes what surrounds it in up to limit places.
func (r Reach) Places(code *jsnav.Resolver, pattern Pattern, limit int) (Matches, error) {
	if !code.Program.HasSource() {
		return r.strings(code.Program, pattern, limit)
	}
	source := sourceOf(code.Program)
	found, err := pattern.find(source.Texts, source.spell, min(limit*r.Size, mostMatches))
	if err != nil {
		return Matches{}, err
	}
	matches := Matches{Count: found.Count, Omitted: found.Count}
	for inModule := range byText(found.Matches) {
		if len(matches.Places) == limit {
			break
		}
		places, err := r.placesIn(code, inModule, limit-len(matches.Places))
		if err != nil {
			return Matches{}, err
		}
		matches.Places = append(matches.Places, places...)
	}
	for _, place := range matches.Places {
		matches.Omitted -= len(place.hits)
	}
	return matches, nil
}

// placesIn gives the matches in one module their places. A place takes in those that it contains.
func (r Reach) placesIn(code *jsnav.Resolver, found []search.Match, limit int) ([]Place, error) {
	m, err := code.Module(found[0].Text)
	if err != nil {
		return nil, err
	}
	var places []Place
	var outermost statement
	for _, match := range found {
		if last := len(places) - 1; last >= 0 && match.Start < places[last].Offset+len(places[last].Text) {
			places[last].hits = append(places[last].hits, match.Start-places[last].Offset)
			continue
		}
		if len(places) == limit {
			break
		}
		place := r.placeAround(m.Node(match.Start, match.End), &outermost)
		for last := len(places) - 1; last >= 0 && places[last].Offset >= place.Offset; last-- {
			for _, hit := range places[last].hits {
				place.hits = append(place.hits, hit+places[last].Offset-place.Offset)
			}
			places = places[:last]
		}
		place.hits = append(place.hits, match.Start-place.Offset)
		slices.Sort(place.hits)
		places = append(places, place)
	}
	return places, nil
}

// strings puts the shortest first: that is the literal itself rather than documentation that mentions it.
func (r Reach) strings(p *program.Program, pattern Pattern, limit int) (Matches, error) {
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
	lists  []program.StringList
	arrays []int
}

func entriesOf(tables *program.Tables) entries {
	total := 0
	for _, list := range tables.Lists {
		total += len(list.Spans)
	}
	e := entries{texts: make([][]byte, 0, total+total/4), lists: tables.Lists}
	for _, list := range tables.Lists {
		for i := range list.Spans {
			e.texts = append(e.texts, list.Text(i))
		}
	}
	for array := range tables.Arrays {
		e.texts, e.arrays = append(e.texts, slices.Clone(array.Text)), append(e.arrays, array.Index)
	}
	return e
}

func (e entries) locate(i int) program.Location {
	for _, list := range e.lists {
		if i < len(list.Spans) {
			return program.Location{Module: list.Name, Offset: i}
		}
		i -= len(list.Spans)
	}
	return program.Location{Module: arraysList, Offset: e.arrays[i]}
}

func (r Reach) stringPlace(at program.Location, text []byte, hit int) Place {
	place := textPlace(at.Module, text, jsindex.Range{End: len(text)}, hit, r.Size)
	place.hits = []int{hit - place.Offset}
	place.Kind, place.Location = PlaceString, at
	return place
}

// showAt is the command that shows a location in the release that argument names.
func showAt(at program.Location, argument string) string {
	return program.Command("show", "--at", path.Base(at.Module)+":"+strconv.Itoa(at.Offset), argument)
}

// ParseLocation reads MODULE:OFFSET.
func ParseLocation(text string) (program.Location, error) {
	colon := strings.LastIndexByte(text, ':')
	offset, err := strconv.Atoi(text[colon+1:])
	if colon <= 0 || err != nil || offset < 0 {
		return program.Location{}, fmt.Errorf("%q is not MODULE:OFFSET, such as cli.js:1200", text)
	}
	return program.Location{Module: text[:colon], Offset: offset}, nil
}

// PlaceAt returns what surrounds an offset in a module or an asset, or an entry of a compiled build's list.
func (r Reach) PlaceAt(code *jsnav.Resolver, at program.Location) (Place, error) {
	p := code.Program
	var names []string
	for _, module := range p.Modules {
		names = append(names, module.Name)
	}
	for _, asset := range p.Assets {
		names = append(names, asset.Name)
	}
	i, err := onlyNamed(names, at.Module)
	switch {
	case i < 0 && !p.HasSource():
		return r.entryAt(p, at)
	case err != nil:
		return Place{}, fmt.Errorf("%s has %w", p.Label, err)
	case i >= len(p.Modules):
		return r.assetAt(p.Assets[i-len(p.Modules)], at.Offset)
	case at.Offset >= len(p.Modules[i].Source):
		return Place{}, fmt.Errorf("%s has only %d bytes in %s", at.Module, len(p.Modules[i].Source), p.Label)
	}
	places, err := r.placesIn(code, []search.Match{{Text: i, Start: at.Offset, End: at.Offset + 1}}, 1)
	if err != nil {
		return Place{}, err
	}
	return places[0], nil
}

// onlyNamed finds a whole name, or else the one name that ends with it.
func onlyNamed(names []string, wanted string) (int, error) {
	if i := slices.Index(names, wanted); i >= 0 {
		return i, nil
	}
	endsWith := func(name string) bool { return strings.HasSuffix(name, "/"+wanted) }
	first := slices.IndexFunc(names, endsWith)
	if first < 0 {
		return first, fmt.Errorf("no module or asset %q", wanted)
	}
	if second := slices.IndexFunc(names[first+1:], endsWith); second >= 0 {
		return first, fmt.Errorf("both %s and %s; give the whole name", names[first], names[first+1+second])
	}
	return first, nil
}

func (r Reach) assetAt(asset program.Asset, offset int) (Place, error) {
	text, err := asset.Text()
	if err != nil {
		return Place{}, err
	}
	if offset >= len(text) {
		return Place{}, fmt.Errorf("%s has only %d bytes of text", path.Base(asset.Name), len(text))
	}
	place := textPlace(asset.Name, text, jsindex.Range{End: len(text)}, offset, r.Size)
	place.hits = []int{offset - place.Offset}
	return place, nil
}

func (r Reach) entryAt(p *program.Program, at program.Location) (Place, error) {
	tables, err := tablesOf(p)
	if err != nil {
		return Place{}, fmt.Errorf("%s: %w", p.Label, err)
	}
	all := entriesOf(tables)
	for i, text := range all.texts {
		if len(text) > 0 && all.locate(i) == at {
			return r.stringPlace(at, text, 0), nil
		}
	}
	return Place{}, fmt.Errorf("%s has no source, and no string or asset at %s:%d", p.Label, at.Module, at.Offset)
}

// AssetMatch says that an embedded text holds a pattern.
type AssetMatch struct {
	// Location is that of the first match.
	program.Location
	Matches int    `json:"matches"`
	Command string `json:"command"`
}

// AssetMatches finds a pattern in the texts that a release embeds beside its program.
func AssetMatches(p *program.Program, pattern Pattern) ([]AssetMatch, error) {
	matches := make([]AssetMatch, len(p.Assets))
	err := parallel.For(len(p.Assets), func(i int) error {
		text, err := p.Assets[i].Text()
		if err != nil || text == nil {
			return err
		}
		found, err := pattern.find([][]byte{text}, asTyped, 1)
		for _, first := range found.Matches {
			at := program.Location{Module: strings.Clone(p.Assets[i].Name), Offset: first.Start}
			matches[i] = AssetMatch{at, found.Count, showAt(at, p.Argument)}
		}
		return err
	})
	return slices.DeleteFunc(matches, func(m AssetMatch) bool { return m.Matches == 0 }), err
}
