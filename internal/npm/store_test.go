package npm

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccassay/internal/cache"
	"ccassay/internal/parallel"
	"ccassay/internal/testkit/npmtest"
)

// newStore is one run of the program, outside any project, on the cache in folder.
func newStore(registry, folder string, environ ...string) *Store {
	s := NewStore(&cache.Cache{Folder: folder, Limit: 1 << 30}, environ, func(string) {})
	s.Settings.Flag, s.Settings.Folder, s.Patience = registry, "", Patience{Silence: time.Minute, Attempts: 3}
	return s
}

// scripts publishes versions whose cli.js is their own five-byte number.
func scripts(t *testing.T, versions ...string) *npmtest.Registry {
	registry := npmtest.NewRegistry(t)
	for _, version := range versions {
		registry.PublishScript(version, version)
	}
	return registry
}

// read borrows a build that is written as an argument, and returns its content.
func read(t *testing.T, s *Store, argument string) (string, error) {
	version, platform, _ := strings.Cut(argument, "@")
	loan, err := s.Borrow(t.Context(), Build{version, platform})
	if err != nil {
		return "", err
	}
	defer loan.Return()
	content, err := os.ReadFile(loan.Path)
	return string(content), err
}

func assertReads(t *testing.T, s *Store, argument, want string) {
	t.Helper()
	if got, err := read(t, s, argument); got != want || err != nil {
		t.Errorf("%s holds %.40q (%v), want %.40q", argument, got, err, want)
	}
}

func assertFails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// assertHolds checks every file of the cache but the lists of versions, partial files included.
func assertHolds(t *testing.T, c *cache.Cache, want ...string) {
	t.Helper()
	var got []string
	err := filepath.WalkDir(c.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(filepath.Base(filepath.Dir(path)), CatalogsArea) {
			got = append(got, entry.Name())
		}
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the cache holds %v (%v), want %v", got, err, want)
	}
}

func TestBareVersionIsWhatNpmWouldInstall(t *testing.T) {
	registry, executables := scripts(t, "1.0.0"), map[string]string{}
	for _, platform := range Platforms {
		executables[platform] = "for " + platform
	}
	registry.PublishExecutables("2.0.0", executables)
	s := newStore(registry.URL, t.TempDir())
	assertReads(t, s, "1.0.0", "1.0.0")
	assertReads(t, s, "2.0.0", "for "+HostPlatform())
	for platform, want := range executables {
		assertReads(t, s, "2.0.0@"+platform, want)
	}
	if _, downloads := registry.Counts(); downloads != 1+8 {
		t.Errorf("%d downloads for a script and eight platforms", downloads)
	}
}

func TestCachedVersionNeedsNoNetwork(t *testing.T) {
	for _, untagged := range []bool{false, true} {
		registry, folder := npmtest.NewRegistry(t), t.TempDir()
		registry.Untagged = untagged
		registry.PublishScript("1.0.0", "script")
		registry.PublishExecutables("2.0.0", map[string]string{HostPlatform(): "executable"})
		assertReads(t, newStore(registry.URL, folder), "1.0.0", "script")
		assertReads(t, newStore(registry.URL, folder), "2.0.0@"+HostPlatform(), "executable")

		later := newStore("", folder) // with no registry, any request fails
		builds, err := later.Between(t.Context(), "", "1.0.0", "2.0.0")
		missing, failure := later.Prepare(t.Context(), builds)
		if len(builds) != 2 || missing != 0 || err != nil || failure != nil {
			t.Errorf("untagged %v: %v, %d missing: %v, %v", untagged, builds, missing, err, failure)
		}
		assertReads(t, later, "1.0.0", "script")
		assertReads(t, later, "2.0.0", "executable")
	}
}

