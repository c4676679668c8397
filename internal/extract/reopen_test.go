package extract

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders/release"
	"ccassay/internal/testkit/buntest"
)

// contentOf is all that a finder sees of a release, but for its file.
func contentOf(t *testing.T, path string) []string {
	t.Helper()
	r, err := release.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	content := []string{r.Version, r.Platform, string(r.Layout), fmt.Sprint(r.Entry)}
	for _, module := range r.Modules {
		content = append(content, module.Name, string(module.Source))
	}
	for _, asset := range r.Assets {
		text, err := asset.Text()
		content = append(content, asset.Name, string(text), fmt.Sprint(err))
	}
	return content
}

func chunks() []byte {
	return buntest.Executable{Container: buntest.PE, Entry: 2, Modules: []buntest.Module{
		{Name: "lib/a.js", Kind: buntest.ESModule, Contents: "// @bun\nexport var a=1;\n"},
		asset("notes.md", "a note"),
		{Name: "cli", Kind: buntest.ESModule, Contents: "// @bun\n" + buntest.Script("1.2.3", "run();")},
	}}.Bytes()
}

func TestFolderOpensAsTheReleaseThatItCameFrom(t *testing.T) {
	for _, file := range [][]byte{chunks(), buntest.Executable{Modules: buntest.SampleModules()}.Bytes(), []byte(buntest.Script("1.0.0", "run();"))} {
		folder := t.TempDir()
		if _, err := extractFile(t, file, Options{Folder: folder}); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(contentOf(t, buntest.WriteFile(t, t.TempDir(), "claude", file)), contentOf(t, folder)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestDamagedFolderIsAnError(t *testing.T) {
	inManifest := func(old, replacement string) func(string) error {
		return func(folder string) error {
			path := filepath.Join(folder, release.ManifestName)
			content, _ := os.ReadFile(path)
			return os.WriteFile(path, []byte(strings.Replace(string(content), old, replacement, 1)), 0o644)
		}
	}
	for want, damage := range map[string]func(folder string) error{
		"lib/a.js, which cannot be read":      func(folder string) error { return os.Remove(folder + "/lib/a.js") },
		"notes.md as a file of 6 bytes":       func(folder string) error { return os.Truncate(folder+"/notes.md", 2) },
		"one module of an executable":         func(folder string) error { return os.Remove(folder + "/" + release.ManifestName) },
		"truncated or damaged manifest":       inManifest(`"files": [`, `"files": `),
		"names no entry module":               inManifest(`"entry": true,`, ""),
		"path escapes from parent":            inManifest(`"notes.md"`, `"../notes.md"`),
		"over the limit of 100000 files or 1": inManifest(`"bytes": 6`, `"bytes": 9223372036854775807`),
	} {
		folder := t.TempDir()
		_, err := extractFile(t, chunks(), Options{Folder: folder})
		if err := errors.Join(err, damage(folder)); err != nil {
			t.Fatal(err)
		}
		if _, err := release.Open(folder); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestInterruptionLeavesOnlyWhatWasThere(t *testing.T) {
	for _, folder := range []string{".", "new/folder"} {
		parent := t.TempDir()
		r, err := release.Open(buntest.WriteFile(t, parent, "claude", chunks()))
		if err != nil {
			t.Fatal(err)
		}
		files, _ := plan(r)
		ctx, interrupt := context.WithCancel(t.Context())
		files[len(files)-1].decode = func() ([]byte, error) {
			interrupt()
			return []byte("the last file"), nil
		}
		w := &writer{options: Options{Folder: filepath.Join(parent, folder)}}
		err = w.writeAll(ctx, files, new(release.Manifest))
		w.close(err != nil)
		interrupt()
		left, _ := os.ReadDir(parent)
		if !errors.Is(err, context.Canceled) || len(left) != 1 {
			t.Errorf("%s: %v, leaving %v", folder, err, left)
		}
		_ = r.Close()
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"has_source":true,"releases":[{"layout":"chunks"}],"files":[{"path":"cli.js","kind":"source","entry":true,"bytes":6},{"path":"cli.js","bytes":6}]}`)
	f.Add(`{"has_source":true,"releases":[{"layout":"script"}],"files":[{"path":"./cli.js","kind":"source","entry":true,"bytes":6}]}`)
	folder := filepath.Dir(buntest.WriteFile(f, f.TempDir(), "cli.js", []byte("run();")))
	f.Fuzz(func(t *testing.T, manifest string) {
		buntest.WriteFile(t, folder, release.ManifestName, []byte(manifest))
		r, err := release.Open(folder)
		if err != nil {
			return
		}
		_, err = r.Describe(true)
		if string(r.Modules[r.Entry].Source) != "run();" || errors.Join(err, r.Close()) != nil {
			t.Fatal("it opens as something else: ", err)
		}
	})
}
