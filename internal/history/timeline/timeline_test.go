package timeline

import (
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"ccassay"

	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/cache"
	"ccassay/internal/history/rules"
	"ccassay/internal/library"
	"ccassay/internal/npm"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// world is a registry and a cache, which several runs share.
type world struct {
	*npmtest.Registry
	t      *testing.T
	folder string
	limit  int64
	source fs.FS
}

// newWorld publishes the versions 1.0.0 and up, of which the odd ones have the marker odd_one.
func newWorld(t *testing.T, releases int) *world {
	w := &world{npmtest.NewRegistry(t), t, t.TempDir(), math.MaxInt64, ccassay.Source}
	for i := range releases {
		version := fmt.Sprintf("1.0.%d", i)
		w.PublishScript(version, buntest.Script(version, strings.Repeat(`f("odd_one");`, i%2)))
	}
	return w
}

// archive starts a run.
func (w *world) archive() *Archive {
	note := func(text string) { w.t.Log(text) }
	store := npm.NewStore(&cache.Cache{Folder: w.folder, Limit: w.limit}, []string{"npm_config_registry=" + w.URL}, note)
	return &Archive{Library: &library.Library{Store: store, Note: note}, Code: rules.New(w.source), Checks: builtin.Checks(), Progress: func(string, int, int) {}}
}

func oddOne() Question { return Question{Markers: []query.Pattern{query.Literal("odd_one")}} }

// states has a letter for each release: present, absent, unknown or not indexed.
func states(track Track) (letters string) {
	for _, stretch := range track {
		letters += strings.Repeat(string(stretch.State[:1]), stretch.End-stretch.Start)
	}
	return letters
}

// expect asks for odd_one and more, and checks how many downloads that takes.
func (w *world) expect(a *Archive, releases string, question Question, want string, downloads int) {
	w.t.Helper()
	_, before := w.Counts()
	history, err := a.History(w.t.Context(), strings.Fields(releases), question)
	if err != nil {
		w.t.Fatal(err)
	}
	got := ""
	if history.Markers != nil {
		got = states(history.Markers[0].Track)
	}
	if _, after := w.Counts(); got != want || after-before != downloads {
		w.t.Errorf("%q: got %s after %d downloads, want %s after %d", releases, got, after-before, want, downloads)
	}
}

func (w *world) evictReleases() {
	if _, err := w.archive().Library.Store.Cache.Remove(func(e cache.Entry) bool { return e.Area.Name == npm.ReleasesArea }); err != nil {
		w.t.Fatal(err)
	}
}

func TestEachReleaseIsDownloadedOnce(t *testing.T) {
	w := newWorld(t, 6)
	w.expect(w.archive(), "1.0.1..1.0.3", oddOne(), "pap", 3)
	w.evictReleases()
	w.expect(w.archive(), "1.0.0..latest", oddOne(), "apapap", 3)
	w.evictReleases()
	w.PublishScript("1.0.6", buntest.Script("1.0.6", "f();"))
	w.expect(w.archive(), "1.0.0..latest", Question{Kind: &list.Kinds()[0], Checks: builtin.Checks()}, "", 1)
}

// edit gives the world a program in which one package differs.
func (w *world) edit(folder string) {
	edited := fstest.MapFS{folder + "/edit.go": {Data: []byte("var edited int")}}
	err := fs.WalkDir(w.source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			edited[name] = new(fstest.MapFile)
			edited[name].Data, err = fs.ReadFile(w.source, name)
		}
		return err
	})
	if err != nil {
		w.t.Fatal(err)
	}
	w.source = edited
}

func TestOnlyWhatChangedRulesReadIsRebuiltAndOnlyWhenAskedFor(t *testing.T) {
	w := newWorld(t, 2)
	gates, checks := Question{Kind: &list.Kinds()[1]}, Question{Checks: builtin.Checks()[:1]}
	w.expect(w.archive(), "1.0.0..1.0.1", oddOne(), "ap", 2)
	for _, c := range []struct {
		folder                 string
		markers, gates, checks int
	}{
		{folder: "bunbundle/aot"},
		{folder: "internal/history/timeline"},
		{folder: "finders/check/builtin", checks: 2},
		{folder: "finders/list", gates: 2},
		// A release that is open is read for everything that is out of date.
		{folder: "finders/query", gates: 2},
		{folder: "internal/js/jsindex", markers: 2},
		{folder: "internal/history/index", markers: 2},
	} {
		t.Log("editing", c.folder)
		w.edit(c.folder)
		w.evictReleases()
		w.expect(w.archive(), "1.0.0..1.0.1", oddOne(), "ap", c.markers)
		w.evictReleases()
		w.expect(w.archive(), "1.0.0..1.0.1", gates, "", c.gates)
		w.evictReleases()
		w.expect(w.archive(), "1.0.0..1.0.1", checks, "", c.checks)
	}
	at, _ := w.archive().locate()
	if entries := at.area.Entries(); len(entries) != 1 {
		t.Errorf("the index of the other format was kept: %v", entries)
	}
}

