package npm

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

func TestCacheNeverServesOneRegistryForAnother(t *testing.T) {
	first, second, folder := scripts(t, "1.0.0", "1.0.1", "1.0.2"), npmtest.NewRegistry(t), t.TempDir()
	second.PublishScript("1.0.0", "other bytes")
	second.PublishScript("1.0.2", "other bytes")
	assertReads(t, newStore(first.URL, folder), "1.0.0", "1.0.0")
	offline := func(registry string) *Store {
		s := newStore(registry, folder)
		s.Offline, s.Settings.Fallback = true, "https://built-in.invalid"
		return s
	}
	_, err := read(t, offline(second.URL), "1.0.0")
	assertFails(t, err, "is not in the cache")
	_, err = offline(second.URL).Catalog(t.Context(), Script)
	assertFails(t, err, "no list of published versions")
	assertReads(t, offline(""), "1.0.0", "1.0.0")

	builds, err := newStore(second.URL, folder).Between(t.Context(), "", "1.0.0", "1.0.2")
	if len(builds) != 2 {
		t.Error(builds, err)
	}
	assertReads(t, newStore(second.URL, folder), "1.0.0", "other bytes")
	assertReads(t, offline(strings.Replace(first.URL, "http://", "HTTP://user:password@", 1)+"/"), "1.0.0", "1.0.0")
	_, err = read(t, offline(""), "1.0.0")
	assertFails(t, err, "several registries")
}

func TestWithNoRegistryTheErrorSaysWhereToFindOne(t *testing.T) {
	_, err := read(t, newStore("", t.TempDir()), "1.0.0")
	assertFails(t, err, "'npm config get registry' prints the address")
	s := newStore("", t.TempDir())
	s.Settings.Fallback = scripts(t, "1.0.0").URL
	assertReads(t, s, "1.0.0", "1.0.0")
}

func TestDownloadRemovesReleasesOfNoRegistry(t *testing.T) {
	s := newStore(scripts(t, "1.0.0").URL, t.TempDir())
	for _, name := range []string{"1.0.0@script", "2.0.0@linux-x64", "versions-script", "partial-123", "1.0.0@notes", "versions-of-my-thesis"} {
		buntest.WriteFile(t, s.Cache.Folder, "releases/"+name, []byte("unknown"))
	}
	assertReads(t, s, "1.0.0", "1.0.0")
	assertHolds(t, s.Cache, "1.0.0@script", "1.0.0@notes", "versions-of-my-thesis")
}

func TestBuildOnLoanOutlivesTheLimit(t *testing.T) {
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

func TestDamagedListOfVersionsIsFetchedAgain(t *testing.T) {
	s := newStore(scripts(t, "1.0.0", "1.0.1", "1.0.2").URL, t.TempDir())
	catalogs, _ := s.catalogs()
	path, _ := catalogs.Find(Script)
	buntest.WriteFile(t, filepath.Dir(path), Script, []byte("1.0.2\n1.0.0\n\x00\x00\x00\n1.0.2"))
	builds, err := s.Between(t.Context(), "", "1.0.0", "1.0.2")
	if len(builds) != 3 {
		t.Error(builds, err)
	}
}

func TestBadListOfVersions(t *testing.T) {
	for want, body := range map[string]string{
		"is not a list of versions":            "<html>Please sign in",
		"the registry lists no version at all": `{"versions":{"../up":{},"1.0":{}}}`,
		"over the limit of 16 MiB":             `{"readme":"` + strings.Repeat("x", maxPackument) + `"}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }))
		_, err := read(t, newStore(server.URL, t.TempDir()), "1.0.0")
		assertFails(t, err, want)
		server.Close()
	}
}
