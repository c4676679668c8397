package rules

import (
	"go/build"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ccassay"

	"github.com/google/go-cmp/cmp"
)

const reader = "package a\n\nimport (\n\t\"fmt\"\n\n\tother \"ccassay/b\"\n)\n\n// A is one.\nconst A = 1\n"

func fingerprintWith(t *testing.T, name, content string) string {
	t.Helper()
	source := fstest.MapFS{
		"a/a.go":   {Data: []byte(reader)},
		"b/b.go":   {Data: []byte("package b\n\nimport \"ccassay/b/c\"\n")},
		"b/c/c.go": {Data: []byte("package c\n")},
	}
	source[name] = &fstest.MapFile{Data: []byte(content)}
	code := New(source)
	packages, err := code.Closure("a")
	if err != nil {
		t.Fatal(err)
	}
	fingerprint, err := code.Fingerprint(packages...)
	if err != nil {
		t.Fatal(err)
	}
	return fingerprint
}

func TestOnlyTheCodeThatIsImportedCounts(t *testing.T) {
	usual := fingerprintWith(t, "a/a.go", reader)
	for _, c := range []struct {
		name, content string
		counts        bool
	}{
		{"a/a.go", strings.Replace(reader, "= 1", "= 2", 1), true},
		{"a/more.go", "package a\n\nvar B int\n", true},
		{"b/c/c.go", "package c\n\nvar C int\n", true},
		{"a/a.go", strings.Replace(reader, "is one", "is\n// the first", 1), false},
		{"a/a.go", strings.ReplaceAll(reader, "\n", "\r\n"), false},
		{"a/a_test.go", "package a\n", false},
		{"a/below/d.go", "package below\n", false},
	} {
		if changed := fingerprintWith(t, c.name, c.content) != usual; changed != c.counts {
			t.Errorf("%s as %q: changed is %v", c.name, c.content, changed)
		}
	}
}

// This fails when a reader gains a file that source.go does not embed, or an import that the lines do not show.
func TestTheEmbeddedSourceIsAllThatTheReadersAreBuiltFrom(t *testing.T) {
	code := New(ccassay.Source)
	packages, err := code.Closure("finders/release", "finders/list", "finders/check/builtin", "internal/history/texts", "internal/history/index")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range packages {
		built, err := build.ImportDir(path.Join("../../..", folder), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Concat(built.GoFiles, built.EmbedPatterns) {
			if embedded, _ := fs.Glob(ccassay.Source, path.Join(folder, name)); embedded == nil {
				t.Errorf("source.go does not embed %s/%s", folder, name)
			}
		}
		for _, imported := range built.Imports {
			own, isOwn := strings.CutPrefix(imported, "ccassay/")
			if isOwn && !slices.Contains(packages, own) {
				t.Errorf("the import of %s by %s was missed", own, folder)
			}
		}
	}
}

// Whatever the texts depend on has every release downloaded again when it changes, so think before adding to this.
func TestTheTextsDependOnLittle(t *testing.T) {
	got, err := New(ccassay.Source).Closure("internal/history/texts")
	want := []string{"finders", "internal/bytescan", "internal/history/texts", "internal/js/jsindex", "internal/parallel"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func FuzzSkim(f *testing.F) {
	f.Add(reader)
	f.Fuzz(func(t *testing.T, file string) {
		code, _ := skim([]byte(file))
		again, _ := skim(slices.Clone(code))
		if len(code) > len(file)+1 || string(again) != string(code) {
			t.Errorf("%q, and then %q", code, again)
		}
	})
}
