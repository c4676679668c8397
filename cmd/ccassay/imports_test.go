package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers runs from the bottom up. A package may import only from layers below its own.
var layers = [][]string{
	{"finders", "internal/bytescan", "internal/cache", "internal/choose", "internal/mapped", "internal/npm/npmrc", "internal/parallel"},
	{"../..", "elfscan", "finders/recording", "internal/quote"}, // the first is the module's root
	{"finders/scenario"},

	// Formats.
	{"internal/aot/machine"},
	{"internal/aot/stubs"},
	{"bunbundle/aot", "internal/js/jsindex", "internal/messages", "internal/npm", "internal/search"},
	{"bunbundle", "internal/aot/outline", "internal/js/jsnav", "internal/js/jsprint"},
	{"internal/js/jsdiff", "internal/js/jseval"},

	// Transcripts.
	{"internal/transcript/table", "internal/transcript/rows"},
	{"internal/transcript/chain", "internal/transcript/locate"},
	{"internal/transcript/readstate", "internal/transcript/stuck", "internal/transcript/usage"},
	{"internal/transcript", "internal/transcript/repair"},
	{"internal/testkit/transcripttest"}, // the benchmark generates its transcripts with it

	// Questions to a build, and runs of it.
	{"finders/query", "finders/release", "finders/requests", "internal/continuity"},
	{"finders/check", "finders/marker", "internal/extract", "internal/library", "internal/source"},
	{"finders/show", "internal/attachments", "internal/probe/sandbox", "internal/probe/standin"},
	{"finders/list", "internal/billing"},
	{"internal/conversation", "internal/probe/driver"},
	{"finders/check/builtin", "internal/probe"},
	{"finders/check/rules"},

	// Several releases, and output.
	{"internal/history/code"},
	{"internal/history/bisect", "internal/history/diff", "internal/history/index", "internal/history/rules", "internal/history/texts"},
	{"internal/history/timeline"},
	{"internal/assay"},
	{"reports/document"},
	{"reports"},
	{"internal/layout"},
	{"cmd/ccassay", "internal/benchmark", "internal/npm/publicregistry"},
}

// onlyFor names the packages that may reach a network, start a process, or know of the probe.
var onlyFor = map[string][]string{
	"net/http":               {"internal/npm", "internal/probe/standin", "internal/probe", "internal/probe/sandbox"},
	"os/exec":                {"internal/probe", "internal/probe/sandbox", "internal/benchmark"},
	"ccassay/internal/probe": {"internal/assay", "internal/layout", "cmd/ccassay"},
}

// productPackages returns every package but the test kit, by its path within the module.
func productPackages(t *testing.T) map[string]*build.Package {
	t.Helper()
	const root = "../.."
	packages := map[string]*build.Package{}
	must(t, filepath.WalkDir(root, func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if slices.Contains([]string{".git", "testdata", "testkit"}, entry.Name()) {
			return filepath.SkipDir
		}
		found, _ := build.ImportDir(folder, 0) // it fails on a folder without Go files
		if len(found.GoFiles) > 0 {
			packages[strings.TrimPrefix(filepath.ToSlash(folder), root+"/")] = found
		}
		return nil
	}))
	if len(packages) == 0 {
		t.Fatal("found no package")
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	for name, found := range productPackages(t) {
		if layerOf(name) < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range found.Imports {
			own, isOwn := strings.CutPrefix(imported, "ccassay/")
			if isOwn && (layerOf(own) < 0 || layerOf(own) >= layerOf(name)) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
			allowed, restricted := onlyFor[imported]
			if restricted && !slices.Contains(allowed, name) {
				t.Errorf("%s imports %s, which is only for %v", name, imported, allowed)
			}
		}
	}
}
