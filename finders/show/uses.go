package show

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/aot/outline"
	"ccassay/internal/js/jsindex"
)

// usersOf gives the matches in a compiled build's strings their places: the functions that use
// each string, the smallest first, or else the string itself. It counts those beyond the limit.
func (e extent) usersOf(b *query.Build, matches []query.Match, limit int) (places []Place, omitted int) {
	// The shortest is the literal itself rather than documentation that mentions it.
	slices.SortStableFunc(matches, func(a, b query.Match) int { return len(a.In) - len(b.In) })
	listed := map[aot.Function]bool{}
	for i, match := range matches {
		if len(places) == limit {
			return places, omitted + len(matches) - i
		}
		if isAsset(b, match.Module) {
			places = append(places, e.assetPlace(match.Module, match.In, match.Start))
			continue
		}
		graph, users := functionsUsing(b, match)
		if len(users) == 0 {
			places = append(places, e.stringPlace(match.Location, match.In, match.Start))
		}
		for _, f := range users {
			switch {
			case listed[f]:
			case len(places) == limit:
				omitted++
			default:
				places = append(places, e.usesPlace(graph, f, string(match.In[match.Start:match.End])))
			}
			listed[f] = true
		}
	}
	return places, omitted
}

func isAsset(b *query.Build, name string) bool {
	return slices.ContainsFunc(b.Assets, func(asset finders.Asset) bool { return asset.Name == name })
}

func functionsUsing(b *query.Build, match query.Match) (*aot.Graph, []aot.Function) {
	if match.Module == query.ListArrays || match.Module == finders.ListCoded {
		return nil, nil
	}
	graph, unknown := b.Graph()
	if unknown != "" {
		return nil, nil
	}
	users := graph.Users(string(match.In))
	slices.SortStableFunc(users, func(a, b aot.Function) int { return graph.Size(a) - graph.Size(b) })
	return graph, users
}

// usesPlace lists what a function uses. Of a long list it takes the lines around the text that was sought.
func (e extent) usesPlace(graph *aot.Graph, f aot.Function, sought string) Place {
	text := e.outlineOf(graph, f, sought)
	hits := offsetsOf(text, sought)
	place := Place{Kind: PlaceUses, Location: query.FunctionLocation(f), Name: graph.Name(f), Text: text}
	part := jsindex.Range{End: len(text)}
	if len(text) > e.Size {
		place.whole, part = len(text), linesAround(text, append(hits, 0)[0], e.Size/shareOfLongList)
		place.Text = text[part.Start:part.End]
	}
	for _, hit := range hits {
		if part.Contains(hit) {
			place.hits = append(place.hits, hit-part.Start)
		}
	}
	return place
}

// outlineOf keeps, of top-level code that is compared, only the lines with the text. The rest belongs to whichever modules share its chunk.
func (e extent) outlineOf(graph *aot.Graph, f aot.Function, sought string) []byte {
	if !e.Compares {
		return []byte(outline.Of(graph, f))
	}
	text := []byte(outline.Comparable(graph, f))
	if !graph.IsTopLevel(f) {
		return text
	}
	var kept []byte
	for line := range bytes.Lines(text) {
		if offsetsOf(line, sought) != nil {
			kept = append(kept, line...)
		}
	}
	if kept == nil {
		return text
	}
	return kept
}

// shareOfLongList divides the size of a place for a function that is too long, as that is mostly the start of a whole module.
const shareOfLongList = 4

// offsetsOf finds the first line of a text, as it is or as it stands between quotes.
func offsetsOf(text []byte, sought string) (offsets []int) {
	line, _, _ := strings.Cut(strings.TrimSpace(sought), "\n")
	if !bytes.Contains(text, []byte(line)) {
		line = strings.TrimSuffix(strconv.Quote(line)[1:], `"`)
	}
	for at := 0; line != ""; at += len(line) {
		next := bytes.Index(text[at:], []byte(line))
		if next < 0 {
			break
		}
		at += next
		offsets = append(offsets, at)
	}
	return offsets
}

// linesAround takes at most size bytes around an offset, in whole lines where it can.
func linesAround(text []byte, at, size int) jsindex.Range {
	window := textPlace("", text, jsindex.Range{End: len(text)}, at, size)
	part := jsindex.Range{Start: window.Offset, End: window.Offset + len(window.Text)}
	if part.Start > 0 {
		part.Start += bytes.IndexByte(text[part.Start:at], '\n') + 1
	}
	if last := bytes.LastIndexByte(text[at:part.End], '\n'); last >= 0 {
		part.End = at + last + 1
	}
	return part
}

// functionAt returns the list of one function.
func (e extent) functionAt(b *query.Build, number int) (Place, error) {
	graph, unknown := b.Graph()
	if unknown != "" {
		return Place{}, fmt.Errorf("%s: %s", b.Label, unknown)
	}
	if number >= graph.FunctionCount() {
		return Place{}, fmt.Errorf("%s has only %d functions", b.Label, graph.FunctionCount())
	}
	return e.usesPlace(graph, aot.Function(number), ""), nil
}

// functionName matches what outline.Name gives.
var functionName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^f(\d{1,9})$`) })

// functionNamed follows a name such as f1200 in a compiled build.
func (e extent) functionNamed(b *query.Build, name string) (Place, error) {
	parts := functionName().FindStringSubmatch(name)
	if parts == nil {
		return Place{}, cannotFollow(name, b)
	}
	number, _ := strconv.Atoi(parts[1]) // nine digits fit
	return e.functionAt(b, number)
}
