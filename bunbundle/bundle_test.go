package bunbundle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccassay/internal/testkit/buntest"
)

func parseModules(t *testing.T, modules ...buntest.Module) []Module {
	t.Helper()
	bundle, err := Parse(buntest.Executable{Modules: modules}.Payload(), false)
	if err != nil {
		t.Fatal(err)
	}
	return bundle.Modules
}

func TestEveryLayoutDecodesToWhatWentIn(t *testing.T) {
	want := buntest.SampleModules()
	for _, layout := range buntest.Layouts {
		// PE has names of another form.
		for before, container := range map[string]buntest.Container{"": buntest.ELF, "a runtime": buntest.PE} {
			payload := append([]byte(before), buntest.Executable{Container: container, Layout: layout, Modules: want, Entry: 1}.Payload()...)
			bundle, err := Parse(payload, before != "")
			if err != nil {
				t.Fatalf("%v: %v", layout, err)
			}
			if got := (buntest.Layout{Footer: bundle.FooterSize, Record: bundle.RecordSize}); got != layout || bundle.Start != len(before) || bundle.Entry != 1 || len(bundle.Modules) != len(want) {
				t.Fatalf("%v: read as %+v", layout, bundle)
			}
			assertTiled(t, bundle.Regions(100), 100+len(before), 100+len(payload))
			for i, module := range bundle.Modules {
				content, err := module.Decode()
				if err != nil || string(content) != want[i].Contents || module.RelativeName() != want[i].Name ||
					module.IsJavaScript() != (want[i].Kind <= buntest.ESModule) || module.IsCompressed() != (want[i].Kind == buntest.Zstd) {
					t.Errorf("%v: %+v is read as %s, %q, %v", layout, want[i], module.Name(), content, err)
				}
			}
		}
	}
}

// The size of a table can divide by several sizes of record: 468 is 9 of 52 and 13 of 36.
func TestNoNumberOfModulesMakesALayoutAmbiguous(t *testing.T) {
	for _, layout := range buntest.Layouts {
		for count := 1; count <= 26; count++ {
			modules := slices.Repeat([]buntest.Module{{Name: "a.js", Contents: "a();"}}, count)
			if bundle, err := Parse(buntest.Executable{Layout: layout, Modules: modules}.Payload(), true); err != nil || len(bundle.Modules) != count {
				t.Errorf("%v, %d modules: %v", layout, count, err)
			}
		}
	}
}

func TestDamagedPayloads(t *testing.T) {
	modules := []buntest.Module{{Name: "cli", Contents: strings.Repeat("a();", 1000)}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
	sound := buntest.Executable{Modules: modules}.Payload()
	footer := len(sound) - trailerSize - 32
	table := readPointer(sound[footer+8:]).offset
	for name, fields := range map[string]map[int]uint32{
		"size":             {footer: 1},
		"table offset":     {footer + 8: 1<<32 - 1},
		"part of a record": {footer + 12: 53},
		"entry":            {footer + 16: 4},
		"name":             {table: 1},
		"contents":         {table + 12: 1 << 31},
		"origin path":      {table + 44: 1 << 31},
		"overlap":          {table + 52 + 8: 0, table + 52 + 12: 4000, table + 104 + 8: 0, table + 104 + 12: 4000},
	} {
		payload := slices.Clone(sound)
		for at, value := range fields {
			le.PutUint32(payload[at:], value)
		}
		if _, err := Parse(payload, false); !errors.Is(err, ErrDamaged) || strings.Contains(err.Error(), "overlap") != (name == "overlap") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTooManyModulesAreRefusedBeforeTheyAreRead(t *testing.T) {
	payload := buntest.Executable{Modules: make([]buntest.Module, MaxModules+1)}.Payload()
	buntest.AssertFrugal(t, len(payload), 0, func() {
		if _, err := Parse(payload, false); fmt.Sprint(err) != "its 200001 modules are over the limit of 200000" {
			t.Error(err)
		}
	})
}

func TestLargeAssetWithinTheLimit(t *testing.T) {
	module := parseModules(t, buntest.Module{Kind: buntest.File, Contents: buntest.Bomb(smallAssetSize + 1)})[0]
	if content, err := module.Decode(); len(content) != smallAssetSize+1 {
		t.Error(len(content), err)
	}
}

func TestBadZstdAssets(t *testing.T) {
	claimsATerabyte := zstdMagic + "\xc0\x38" + string(le.AppendUint64(nil, 1<<40)) + "\x01\x00\x00"
	for contents, want := range map[string]string{
		zstdMagic + "\x00":              "asset a.zst is not valid zstd",
		claimsATerabyte:                 "asset a.zst is not valid zstd",
		buntest.Bomb(10 * MaxAssetSize): "asset a.zst inflates past the limit of 128 MiB",
	} {
		module := parseModules(t, buntest.Module{Name: "a.zst", Kind: buntest.File, Contents: contents})[0]
		if _, err := module.Decode(); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAssetsShareOneLimit(t *testing.T) {
	const size = 1 << 20
	asset := buntest.Module{Name: "a.zst", Kind: buntest.File, Contents: string(buntest.Compress(make([]byte, size)))}
	for i, module := range parseModules(t, slices.Repeat([]buntest.Module{asset}, MaxAssetsSize/size+2)...) {
		_, err := module.Decode()
		if i == 0 {
			_, err = module.Decode() // reading one again costs nothing
		}
		if refused := strings.Contains(fmt.Sprint(err), "together inflate past the limit of 512 MiB"); refused != (i >= MaxAssetsSize/size) {
			t.Fatalf("asset %d: %v", i, err)
		}
	}
}

func TestManyBombsAreRefusedBeforeAnyIsHeld(t *testing.T) {
	bomb := buntest.Module{Name: "a.zst", Kind: buntest.File, Contents: buntest.Bomb(120 << 20)}
	modules := parseModules(t, slices.Repeat([]buntest.Module{bomb}, 1000)...)
	buntest.AssertFrugal(t, smallAssetSize, 8, func() {
		for i := range modules {
			if _, err := modules[i].Decode(); !strings.Contains(fmt.Sprint(err), "together inflate past the limit") {
				t.Fatalf("asset %d: %v", i, err)
			}
		}
	})
}

func TestOnlyACompiledBuildMayNameModulesByTheirPathOnDisk(t *testing.T) {
	for _, root := range []string{"/", "C:/", `C:\`} {
		build := buntest.Executable{Root: root, Modules: []buntest.Module{{Name: "src/main.js"}}}
		if _, err := Parse(build.Payload(), false); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s, with source: %v", root, err)
		}
		build.Image = &buntest.Image{}
		bundle, err := Parse(build.Payload(), false)
		if err != nil || bundle.Modules[0].RelativeName() != "src/main.js" {
			t.Errorf("%s, compiled: %+v, %v", root, bundle, err)
		}
	}
}

func TestRuntimeVersion(t *testing.T) {
	for runtime, want := range map[string][2]string{
		"Bun v%s\x00Bun v1.3.13 (743d2a40) Linux": {"1.3.13", "743d2a40"},
		"Bun v1.4.0-canary.1+abc (63bb0ca0d)":     {"1.4.0-canary.1+abc", "63bb0ca0d"},
		"Bun v1.3.13 (cut":                        {},
	} {
		if version, revision := RuntimeVersion([]byte(runtime)); [2]string{version, revision} != want {
			t.Errorf("%q gives %q, %q", runtime, version, revision)
		}
	}
}
