package npm

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ccassay/internal/testkit/buntest"
)

// plant writes a five-byte file into the cache, last used some hours ago.
func plant(t *testing.T, cache *Cache, name string, hours time.Duration) {
	t.Helper()
	if err := os.Chtimes(buntest.WriteFile(t, cache.releases(), name, []byte("older")), time.Time{}, time.Now().Add(-hours*time.Hour)); err != nil {
		t.Fatal(err)
	}
}

func TestEvictsTheLeastRecentlyUsed(t *testing.T) {
	s := newStore(scripts(t, "1.0.3").URL, t.TempDir())
	s.Cache.Limit = 15
	plant(t, s.Cache, "1.0.0@script", 9)
	plant(t, s.Cache, "1.0.1@script", 2)
	plant(t, s.Cache, "1.0.2@script", 3)
	assertReads(t, s, "1.0.0", "older")
	assertReads(t, s, "1.0.3", "1.0.3")
	assertHolds(t, s.Cache, "1.0.0@script", "1.0.1@script", "1.0.3@script")
}

func TestBuildOnLoanOutlivesTheCap(t *testing.T) {
	s := newStore(scripts(t, "1.0.0", "1.0.1").URL, t.TempDir())
	s.Cache.Limit = 1
	loan, err := s.Borrow(t.Context(), Build{Version: "1.0.0"})
	if err != nil {
		t.Fatal(err)
	}
	assertReads(t, s, "1.0.1", "1.0.1")
	assertHolds(t, s.Cache, "1.0.0@script")
	loan.Return()
	assertHolds(t, s.Cache)
}

func TestRemovesOnlyItsOwnFiles(t *testing.T) {
	cache := &Cache{Folder: t.TempDir()}
	for name, hours := range map[string]time.Duration{"1.0.0@script": 0, "1.0.0@notes": 9, "thesis.txt": 9, "partial-1": 2, "partial-2": 0} {
		plant(t, cache, name, hours)
	}
	if removed, err := cache.Remove(func(Entry) bool { return true }); len(removed) != 1 || err != nil {
		t.Error(removed, err)
	}
	assertHolds(t, cache, "1.0.0@notes", "partial-2", "thesis.txt")
}

func TestCacheSettings(t *testing.T) {
	for _, c := range []struct{ flag, limit, want string }{
		{"", "", "variable 10000000000"},
		{"flag", "1.5 GiB", "flag 1610612736"},
		{"", "plenty", `CCASSAY_CACHE_MAX is "plenty", which is not a size such as 10GB`},
		{"", "10EB", `CCASSAY_CACHE_MAX is "10EB", which is not a size such as 10GB`},
	} {
		environment := map[string]string{"CCASSAY_CACHE_DIR": "variable", "CCASSAY_CACHE_MAX": c.limit}
		cache, err := NewCache(c.flag, func(name string) string { return environment[name] })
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
	s := newStore(scripts(t, "1.0.0").URL, "")
	var err error
	if s.Cache, err = NewCache("", noEnvironment); err != nil {
		t.Fatal(err)
	}
	_, err = read(t, s, "1.0.0")
	assertFails(t, err, "pass --cache-dir")
}

func TestDamagedListOfVersionsIsFetchedAgain(t *testing.T) {
	s := newStore(scripts(t, "1.0.0", "1.0.1", "1.0.2").URL, t.TempDir())
	buntest.WriteFile(t, s.Cache.releases(), filepath.Base(s.Cache.catalogPath(Script)), []byte("1.0.2\n1.0.0\n\x00\x00\x00\n1.0.2"))
	if builds, err := s.Between(t.Context(), "", "1.0.0", "1.0.2"); len(builds) != 3 {
		t.Error(builds, err)
	}
}
