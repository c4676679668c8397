//go:build releases

package extract

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/releasetest"
)

// compile builds a copy of a program of testdata/bun, and returns its folder with the result open.
func compile(t *testing.T, version, name string, flags ...string) (string, *release.Release) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../testdata/bun/"+name)); err != nil {
		t.Fatal(err)
	}
	releasetest.Bun(t, version, folder, slices.Concat([]string{"build", "--compile", "main.js", "--outfile", "app"}, flags)...)
	r, err := release.Open(filepath.Join(folder, "app"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return folder, r
}

func TestProgramsCompiledByBunExtractToWhatWentIn(t *testing.T) {
	sources := filesIn(t, "../../testdata/bun/assets")
	for version, layout := range map[string]buntest.Layout{
		"1.1.0": buntest.Layouts[4], "1.1.29": buntest.Layouts[3], "1.1.38": buntest.Layouts[2],
		"1.3.3": buntest.Layouts[1], "1.3.9": buntest.Layouts[0], "1.5.0": buntest.Layouts[0],
	} {
		t.Run(version, func(t *testing.T) {
			folder, r := compile(t, version, "assets")
			if got, _ := r.BunVersion(); got != version || r.Bundle.FooterSize != layout.Footer || r.Bundle.RecordSize != layout.Record {
				t.Errorf("read as Bun %q, footer %d, record %d", got, r.Bundle.FooterSize, r.Bundle.RecordSize)
			}
			result, err := Extract(t.Context(), r, Options{Folder: filepath.Join(folder, "out")})
			if err != nil || len(result.Files) != len(sources) {
				t.Fatal(result.Files, err)
			}
			written := filesIn(t, result.Folder)
			for _, file := range result.Files {
				if !file.Entry {
					// Bun puts a hash before the extension.
					if name := regexp.MustCompile(`-\w+`).ReplaceAllString(file.Path, ""); written[file.Path] != sources[name] {
						t.Errorf("%s is %q, and %s is %q", file.Path, written[file.Path], name, sources[name])
					}
					continue
				}
				// Bundling respells the source, so it is compared by what it prints.
				const want = "plain marker café ÿ 你好 😀 true "
				if got := releasetest.Bun(t, "1.5.0", result.Folder, "./"+file.Path); !bytes.HasPrefix(got, []byte(want)) {
					t.Errorf("%s prints %q", file.Path, got)
				}
			}
		})
	}
}

// listedByBun decodes Bun's own listing, keeping the lone surrogates that encoding/json would replace.
func listedByBun(t *testing.T, folder string) (texts []string) {
	t.Helper()
	escapedSurrogate := regexp.MustCompile(`\\ud[89a-f][0-9a-f]{2}`)
	const standIn = 0x100000 // private use
	for line := range strings.Lines(string(releasetest.Bun(t, "1.5.0", folder, "build", "--aot-stored-strings-json", "app"))) {
		var record struct{ Type, Section, Text string }
		line = escapedSurrogate.ReplaceAllStringFunc(line, func(escape string) string {
			unit, _ := strconv.ParseInt(escape[2:], 16, 32)
			return string(rune(standIn + unit))
		})
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		var text []byte
		for _, r := range record.Text {
			if utf16.IsSurrogate(r - standIn) {
				r -= standIn
			}
			text = finders.AppendCodePoint(text, r)
		}
		// Quoted text is pieces of source, which only a build that keeps its source has.
		if record.Type == "string" && record.Section != "quoted text" && text != nil {
			texts = append(texts, string(text))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func TestAheadOfTimeStringsAreBunsOwnListing(t *testing.T) {
	for name, flags := range map[string]string{
		"program file, as Claude Code": "--no-compile-function-source --obfuscate --no-compile-runtime",
		"executable, by default":       "",
	} {
		t.Run(name, func(t *testing.T) {
			folder, r := compile(t, "1.5.0", "strings", strings.Fields("--aot "+flags)...)
			tables, err := r.Tables()
			if err != nil {
				t.Fatal(err)
			}
			var got, arrays []string
			for entry := range tables.Distinct() {
				got = append(got, entry.Text)
			}
			slices.Sort(got)
			if diff := cmp.Diff(listedByBun(t, folder), got); diff != "" || !slices.Contains(got, "only compared") {
				t.Error(diff)
			}
			for array := range tables.Arrays() {
				arrays = append(arrays, string(array.Text))
			}
			for _, want := range []string{"[4,7,20]", `["alpha","größe","雪","tab\there"]`, "[0.5,-2.25,1000000000000000000000,0.00000015]"} {
				if !slices.Contains(arrays, want) {
					t.Errorf("%s is not among %q", want, arrays)
				}
			}
		})
	}
}
