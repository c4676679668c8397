package library

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ccassay/finders/check/builtin"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/npm"
	"ccassay/internal/parallel"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// publishing has 1.0.1 to 1.0.9 as scripts, without 1.0.5, and 2.0.0 as an executable of an unknown image format.
func publishing(t *testing.T) *Library {
	registry := npmtest.NewRegistry(t)
	for _, patch := range "12346789" {
		registry.PublishScript("1.0."+string(patch), buntest.Script("1.0."+string(patch), "run();"))
	}
	registry.PublishExecutables("2.0.0", map[string]string{"win32-x64": string(buntest.Compiled("2.0.0", buntest.Image{Format: 9}).Bytes())})
	registry.Tag("stable", "1.0.7")
	registry.Tag("LTS-1.x", "1.0.2")
	registry.Tag("shadowed", "1.0.2")
	return newLibrary(t, map[string]string{"npm_config_registry": registry.URL})
}

func TestResolve(t *testing.T) {
	t.Chdir(tree(t, map[string]string{"1.0.1": "a", "a..b": "a", "stable": "a", "shadowed": "a"}))
	l := publishing(t)
	for argument, want := range map[string]string{
		"V1.0.1":                  "[1.0.1]",
		"./1.0.1":                 "[./1.0.1]",
		"a..b":                    "[a..b]",
		"Latest":                  "[2.0.0]",
		"Stable":                  "[1.0.7]",
		"stable..previous":        "[1.0.7 1.0.8 1.0.9]",
		"lts-1.x":                 "[1.0.2]",
		"shadowed":                "[shadowed]",
		"next":                    "[] the registry has no tag next (it has LTS-1.x, latest, shadowed, stable)",
		"claude":                  "[] claude: no such file, and not a version (2.1.84); as for a tag, the registry has no tag claude",
		"cli.js":                  "[] cli.js: no such file, and not a version (2.1.84), a range",
		"previous":                "[1.0.9]",
		"latest@WIN32-x64":        "[2.0.0@win32-x64]",
		"1.0.4..1.0.6":            "[1.0.4 1.0.6]",
		"1.0.8..latest":           "[1.0.8 1.0.9 2.0.0]",
		"1.0.1..2.0.0@win32-x64":  "[2.0.0@win32-x64]",
		"1.0":                     "[] 1.0: no such file, and not a version",
		"1.0.1@../../x":           "[] 1.0.1@../../x: no such file",
		"1.0.5..1.0.5":            "[] 1.0.5 is not published",
		"1.0.1@amiga":             "[] bad release 1.0.1@amiga: the platforms are darwin-arm64",
		"1.0.2..1.0.1":            "[] bad release 1.0.2..1.0.1: a range goes from the older",
		"1.0.1@a..1.0.2@darwin-b": "[] bad release 1.0.1@a..1.0.2@darwin-b: a range has one platform",
	} {
		if references, err := l.Resolve(t.Context(), argument); !strings.HasPrefix(fmt.Sprint(references, err), want) {
			t.Errorf("%s: got %v and %v, want %s", argument, references, err, want)
		}
	}
	if _, err := describe(t, l, "1.0.1..1.0.2"); !errors.Is(err, ErrArgument) {
		t.Errorf("a range for one release: %v", err)
	}
}

func TestRangeLargerThanTheCacheCompletes(t *testing.T) {
	l := publishing(t)
	l.Store.Cache.Limit = 60 // two scripts
	got, err := Map(t.Context(), l, []string{"1.0.9", "1.0.1..1.0.9", "2.0.0@win32-x64"}, func(r *release.Release) (string, error) { return r.Version, nil })
	if !slices.Equal(got, strings.Fields("1.0.9 1.0.1 1.0.2 1.0.3 1.0.4 1.0.6 1.0.7 1.0.8 1.0.9 2.0.0")) {
		t.Error(got, err)
	}
	if report, err := l.CacheReport(); report.Bytes > report.Limit || err != nil {
		t.Errorf("%+v, %v", report, err)
	}
}

func TestDamagedCacheEntrySaysHowToReplaceIt(t *testing.T) {
	l := publishing(t)
	releases, _ := l.Store.Area(npm.ReleasesArea)
	path, _ := releases.Find("1.0.1@script")
	buntest.WriteFile(t, filepath.Dir(path), filepath.Base(path), []byte("\x00"))
	if _, err := describe(t, l, "1.0.1"); !strings.Contains(fmt.Sprint(err), "ccassay cache clean 1.0.1") {
		t.Fatal(err)
	}
	_, err := l.CleanCache(t.Context(), []string{"1.0.1"})
	if d, failure := describe(t, l, "1.0.1"); d.Version != "1.0.1" {
		t.Error(err, failure)
	}
}

func TestPreviousIsNeverAPrerelease(t *testing.T) {
	registry := npmtest.NewRegistry(t)
	for _, version := range []string{"1.0.0", "1.0.1-beta.1", "1.0.1-rc.1", "1.0.2", "1.0.1"} {
		registry.PublishScript(version, "")
	}
	references, err := newLibrary(t, map[string]string{"npm_config_registry": registry.URL}).Resolve(t.Context(), "previous", "latest")
	if fmt.Sprint(references) != "[1.0.0 1.0.1]" {
		t.Error(references, err)
	}
}

func TestProgramOfAnotherVersionIsNotCountedUnderThePublishedOne(t *testing.T) {
	registry := npmtest.NewRegistry(t)
	registry.PublishScript("1.0.1", buntest.Script("1.0.0", "run();"))
	_, err := describe(t, newLibrary(t, map[string]string{"npm_config_registry": registry.URL}), "1.0.1")
	if !strings.Contains(fmt.Sprint(err), "1.0.1: the tarball goes by version 1.0.1, but holds 1.0.0") {
		t.Error(err)
	}
}

func TestAFileThatIsCutWhileItIsReadGivesNoAnswer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be cut there")
	}
	for name, work := range map[string]func(*release.Release){
		"read after the cut":  func(r *release.Release) { builtin.Checks().Read(query.New(&r.Program)) },
		"read before the cut": func(*release.Release) {},
	} {
		path := filepath.Join(tree(t, map[string]string{"cli.js": buntest.Script("1.0.1", strings.Repeat("run();", 1<<14))}), "cli.js")
		err := newLibrary(t, nil).Use(t.Context(), Reference{Path: path}, func(r *release.Release) error {
			err := os.Truncate(path, 0)
			work(r)
			return err
		})
		if !errors.Is(err, parallel.ErrFileChanged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