func TestWhatIsOutOfDateIsUnknownUntilARangeAsksForIt(t *testing.T) {
	w := newWorld(t, 2)
	w.expect(w.archive(), "1.0.0", oddOne(), "a", 1)
	w.evictReleases()
	w.expect(w.archive(), "1.0.1", oddOne(), "p", 1)
	w.edit("internal/history/texts")
	w.expect(w.archive(), "", oddOne(), "np", 0)
}

func TestARangeCanBeLargerThanTheCache(t *testing.T) {
	w := newWorld(t, 0)
	w.limit = 3 << 20
	for i := range 6 {
		version := fmt.Sprintf("1.0.%d", i)
		w.PublishScript(version, buntest.Script(version, `f("odd_one");`+strings.Repeat(" ", 2<<20)+"g();"))
	}
	w.expect(w.archive(), "1.0.0..1.0.5", oddOne(), "pppppp", 6)
	w.expect(w.archive(), "1.0.0..1.0.5", oddOne(), "pppppp", 0)
	if report, err := w.archive().Library.CacheReport(); err != nil || report.Bytes > w.limit {
		t.Errorf("the cache has %d bytes: %v", report.Bytes, err)
	}
}

func TestIndexingOverlapsDownloading(t *testing.T) {
	w, firstIndexed, lastAsked := newWorld(t, 2), make(chan struct{}), make(chan struct{})
	// Each waits for the other, so a run that does one thing at a time never ends.
	w.Intercept = func(_ http.ResponseWriter, r *http.Request, _ int, _ []byte) bool {
		if strings.Contains(r.URL.Path, "1.0.1") {
			close(lastAsked)
			<-firstIndexed
		}
		return false
	}
	a := w.archive()
	a.Progress = func(_ string, done, _ int) {
		if done == 1 {
			<-lastAsked
			close(firstIndexed)
		}
	}
	w.expect(a, "1.0.0..1.0.1", oddOne(), "ap", 2)
}

func TestConcurrentRunsShareTheWork(t *testing.T) {
	w := newWorld(t, 10)
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			history, err := w.archive().History(t.Context(), []string{"1.0.0..1.0.9"}, oddOne())
			if err != nil || states(history.Markers[0].Track) != "apapapapap" {
				t.Errorf("%+v: %v", history.Markers, err)
			}
		})
	}
	runs.Wait()
	if _, downloads := w.Counts(); downloads != 10 {
		t.Errorf("%d downloads", downloads)
	}
}

func TestABrokenReleaseStopsNoOtherButADeadRegistryDoes(t *testing.T) {
	w, broken := newWorld(t, 16), "-1.0.1.tgz"
	w.Intercept = func(response http.ResponseWriter, r *http.Request, _ int, _ []byte) bool {
		if strings.HasSuffix(r.URL.Path, broken) {
			http.NotFound(response, r)
		}
		return strings.HasSuffix(r.URL.Path, broken)
	}
	history, err := w.archive().History(t.Context(), []string{"1.0.0..1.0.2"}, oddOne())
	if err != nil || states(history.Markers[0].Track) != "ana" || len(history.Failures) != 1 {
		t.Fatalf("%+v: %v", history, err)
	}
	broken = ".tgz"
	_, err = w.archive().History(t.Context(), []string{"1.0.0..1.0.15"}, oddOne())
	if _, downloads := w.Counts(); err == nil || downloads > 3+mostFailuresInARow+downloadsAhead {
		t.Errorf("%v, after %d downloads", err, downloads)
	}
}

func TestADamagedIndexStartsAgain(t *testing.T) {
	w := newWorld(t, 2)
	w.expect(w.archive(), "1.0.0..1.0.1", oddOne(), "ap", 2)
	at, _ := w.archive().locate()
	for _, size := range []int64{5 << 12, 100} {
		if err := os.Truncate(at.file(), size); err != nil {
			t.Fatal(err)
		}
		w.expect(w.archive(), "1.0.0..1.0.1", oddOne(), "ap", 0)
	}
}

func TestTooManyWordingsAreRefused(t *testing.T) {
	w := newWorld(t, 0)
	var code strings.Builder
	for i := range mostWordings + 1 {
		fmt.Fprintf(&code, `f("odd_one %d");`, i)
	}
	w.PublishScript("1.0.0", buntest.Script("1.0.0", code.String()))
	kinds, _ := list.Select(list.Strings)
	_, err := w.archive().History(t.Context(), []string{"1.0.0"}, Question{Markers: oddOne().Markers, Kind: &kinds[0]})
	if err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Error(err)
	}
}
