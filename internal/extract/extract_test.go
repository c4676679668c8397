package extract

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders/release"
	"ccassay/internal/testkit/buntest"
)

func extractFile(t *testing.T, file []byte, options Options) (release.Manifest, error) {
	t.Helper()
	r, err := release.Open(buntest.WriteFile(t, t.TempDir(), "claude", file))
	if err != nil {
		return release.Manifest{}, err
	}
	defer func() { _ = r.Close() }()
	return Extract(t.Context(), r, options)
}

// filesIn maps each regular file below folder to its content.
func filesIn(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(folder, name))
			files[name] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// assertExtracts also holds the manifest to the files, and returns it.
func assertExtracts(t *testing.T, file []byte, options Options, want map[string]string) (manifest release.Manifest) {
	t.Helper()
	if _, err := extractFile(t, file, options); err != nil {
		t.Fatal(err)
	}
	got := filesIn(t, options.Folder)
	if err := json.Unmarshal([]byte(got[release.ManifestName]), &manifest); err != nil || len(manifest.Files) != len(want) {
		t.Fatalf("%v in %s", err, got[release.ManifestName])
	}
	delete(got, release.ManifestName)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, listed := range manifest.Files {
		if content, exists := got[listed.Path]; !exists || listed.Bytes != int64(len(content)) {
			t.Errorf("the manifest lists %+v", listed)
		}
	}
	return manifest
}

func asset(name, contents string) buntest.Module {
	return buntest.Module{Name: name, Kind: buntest.File, Contents: contents}
}

func TestWritesWhatWentIn(t *testing.T) {
	modules, want := buntest.SampleModules(), map[string]string{}
	for i, name := range []string{"cli.js", "lib/wide.js", "latin.txt", "wide.txt", "native.bin", "guide.md"} {
		want[name] = modules[i].Contents
	}
	for _, layout := range buntest.Layouts {
		manifest := assertExtracts(t, buntest.Executable{Layout: layout, Modules: modules}.Bytes(), Options{Folder: t.TempDir() + "/new/folder"}, want)
		if !manifest.HasSource || !manifest.Files[0].Entry || manifest.Files[5].Stored != "zstd" {
			t.Errorf("%v: %+v", layout, manifest)
		}
	}
	assertExtracts(t, []byte(want["cli.js"]), Options{Folder: t.TempDir()}, map[string]string{"cli.js": want["cli.js"]})
}

func TestCompiledBuildGivesItsAssetsAndWhatElseIsKnown(t *testing.T) {
	image := buntest.Image{Literals: []string{"two\nlines", "雪", "雪"}, Arrays: []buntest.Array{buntest.Ints(4, 7, 20)}}
	manifest := assertExtracts(t, buntest.Compiled("1.0.0", image, asset("arrays.txt", "an asset")).Bytes(), Options{Folder: t.TempDir()}, map[string]string{
		"strings.jsonl": `"two\nlines"` + "\n\"雪\"\n\"1.0.0 (Claude Code)\"\n\"1.0.0 (built " + buntest.BuildTime + ")\"\n",
		"arrays.txt":    "[4,7,20]\n",
		"arrays~1.txt":  "an asset",
	})
	if manifest.HasSource || !strings.Contains(fmt.Sprint(manifest.Notes), "There is no source") {
		t.Errorf("%+v", manifest)
	}
	image.Format = 9
	manifest = assertExtracts(t, buntest.Compiled("1.0.0", image, asset("a.txt", "kept")).Bytes(), Options{Folder: t.TempDir()}, map[string]string{"a.txt": "kept"})
	if !strings.Contains(fmt.Sprint(manifest.Notes), "Its strings are unknown") {
		t.Errorf("%+v", manifest)
	}
}

func TestPrettyKeepsSourceThatItCannotLayOut(t *testing.T) {
	file := buntest.Executable{Modules: []buntest.Module{{Name: "a.js", Contents: "a();b();"}, {Name: "b.js", Contents: "a();b("}}}.Bytes()
	options := Options{Folder: t.TempDir(), Pretty: true, Force: true}
	assertExtracts(t, file, options, map[string]string{"a.js": "a();\nb();\n", "b.js": "a();b("})
	if result, err := extractFile(t, file, options); !strings.Contains(fmt.Sprint(result.Notes), "b.js is not laid out") {
		t.Error(result.Notes, err)
	}
}

