package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"ccassay/internal/testkit/buntest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(content string) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteString(content)
		return err
	}
}

// folder writes the content twice, as a and as sub/b.
func folder(content string) func(string) error {
	return func(path string) error {
		return errors.Join(os.Mkdir(filepath.Join(path, "sub"), 0o755),
			os.WriteFile(filepath.Join(path, "a"), []byte(content), 0o644), os.WriteFile(filepath.Join(path, "sub", "b"), []byte(content), 0o644))
	}
}

// age makes everything at or below path some hours old.
func age(t *testing.T, path string, hours time.Duration) {
	t.Helper()
	must(t, filepath.Walk(path, func(path string, _ os.FileInfo, err error) error {
		return errors.Join(err, os.Chtimes(path, time.Now().Add(-hours*time.Hour), time.Now().Add(-hours*time.Hour)))
	}))
}

// plant writes a five-byte entry that was last used some hours ago.
func plant(t *testing.T, area Area, name string, hours time.Duration) {
	t.Helper()
	age(t, buntest.WriteFile(t, area.folder(), name, []byte("older")), hours)
}

// assertHolds checks the entries, as NAME:BYTES, and that nothing partial is left.
func assertHolds(t *testing.T, c *Cache, want string) {
	t.Helper()
	entries, err := c.Entries()
	got, _ := filepath.Glob(filepath.Join(c.Folder, partialPrefix+"*"))
	for _, entry := range entries {
		got = append(got, fmt.Sprint(entry.Name, ":", entry.Bytes))
	}
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("the cache holds %v (%v), want %s", got, err, want)
	}
}

func TestEntriesAreFoundOnlyInTheirAreaAndRegistry(t *testing.T) {
	c := &Cache{Folder: filepath.Join(t.TempDir(), "new"), Limit: 100}
	assertHolds(t, c, "")
	areas := []Area{c.Area("a"), c.Area("b"), c.Area("a"), c.Area("a")}
	areas[2].Registry, areas[3].Registry = strings.Repeat("1", KeyLength), strings.Repeat("2", KeyLength)
	for i, area := range areas {
		if _, found := area.Find("x"); found || area.Has("x") {
			t.Errorf("%+v has the entry of another", area)
		}
		must(t, area.WriteFile("x", file(strings.Repeat("x", i))))
	}
	assertHolds(t, c, "x:0 x:1 x:2 x:3")
}

func TestWritingReplacesAWholeEntryOrNothing(t *testing.T) {
	c, failure := &Cache{Folder: t.TempDir(), Limit: 100}, errors.New("the disk is full")
	area := c.Area("a")
	for _, content := range []string{"first", "2nd"} {
		must(t, area.WriteFile("file", file(content)))
		must(t, area.WriteFolder("folder", folder(content)))
	}
	for _, err := range []error{
		area.WriteFile("file", func(f *os.File) error { return errors.Join(file("half")(f), failure) }),
		area.WriteFolder("folder", func(path string) error { return errors.Join(folder("half")(path), failure) }),
	} {
		if !errors.Is(err, failure) {
			t.Error(err)
		}
	}
	assertHolds(t, c, "file:3 folder:6")
}

// Windows refuses to replace a file that is open.
func TestWritingAnEntryThatAnotherRunHasOpenSucceeds(t *testing.T) {
	c := &Cache{Folder: t.TempDir(), Limit: 100}
	must(t, c.Area("a").WriteFile("x", file("same")))
	path, _ := c.Area("a").Find("x")
	inUse, err := os.Open(path)
	must(t, err)
	defer inUse.Close()
	must(t, c.Area("a").WriteFile("x", file("same")))
	assertHolds(t, c, "x:4")
}

func TestNameCannotLeaveItsArea(t *testing.T) {
	c := &Cache{Folder: t.TempDir(), Limit: 100}
	for _, name := range []string{"", ".", "..", "../x", "a/b", `a\b`, "a:b"} {
		if c.Area("a").WriteFile(name, file("x")) == nil || c.Area(name).WriteFolder("a", folder("x")) == nil || c.Area("a").Has(name) {
			t.Errorf("%q is taken as a name", name)
		}
	}
	assertHolds(t, c, "")
}

