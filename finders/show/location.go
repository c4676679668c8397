package show

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

// ParseLocation reads MODULE:OFFSET.
func ParseLocation(text string) (finders.Location, error) {
	colon := strings.LastIndexByte(text, ':')
	offset, err := strconv.Atoi(text[colon+1:])
	if colon <= 0 || err != nil || offset < 0 {
		return finders.Location{}, fmt.Errorf("%q is not MODULE:OFFSET, such as cli.js:1200", text)
	}
	return finders.Location{Module: text[:colon], Offset: offset}, nil
}

// placeAt returns what surrounds an offset in a module or an asset, or a function or string of a compiled build.
func (e extent) placeAt(b *query.Build, at finders.Location) (Place, error) {
	var names []string
	for _, module := range b.Modules {
		names = append(names, module.Name)
	}
	for _, asset := range b.Assets {
		names = append(names, asset.Name)
	}
	i, err := onlyNamed(names, at.Module)
	switch {
	case i < 0 && b.Basis() == query.BasisStrings && at.Module == query.ListFunctions:
		return e.functionAt(b, at.Offset)
	case i < 0 && b.Basis() == query.BasisStrings:
		return e.entryAt(b, at)
	case err != nil:
		return Place{}, fmt.Errorf("%s has %w", b.Label, err)
	case i >= len(b.Modules):
		return e.assetAt(b.Assets[i-len(b.Modules)], at.Offset)
	case at.Offset >= len(b.Modules[i].Source):
		return Place{}, fmt.Errorf("%s has only %d bytes in %s", at.Module, len(b.Modules[i].Source), b.Label)
	}
	places, err := e.placesOf(b, []query.Match{{Location: finders.Location{Module: names[i], Offset: at.Offset}, Start: at.Offset, End: at.Offset + 1}}, 1)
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

func (e extent) assetAt(asset finders.Asset, offset int) (Place, error) {
	text, err := asset.Text()
	if err != nil {
		return Place{}, err
	}
	if offset >= len(text) {
		return Place{}, fmt.Errorf("%s has only %d bytes of text", path.Base(asset.Name), len(text))
	}
	return e.assetPlace(asset.Name, text, offset), nil
}

func (e extent) entryAt(b *query.Build, at finders.Location) (Place, error) {
	text, unknown := b.Entry(at)
	if unknown != "" {
		return Place{}, fmt.Errorf("%s: %s", b.Label, unknown)
	}
	if len(text) == 0 {
		return Place{}, fmt.Errorf("%s has no source, and no string or asset at %s:%d", b.Label, at.Module, at.Offset)
	}
	return e.stringPlace(at, text, 0), nil
}
