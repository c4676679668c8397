package library

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/npm"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// publishingLarge has a build with source and one without, each large enough to get shortcuts.
func publishingLarge(t *testing.T) *Library {
	padding := buntest.Module{Name: "padding.txt", Kind: buntest.Text, Contents: strings.Repeat("padding ", 1<<19)}
	manual := buntest.Module{Name: "manual.md.zst", Kind: buntest.Zstd, Contents: "in_the_manual"}
	registry := npmtest.NewRegistry(t)
	for version, build := range map[string]buntest.Executable{
		"2.0.0": buntest.Source("2.0.0", `say("first_marker")`, padding, manual),
		"2.0.1": buntest.Compiled("2.0.1", buntest.Image{Literals: []string{"first_marker"}}, padding, manual),
	} {
		registry.PublishExecutables(version, map[string]string{"linux-x64": string(build.Bytes())})
	}
	return newLibrary(t, map[string]string{"npm_config_registry": registry.URL})
}

func expectCounts(t *testing.T, l *Library, version, when, want string) {
	t.Helper()
	err := l.With(t.Context(), version+"@linux-x64", func(r *release.Release) error {
		var counts []int
		for _, found := range query.New(&r.Program).Find([]query.Pattern{{Text: "first_marker"}, {Text: "other_marker"}, {Text: "in_the_manual"}}, 0) {
			counts = append(counts, found.Count)
		}
		if fmt.Sprint(counts) != want || r.Version != version {
			t.Errorf("%s: got %v in %s, want %s in %s", when, counts, r.Version, want, version)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func rewrite(t *testing.T, path string, edit func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = os.WriteFile(path, edit(content), 0o600)
	}
	if err == nil { // a test is quicker than the clock of some file systems
		err = os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute))
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestShortcutsNeverChangeAnAnswer(t *testing.T) {
	for _, version := range []string{"2.0.0", "2.0.1"} {
		l := publishingLarge(t)
		expectCounts(t, l, version, "first", "[1 0 1]")
		shortcuts, _ := l.Store.Area(ShortcutsArea)
		if entries := shortcuts.Entries(); len(entries) != 2 {
			t.Fatalf("%s has the shortcuts %v, want two", version, entries)
		}
		expectCounts(t, l, version, "second", "[1 0 1]")
		for damage, edit := range map[string]func([]byte) []byte{
			"cut":    func(stored []byte) []byte { return stored[:len(stored)/2] },
			"zeroed": func(stored []byte) []byte { clear(stored[min(64, len(stored)):]); return stored },
		} {
			for _, entry := range shortcuts.Entries() {
				path, _ := shortcuts.Find(entry.Name)
				rewrite(t, path, edit)
			}
			expectCounts(t, l, version, damage, "[1 0 1]")
		}
		if _, err := l.CleanCache(t.Context(), []string{version}); err != nil || shortcuts.Entries() != nil {
			t.Errorf("cleaning %s leaves %v: %v", version, shortcuts.Entries(), err)
		}
		expectCounts(t, l, version, "cleaned", "[1 0 1]")
		releases, _ := l.Store.Area(npm.ReleasesArea)
		path, _ := releases.Find(version + "@linux-x64")
		rewrite(t, path, func(file []byte) []byte {
			return bytes.ReplaceAll(file, []byte("first_marker"), []byte("other_marker"))
		})
		expectCounts(t, l, version, "edited", "[0 1 1]")
	}
}

func TestShortcutsEvictNoRelease(t *testing.T) {
	l := publishingLarge(t)
	if _, err := describe(t, l, "2.0.0@linux-x64"); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, l, "2.0.1", "first", "[1 0 1]")
	l.Store.Cache.Limit = 1
	expectCounts(t, l, "2.0.0", "in a full cache", "[1 0 1]")
	shortcuts, _ := l.Store.Area(ShortcutsArea)
	if len(l.Cached()) != 2 || len(shortcuts.Entries()) != 1 {
		t.Errorf("left %v and %v, want both releases and the newest shortcut", l.Cached(), shortcuts.Entries())
	}
}