func TestEvictsTheLeastRecentlyUsedAndLastingEntriesLast(t *testing.T) {
	c := &Cache{Folder: t.TempDir(), Limit: 20}
	releases, graphs, index := c.Area("releases"), c.Area("graphs"), c.Area("index")
	index.Lasting = true
	must(t, graphs.WriteFolder("graph", folder("ab")))
	age(t, graphs.folder(), 5)
	plant(t, index, "oldest", 99)
	plant(t, releases, "used", 9)
	plant(t, releases, "recent", 2)
	releases.Find("used")
	must(t, releases.WriteFile("new", file("12345")))
	assertHolds(t, c, "oldest:5 new:5 recent:5 used:5")
	must(t, index.WriteFile("large", file(strings.Repeat("x", 15))))
	assertHolds(t, c, "large:15 oldest:5")
	must(t, index.WriteFile("more", file("x")))
	assertHolds(t, c, "large:15 more:1")
}

func TestHeldEntryOutlivesTheLimitAndCostsNoLastingOne(t *testing.T) {
	c := &Cache{Folder: t.TempDir(), Limit: 6}
	releases, index := c.Area("releases"), c.Area("index")
	index.Lasting = true
	plant(t, index, "kept", 9)
	release := releases.Hold("large")
	must(t, releases.WriteFile("large", file("1234567")))
	assertHolds(t, c, "kept:5 large:7")
	release()
	assertHolds(t, c, "kept:5")
}

func TestRemovesOnlyItsOwnFiles(t *testing.T) {
	c := &Cache{Folder: t.TempDir()}
	plant(t, c.Area("a"), "entry", 0)
	for name, want := range map[string]struct {
		hours time.Duration
		stays bool
	}{
		"thesis.txt": {9, true}, "partial-results": {9, true}, "registry-notes/a/b": {9, true}, "a/b/c": {9, true},
		partialPrefix + "killed": {2, false}, partialPrefix + "folder/a": {2, false}, partialPrefix + "running/a": {0, true},
	} {
		path := buntest.WriteFile(t, c.Folder, name, nil)
		top, _, _ := strings.Cut(name, "/")
		age(t, filepath.Join(c.Folder, top), 9)
		age(t, path, want.hours)
		defer func() {
			if exists(path) != want.stays {
				t.Errorf("%s stays: %v", name, !want.stays)
			}
		}()
	}
	removed, err := c.Remove(func(Entry) bool { return true })
	if len(removed) != 1 || err != nil {
		t.Error(removed, err)
	}
}

func TestConcurrentRunsNeverLeaveHalfAFolder(t *testing.T) {
	shared := t.TempDir()
	var runs sync.WaitGroup
	for run := range 4 {
		runs.Go(func() {
			area := (&Cache{Folder: shared, Limit: 100}).Area("a")
			for range 10 {
				if err := area.WriteFolder("x", folder(fmt.Sprint(run))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	runs.Wait()
	assertHolds(t, &Cache{Folder: shared}, "x:2")
}

func TestSettings(t *testing.T) {
	for _, c := range []struct{ flag, limit, want string }{
		{"", "", "variable 10000000000"},
		{"flag", "1.5 GiB", "flag 1610612736"},
		{"", "plenty", `CCASSAY_CACHE_MAX is "plenty", which is not a size such as 10GB`},
		{"", "10EB", `CCASSAY_CACHE_MAX is "10EB", which is not a size such as 10GB`},
	} {
		environment := map[string]string{"CCASSAY_CACHE_DIR": "variable", "CCASSAY_CACHE_MAX": c.limit}
		cache, err := New(c.flag, func(name string) string { return environment[name] })
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(cache.Folder, " ", cache.Limit)
		}
		if got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestMissingHomeFailsOnlyWhatNeedsTheCache(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	c, err := New("", func(string) string { return "" })
	must(t, err)
	if err := c.Area("a").WriteFile("x", file("x")); !strings.Contains(fmt.Sprint(err), "pass --cache-dir") {
		t.Error(err)
	}
}
