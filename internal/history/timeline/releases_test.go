//go:build releases

package timeline

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ccassay"

	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/history/rules"
	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/internal/testkit/releasetest"
)

var (
	realReleases = flag.String("releases", "2.1.68 2.1.300 2.1.358", "the `releases` that the index is held to")
	realMarkers  = flag.Int("markers", 120, "how many markers to draw from them")
)

// drawMarkers takes five in ten from the strings, and the others from names, from lines
// of prompts and assets, and from templates with a word in each slot.
func drawMarkers(b *query.Build, random *rand.Rand, count int) (markers []string) {
	var strs, names, lines, filled []string
	all, _ := b.DistinctStrings()
	for s := range all {
		if strings.Contains(s.Text, query.Slot) {
			filled = append(filled, strings.ReplaceAll(s.Text, query.Slot, "Read"))
		} else {
			strs = append(strs, s.Text)
		}
	}
	for _, source := range b.Sources() {
		start := random.IntN(len(source) + 1)
		names = append(names, regexp.MustCompile(`[A-Za-z_]\w{7,}`).FindAllString(string(source[start:min(len(source), start+len(source)/50)]), -1)...)
	}
	prompts, _ := list.Select(list.Prompts)
	for prompt := range prompts[0].List(b).Items {
		lines = append(lines, strings.Split(strings.ReplaceAll(prompt.Text, query.Slot, "Read"), "\n")...)
	}
	pools := [][]string{strs, names, lines, strs, filled, strs, names, strs, lines, strs}
	for len(markers) < count {
		pool := pools[random.IntN(len(pools))]
		if len(pool) == 0 {
			continue
		}
		text := strings.TrimSpace(pool[random.IntN(len(pool))])
		if len(text) >= 6 && len(text) <= query.MaxPatternLength && utf8.ValidString(text) {
			markers = append(markers, strings.Clone(text))
		}
	}
	return markers
}

// privateArchive has an empty index, in a cache that links to the user's releases.
func privateArchive(t *testing.T, builds []npm.Build) *Archive {
	usual, note := releasetest.Library(t), func(string) {}
	store := npm.NewStore(&cache.Cache{Folder: t.TempDir(), Limit: math.MaxInt64}, os.Environ(), note)
	for _, build := range builds {
		loan, err := usual.Store.Borrow(t.Context(), build)
		if err != nil {
			t.Fatal(err)
		}
		loan.Return()
		link := filepath.Join(store.Cache.Folder, strings.TrimPrefix(loan.Path, usual.Store.Cache.Folder))
		_ = os.MkdirAll(filepath.Dir(link), 0o755) // without it, the link fails
		if err := os.Symlink(loan.Path, link); err != nil {
			t.Fatal(err)
		}
	}
	lists, _ := filepath.Glob(filepath.Join(usual.Store.Cache.Folder, "*", npm.CatalogsArea+".*"))
	for _, folder := range lists {
		if err := os.CopyFS(filepath.Join(store.Cache.Folder, strings.TrimPrefix(folder, usual.Store.Cache.Folder)), os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
	}
	store.Offline = true
	return &Archive{Library: &library.Library{Store: store, Note: note}, Code: rules.New(ccassay.Source), Checks: builtin.Checks(), Progress: func(string, int, int) {}}
}

// With -v this prints how often the index and the opened releases give each pair of answers.
func TestTheIndexAgreesWithRealReleases(t *testing.T) {
	usual, arguments, random := releasetest.Library(t), strings.Fields(*realReleases), rand.New(rand.NewPCG(1, 1))
	references, err := usual.Resolve(t.Context(), arguments...)
	if err != nil {
		t.Fatal(err)
	}
	var builds []npm.Build
	var markers []query.Pattern
	for i, reference := range references {
		builds = append(builds, reference.Published)
		err = usual.Use(t.Context(), reference, func(r *release.Release) error {
			for _, text := range drawMarkers(query.New(&r.Program), random, (i+1)**realMarkers/len(references)-len(markers)) {
				markers = append(markers, query.Literal(text))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	gates, _ := list.Select(list.Gates)
	a, questions := privateArchive(t, builds), []Question{{Markers: markers, Checks: builtin.Checks()}, {Kind: &gates[0]}}
	var histories [2]History
	for i, question := range questions {
		histories[i], err = a.History(t.Context(), arguments, question)
		if err != nil || len(histories[i].Releases) != len(builds) {
			t.Fatal(err, histories[i].Failures)
		}
		// The second question finds the releases gone.
		_, _ = a.Library.Store.Cache.Remove(func(e cache.Entry) bool { return e.Area.Name == npm.ReleasesArea })
	}
	tally := map[string]int{}
	_, err = library.MapReferences(t.Context(), usual, references, func(r *release.Release) (struct{}, error) {
		b, at := query.New(&r.Program), slices.Index(histories[0].Versions, r.Version)
		holdMarkers(t, b, markers, histories[0], at, tally)
		holdChecks(t, b, histories[0], at)
		holdItems(t, gates[0].List(b), histories[1], at)
		return struct{}{}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%7d  %s", tally[pair], pair)
	}
}

func stretchAt(track Track, at int) Stretch {
	return track[slices.IndexFunc(track, func(s Stretch) bool { return at < s.End })]
}

func holdMarkers(t *testing.T, b *query.Build, markers []query.Pattern, history History, at int, tally map[string]int) {
	for m, found := range b.Find(markers, 0) {
		opened, indexed := Unknown, stretchAt(history.Markers[m].Track, at)
		if found.Found() {
			opened = Present
		} else if found.Absent() {
			opened = Absent
		}
		pair := "opened " + string(opened) + ", index " + string(indexed.State)
		if indexed.State != opened {
			pair += ": " + indexed.Detail + string(found.Unknown)
		}
		tally[pair]++
		if indexed.State == Absent && opened != Absent || indexed.State == Present && opened == Absent && !isInAString(b, markers[m].Text) {
			t.Errorf("%.200q in %s: %s", markers[m].Text, b.Version, pair)
		}
	}
}

// isInAString settles a dispute by the literals' values, since the index resolves the escapes of a String.raw template too.
func isInAString(b *query.Build, marker string) bool {
	holders, _ := b.Strings(func(text string) bool { return strings.Contains(text, marker) })
	return holders != nil
}

func holdChecks(t *testing.T, b *query.Build, history History, at int) {
	for i, finding := range builtin.Checks().Read(b).Findings {
		if got := stretchAt(history.Checks[i].Track, at).State; got != State(finding.Verdict) {
			t.Errorf("%s in %s: %s, and the index says %s", finding.Check, b.Version, finding.Verdict, got)
		}
	}
}

func holdItems(t *testing.T, listing list.Listing, history History, at int) {
	listed := map[string]string{}
	for item := range listing.Items {
		listed[item.Name] = (&form{facts: item.Facts}).detail(listing.BySpelling)
	}
	indexed := map[string]string{}
	for _, item := range history.Items {
		if stretch := stretchAt(item.Track, at); stretch.State == Present {
			indexed[item.Name] = stretch.Detail
		}
	}
	if !maps.Equal(listed, indexed) {
		t.Errorf("%s lists %d items, and the index has %d, or other facts", history.Versions[at], len(listed), len(indexed))
	}
}
