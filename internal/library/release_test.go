package library

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/npm"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/npmtest"
)

// newLibrary has an empty cache, and only the environment that it is given.
func newLibrary(t *testing.T, environment map[string]string) *Library {
	getenv, note := func(name string) string { return environment[name] }, func(string) {}
	store := npm.NewStore(&cache.Cache{Folder: t.TempDir(), Limit: 1 << 30}, nil, note)
	store.Settings.Flag = environment["npm_config_registry"]
	return &Library{Store: store, Getenv: getenv, Note: note}
}

func describe(t *testing.T, l *Library, argument string) (d release.Description, err error) {
	err = l.With(t.Context(), argument, func(r *release.Release) (err error) {
		d, err = r.Describe(false)
		return err
	})
	return d, err
}

func describeBytes(t *testing.T, file []byte) release.Description {
	t.Helper()
	d, err := describe(t, newLibrary(t, nil), buntest.WriteFile(t, t.TempDir(), "claude", file))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// sizesOf checks that the regions add up to the file.
func sizesOf(t *testing.T, d release.Description, file []byte) map[finders.RegionKind]int {
	t.Helper()
	sizes, total := map[finders.RegionKind]int{}, 0
	for _, region := range d.Regions {
		sizes[region.Kind], total = region.Bytes, total+region.Bytes
	}
	if total != len(file) || d.Bytes != len(file) {
		t.Errorf("%v add up to %d, and the file has %d bytes", d.Regions, total, len(file))
	}
	return sizes
}

func TestEveryContainerAndLayoutIsAccountedFor(t *testing.T) {
	for name, executable := range buntest.Containers() {
		for _, executable.Layout = range buntest.Layouts {
			t.Run(fmt.Sprint(name, executable.Layout), func(t *testing.T) {
				executable.Modules = buntest.SampleModules()
				file := executable.Bytes()
				d := describeBytes(t, file)
				sizes := sizesOf(t, d, file)
				if d.Version != "9.8.7" || d.Modules != 6 || d.JavaScriptModules != 2 || d.CompressedAssets != 1 || sizes[finders.RegionSource] != d.SourceBytes ||
					(sizes[finders.RegionSignature] == len(buntest.Signature)) != executable.Signed || (sizes[finders.RegionBytecode] == 3) != (executable.Layout.Record >= 36) {
					t.Errorf("%+v", d)
				}
				if hasRuntime := executable.Container != buntest.ProgramFile; hasRuntime != cmp.Equal(d.BunVersion, new(buntest.BunVersion)) {
					t.Errorf("Bun's version is %v", d.BunVersion)
				}
			})
		}
	}
}

func TestOtherArchitectureIsNotCountedAsRuntime(t *testing.T) {
	intel := buntest.Compiled("1.0.0", buntest.SampleImage())
	intel.Container, intel.Split, intel.Signed = buntest.MachO, true, true
	arm := intel
	arm.ARM64 = true
	file := buntest.Universal(false, intel.Bytes(), arm.Bytes())
	thin, universal := sizesOf(t, describeBytes(t, arm.Bytes()), arm.Bytes()), sizesOf(t, describeBytes(t, file), file)
	thin[finders.RegionUnknown] += len(file) - len(arm.Bytes())
	if diff := cmp.Diff(thin, universal); diff != "" || thin[finders.RegionStrings] == 0 || thin[finders.RegionCode] != 8 {
		t.Error(thin, diff)
	}
}

func TestIdentityComesFromTheBytes(t *testing.T) {
	const built = `BUILD_TIME:"` + buntest.BuildTime + `"`
	const constants = `f({PACKAGE_URL:"@anthropic-ai/claude-code",VERSION:"1.2.3"});` + "\n"
	chunks := buntest.Executable{Entry: 1, Modules: []buntest.Module{
		{Name: "a.js", Kind: buntest.ESModule, Contents: buntest.Script("0.0.1", "f({"+built+"});")},
		{Name: "cli", Kind: buntest.ESModule, Contents: buntest.Script("1.2.3", `f("雪");`)},
	}}
	for name, c := range map[string]struct {
		file    []byte
		version string
		layout  finders.Layout
		isDated bool
	}{
		"script":          {[]byte(buntest.Script("1.2.3", "f({"+built+"});")), "1.2.3", finders.Script, true},
		"script, CRLF":    {[]byte("// Version: 1.2.3\r\nf();\r\n"), "1.2.3", finders.Script, false},
		"no comment":      {[]byte(constants), "1.2.3", finders.Script, false},
		"bundle":          {buntest.Source("1.2.3", `f({BUILD_TIME:"soon"});`).Bytes(), "1.2.3", finders.Bundle, false},
		"other program":   {buntest.Source("../x", "f();").Bytes(), "", finders.Bundle, false},
		"chunks":          {chunks.Bytes(), "1.2.3", finders.Chunks, true},
		"compiled":        {buntest.Compiled("1.2.3", buntest.Image{}).Bytes(), "1.2.3", finders.Compiled, true},
		"two versions":    {buntest.Compiled("1.2.3", buntest.Image{Literals: []string{"3.2.1 (Claude Code)"}}).Bytes(), "", finders.Compiled, false},
		"unknown format":  {buntest.Compiled("1.2.3", buntest.Image{Format: 9}).Bytes(), "", finders.Compiled, false},
		"entry, no image": {buntest.Executable{Modules: []buntest.Module{{Name: "cli"}}}.Bytes(), "", finders.Compiled, false},
	} {
		d := describeBytes(t, c.file)
		sizesOf(t, d, c.file)
		if d.Version != c.version || d.Layout != c.layout || cmp.Equal(d.BuildTime, new(buntest.BuildTime)) != c.isDated {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

func TestAssetsAreTextOnlyIfTheyDecodeToIt(t *testing.T) {
	modules := buntest.SampleModules()
	want := map[string]string{"latin.txt": modules[2].Contents, "wide.txt": modules[3].Contents, "native.bin": "", "guide.md.zst": modules[5].Contents}
	got := map[string]string{}
	err := newLibrary(t, nil).With(t.Context(), buntest.Executable{Modules: modules}.Write(t), func(r *release.Release) error {
		for _, asset := range r.Assets {
			text, err := asset.Text()
			if err != nil {
				return err
			}
			got[filepath.Base(asset.Name)] = string(text)
		}
		return nil
	})
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestBadFileGivesOneLineWithItsNameAndTheCause(t *testing.T) {
	sound, script := buntest.Source("1.0.0", "run();"), buntest.Script("1.0.0", "run();")
	badTable := sound.Payload()
	badTable[len(badTable)-16-32+12]++
	tarball := npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: script})
	for name, c := range map[string]struct{ content, cause string }{
		"empty":                              {"", "the file is empty"},
		"notes.txt":                          {"some text\n", "not a Bun executable, a cli.js or an npm tarball"},
		"binary.js":                          {"\x00\x01\x02", "not a Bun executable"},
		"plain":                              {string(sound.Around(nil)), "no Bun program in it"},
		"cut":                                {string(sound.Bytes()[:300]), "truncated or damaged ELF"},
		"bad table":                          {string(sound.Around(badTable)), "fit no known layout"},
		"cut in a block":                     {"// Version: 1.0.0\nfunction f(){g();", "truncated"},
		"cut at the top":                     {"// (c) Anthropic PBC\n// Version: 1.0.0\nvar a=1;", "truncated"},
		"cut at a line":                      {"// Version: 1.0.0\nf(`a\n", "truncated, damaged"},
		"entry.js":                           {"// @bun @bytecode\n" + script, "one module of an executable"},
		"anthropic-ai-claude-code-1.0.1.tgz": {string(tarball), "goes by version 1.0.1, but holds 1.0.0"},
		"repacked.tgz":                       {string(npmtest.Tarball(t, npmtest.Manifest("1.0.2"), npmtest.Entry{Name: "package/cli.js", Content: script})), "goes by version 1.0.2, but holds 1.0.0"},
		"cut.tgz":                            {string(tarball[:len(tarball)-9]), "truncated or damaged tarball"},
		"text.tgz":                           {string(npmtest.Tarball(t, npmtest.Entry{Name: "package/claude", Content: "text"})), "not a Bun executable"},
	} {
		_, err := describe(t, newLibrary(t, nil), buntest.WriteFile(t, t.TempDir(), name, []byte(c.content)))
		if message := fmt.Sprint(err); !strings.Contains(message, name+": ") || !strings.Contains(message, c.cause) || strings.Contains(message, "\n") {
			t.Errorf("%s: got %v, want %q", name, err, c.cause)
		}
	}
}

func TestFileThatIsCutWhileMappedIsAnError(t *testing.T) {
	file := buntest.Source("1.0.0", strings.Repeat("run();", 50_000)).Bytes()
	// Losing one byte loses no page, so nothing faults.
	for _, size := range []int{0, len(file) - 1} {
		path := buntest.WriteFile(t, t.TempDir(), "claude", file)
		err := newLibrary(t, nil).With(t.Context(), path, func(r *release.Release) error {
			if err := os.Truncate(path, int64(size)); err != nil {
				t.Skip("this system does not let a mapped file shrink: ", err)
			}
			_, err := r.Describe(true)
			return err
		})
		if !strings.HasPrefix(fmt.Sprint(err), path+": the file was cut short") {
			t.Errorf("cut to %d bytes: %v", size, err)
		}
	}
}

func TestNameHoldsNoFolderAndNoUser(t *testing.T) {
	script := buntest.Script("1.0.0", "run();")
	tarball := string(npmtest.Tarball(t, npmtest.Entry{Name: "package/cli.js", Content: script}))
	t.Chdir(tree(t, map[string]string{
		"secret project/cli.js": script, "1.0.0/cli.js": script, "patched.js": script, "JaneDoe-test.js": script, "for-doe.tgz": tarball,
		"ch.js": "run();\n", "4711.js": script, "unversioned/cli.js": "run();\n",
	}))
	l := newLibrary(t, map[string]string{"HOME": "/home/jane.doe", "USER": "ch", "USERNAME": "4711", "LOGNAME": "cli"})
	for path, want := range map[string]string{
		"secret project":        "1.0.0 ./FOLDER-1.0.0",
		"unversioned":           "FOLDER ./FOLDER",
		"1.0.0/":                "1.0.0 ./1.0.0",
		"secret project/cli.js": "1.0.0 ./cli.js",
		"patched.js":            "1.0.0 ./patched.js",
		"JaneDoe-test.js":       "1.0.0 ./FILE-1.0.0",
		"for-doe.tgz":           "1.0.0 ./FILE-1.0.0",
		"4711.js":               "1.0.0 ./FILE-1.0.0",
		"ch.js":                 "FILE ./FILE",
	} {
		d, err := describe(t, l, path)
		if got := d.Label + " " + d.Argument; got != want {
			t.Errorf("%s: got %s (%v), want %s", path, got, err, want)
		}
	}
}