func TestOfflineMakesNoRequest(t *testing.T) {
	registry := scripts(t, "1.0.0")
	s := newStore(registry.URL, t.TempDir())
	s.Offline = true
	_, err := read(t, s, "1.0.0")
	assertFails(t, err, "1.0.0 is not in the cache, and --offline")
	_, err = s.Catalog(t.Context(), Script)
	assertFails(t, err, "no list of published versions is in the cache")
	if requests, _ := registry.Counts(); requests != 0 {
		t.Errorf("%d requests", requests)
	}
}

func TestUnpublishedVersionNamesItsNeighboursBeforeAnyDownload(t *testing.T) {
	registry := scripts(t, "1.0.2", "1.0.10")
	registry.PublishExecutables("2.0.0", map[string]string{"win32-x64": "x"})
	for build, want := range map[Build]string{
		{"1.0.9", ""}:             "1.0.9 is not published; its published neighbours are 1.0.2 and 1.0.10",
		{"0.0.1", ""}:             "the oldest is 1.0.2",
		{"3.0.0", ""}:             "the newest is 2.0.0",
		{"1.0.2", "win32-x64"}:    "1.0.2 is not published for win32-x64; the oldest is 2.0.0",
		{"2.0.0", "darwin-arm64"}: "claude-code-darwin-arm64",
	} {
		_, err := newStore(registry.URL, t.TempDir()).Prepare(t.Context(), []Build{{Version: "1.0.2"}, build})
		assertFails(t, err, want)
	}
	if _, downloads := registry.Counts(); downloads != 0 {
		t.Errorf("%d downloads", downloads)
	}
}

func TestRangeAsksAgainForAnEndThatTheCachedListLacks(t *testing.T) {
	registry, folder := scripts(t, "1.0.1", "1.0.2"), t.TempDir()
	assertReads(t, newStore(registry.URL, folder), "1.0.1", "1.0.1")
	for _, version := range []string{"1.0.9", "1.0.10", "1.1.0"} {
		registry.PublishScript(version, version)
	}
	later := newStore(registry.URL, folder)
	if builds, err := later.Between(t.Context(), "", "1.0.2", "1.0.10"); fmt.Sprint(builds) != "[1.0.2 1.0.9 1.0.10]" {
		t.Error(builds, err)
	}
	_, err := later.Between(t.Context(), "", "1.0.3", "1.0.4")
	assertFails(t, err, "neighbours are 1.0.2 and 1.0.9")
}

func TestConcurrentRunsLeaveOneWholeEntry(t *testing.T) {
	registry, folder, script := npmtest.NewRegistry(t), t.TempDir(), noise(3<<20)
	registry.PublishScript("1.0.0", script)
	var halfway sync.WaitGroup
	halfway.Add(2)
	registry.Intercept = inTwoHalves(func() { halfway.Done(); halfway.Wait() })
	_ = parallel.Limited(2, 2, func(int) error {
		assertReads(t, newStore(registry.URL, folder), "1.0.0", script)
		return nil
	})
	assertHolds(t, &cache.Cache{Folder: folder}, "1.0.0@script")
}

func TestBuildThatIsNamedTwiceIsDownloadedOnce(t *testing.T) {
	registry := scripts(t, "1.0.0")
	s := newStore(registry.URL, t.TempDir())
	_ = parallel.Limited(4, 4, func(int) error {
		assertReads(t, s, "1.0.0", "1.0.0")
		return nil
	})
	if _, downloads := registry.Counts(); downloads != 1 {
		t.Errorf("%d downloads", downloads)
	}
}

func TestTarballOnDiskIsUnpackedOnlyWhileOnLoan(t *testing.T) {
	s, path := newStore("", t.TempDir()), t.TempDir()+"/any name"
	if err := os.WriteFile(path, npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: "run();"}), 0o644); err != nil {
		t.Fatal(err)
	}
	loan, err := s.Unpack(t.Context(), path)
	if content, _ := os.ReadFile(loan.Path); err != nil || string(content) != "run();" || !IsTarball(path) || IsTarball(loan.Path) {
		t.Fatalf("%q, %v", content, err)
	}
	loan.Return()
	assertHolds(t, s.Cache)
}