func TestNoNameLeavesTheFolderOrReplacesAnotherFile(t *testing.T) {
	names := []string{"../up", `..\..\up`, "/abs", "a/../../up", "", ".", "same", "same", "SAME", "same/below", release.ManifestName, ".git/config", "C:/x"}
	modules := []buntest.Module{{Name: "cli", Contents: "run();"}}
	for i, name := range names {
		modules = append(modules, asset(name, fmt.Sprint(i)))
	}
	parent := t.TempDir()
	result, err := extractFile(t, buntest.Executable{Modules: modules}.Bytes(), Options{Folder: parent + "/a/b"})
	got := filesIn(t, parent)
	if err != nil || len(got) != len(modules)+1 {
		t.Fatal(got, err)
	}
	for i, file := range result.Files {
		if got["a/b/"+file.Path] != modules[i].Contents {
			t.Errorf("%q is not at %q", modules[i].Name, file.Path)
		}
	}
}

func TestReplacesFilesOnlyWhenForced(t *testing.T) {
	file := buntest.Source("1.0.0", "run();", asset("lib/a.txt", "new")).Bytes()
	for _, name := range []string{"lib/a.txt", release.ManifestName} {
		folder := t.TempDir()
		buntest.WriteFile(t, folder, name, []byte("mine"))
		buntest.WriteFile(t, folder, "other.txt", []byte("mine"))
		_, err := extractFile(t, file, Options{Folder: folder})
		if got := filesIn(t, folder); !strings.Contains(fmt.Sprint(err), "--force") || !cmp.Equal(got, map[string]string{name: "mine", "other.txt": "mine"}) {
			t.Errorf("%s: %v, leaving %v", name, err, got)
		}
		_, err = extractFile(t, file, Options{Folder: folder, Force: true})
		if got := filesIn(t, folder); err != nil || got["lib/a.txt"] != "new" || got[name] == "mine" || got["other.txt"] != "mine" {
			t.Errorf("%s, forced: %v, leaving %v", name, err, got)
		}
	}
}

func TestNeverWritesThroughALink(t *testing.T) {
	file := buntest.Source("1.0.0", "run();", asset("lib/a.txt", "new")).Bytes()
	for _, force := range []bool{false, true} {
		for _, c := range []struct {
			link         func(target, name string) error
			name, target string
		}{{os.Symlink, "cli.js", "a.txt"}, {os.Symlink, "cli.js", "absent"}, {os.Symlink, "lib", "."}, {os.Link, "cli.js", "a.txt"}} {
			folder, outside := t.TempDir(), t.TempDir()
			buntest.WriteFile(t, outside, "a.txt", []byte("mine"))
			if err := c.link(filepath.Join(outside, c.target), filepath.Join(folder, c.name)); err != nil {
				t.Skip("this system makes no links: ", err)
			}
			_, err := extractFile(t, file, Options{Folder: folder, Force: force})
			if got := filesIn(t, outside); !cmp.Equal(got, map[string]string{"a.txt": "mine"}) || (err == nil) != (force && c.name != "lib") {
				t.Errorf("%s to %s, force %v: %v, leaving %v", c.name, c.target, force, err, got)
			}
		}
	}
}

// overlapping has 99,000 modules that are each the same 12 MB: over a terabyte in all.
func overlapping() []byte {
	const count, size, recordSize = 99_000, 12 << 20, 52
	executable := buntest.Executable{Modules: append(slices.Repeat([]buntest.Module{asset("a", "")}, count), buntest.Module{Name: "cli", Contents: strings.Repeat(";", size)})}
	payload := executable.Payload()
	table := payload[binary.LittleEndian.Uint32(payload[len(payload)-40:]):]
	for i := range count {
		copy(table[i*recordSize+8:][:8], table[count*recordSize+8:])
	}
	return executable.Around(payload)
}

func TestRefusesBombsAndLeavesNothing(t *testing.T) {
	with := func(count int, contents string) []byte {
		return buntest.Source("1.0.0", "run();", slices.Repeat([]buntest.Module{asset("a.zst", contents)}, count)...).Bytes()
	}
	for want, file := range map[string][]byte{
		"its modules overlap":                overlapping(),
		"over the limit of 100000":           with(release.MaxExtractedFiles, ""),
		"inflates past the limit of 128 MiB": with(1, buntest.Bomb(1<<30)),
		"is not valid zstd":                  with(1, buntest.Bomb(1 << 20)[:12]),
	} {
		folder := t.TempDir()
		if _, err := extractFile(t, file, Options{Folder: folder}); !strings.Contains(fmt.Sprint(err), want) || len(filesIn(t, folder)) > 0 {
			t.Errorf("got %v and %d files, want %q", err, len(filesIn(t, folder)), want)
		}
	}
}
