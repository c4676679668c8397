package old

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/quote"
	"ccassay/internal/search"
)

// showAt is the command that shows a location in the release that argument names.
func showAt(at finders.Location, argument string) string {
	return quote.Command("show", "--at", path.Base(at.Module)+":"+strconv.Itoa(at.Offset), argument)
}

// ParseLocation reads MODULE:OFFSET.
func ParseLocation(text string) (finders.Location, error) {
	colon := strings.LastIndexByte(text, ':')
	offset, err := strconv.Atoi(text[colon+1:])
	if colon <= 0 || err != nil || offset < 0 {
		return finders.Location{}, fmt.Errorf("%q is not MODULE:OFFSET, such as cli.js:1200", text)
	}
	return finders.Location{Module: text[:colon], Offset: offset}, nil
}

// PlaceAt returns what surrounds an offset in a module or an asset, or an entry of a compiled build's list.
func (r Reach) PlaceAt(code *jsnav.Resolver, at finders.Location) (Place, error) {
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

func (r Reach) assetAt(asset finders.Asset, offset int) (Place, error) {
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

func (r Reach) entryAt(p *finders.Program, at finders.Location) (Place, error) {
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
