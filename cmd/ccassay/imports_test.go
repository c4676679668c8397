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
	{"program", "parallel", "mapped"},
	{"elfscan", "bunbundle", "npm", "search", "suffix", "jsindex", "transcript", "sandbox", "standin"},
	{"jsnav", "jsprint", "probe"},
	{"jseval"},
	{"finders"},
	{"history", "drift"},
	{"release"},
	{"assay", "extract"},
	{"reports"},
	{"ccassay", "benchmark"},
}

// onlyFor names the packages that may reach a network, start a process, or know of the probe.
var onlyFor = map[string][]string{
	"net/http":               {"npm", "standin", "probe", "sandbox"},
	"os/exec":                {"npm", "probe", "sandbox", "benchmark"},
	"ccassay/internal/probe": {"assay", "reports", "ccassay"},
}

func TestImportsRunOneWay(t *testing.T) {
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) })
	}
	checked := 0
	err := filepath.WalkDir("../..", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		name := entry.Name()
		if name == ".git" || name == "testdata" || strings.HasSuffix(name, "test") {
			return filepath.SkipDir
		}
		found, _ := build.ImportDir(folder, 0) // a folder without Go files has no imports
		if len(found.GoFiles) > 0 && layerOf(name) < 0 {
			t.Errorf("%s is in no layer", folder)
		}
		for _, imported := range found.Imports {
			checked++
			if strings.HasPrefix(imported, "ccassay/") && layerOf(filepath.Base(imported)) >= layerOf(name) {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
			if allowed, restricted := onlyFor[imported]; restricted && !slices.Contains(allowed, name) {
				t.Errorf("%s imports %s, which is only for %v", name, imported, allowed)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
