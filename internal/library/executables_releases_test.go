//go:build releases

package library_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/releasetest"
)

// facts is a line of executables.jsonl, which a separate reader produced.
type facts struct {
	release.Description
	EntrySHA256 string `json:"entry_sha256"`
	// DistinctUnpacked counts the strings of the literals and the names.
	DistinctUnpacked int `json:"distinct_unpacked"`
}

func factsOf(t *testing.T, r *release.Release) (got facts) {
	t.Helper()
	var err error
	got.Description, err = r.Describe(false)
	if err != nil {
		t.Fatal(err)
	}
	got.EntrySHA256 = fmt.Sprintf("%x", sha256.Sum256(r.Bundle.Modules[r.Bundle.Entry].Contents))
	if tables, err := r.Tables(); err == nil {
		delete(got.Strings.Lists, finders.ListNames)
		for entry := range tables.Distinct() {
			if entry.List == finders.ListLiterals || entry.List == finders.ListNames {
				got.DistinctUnpacked++
			}
		}
	}
	return got
}

func TestRealExecutables(t *testing.T) {
	lines, err := os.ReadFile("../../testdata/bun/executables.jsonl")
	if err != nil || len(lines) == 0 {
		t.Fatal("no facts: ", err)
	}
	for line := range bytes.Lines(lines) {
		var want facts
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		argument := want.Version + "@" + want.Platform
		t.Run(argument, func(t *testing.T) {
			r := releasetest.Open(t, argument)
			got := factsOf(t, r)
			if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(facts{}, "Label", "Argument", "Bytes", "Regions", "Runs")); diff != "" {
				t.Error(diff)
			}
			total := 0
			for _, region := range got.Regions {
				total += region.Bytes
				if region.Kind == finders.RegionUnknown && region.Bytes > len(r.File)/200 {
					t.Errorf("%d bytes are unknown", region.Bytes)
				}
			}
			if total != len(r.File) {
				t.Errorf("the regions add up to %d of %d bytes", total, len(r.File))
			}
			for _, asset := range r.Assets {
				if _, err := asset.Text(); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

// Each was run with its version's text edited in the source. The edit showed only where the source runs.
func TestWhichPartOfARealReleaseRuns(t *testing.T) {
	for argument, want := range map[string]release.RunningPart{
		"2.1.113@linux-x64": release.RunsSource, "2.1.242@linux-x64": release.RunsSource,
		"2.1.300@linux-x64": release.RunsBytecode, "2.1.337@linux-x64": release.RunsBytecode,
	} {
		d, err := releasetest.Open(t, argument).Describe(false)
		if diff := cmp.Diff(&want, d.Runs); diff != "" || err != nil {
			t.Error(argument, diff, err)
		}
	}
}

func TestRealScriptIsRefusedWhenCutAtALineOrAStatement(t *testing.T) {
	whole := releasetest.Open(t, "2.1.84").File
	for _, end := range []string{"main();\n", ");\n", "});", "();var "} {
		cut := whole[:bytes.LastIndex(whole[:len(whole)*99/100], []byte(end))+len(strings.TrimSuffix(end, "var "))]
		_, err := release.Open(buntest.WriteFile(t, t.TempDir(), "cli.js", slices.Concat(cut, []byte("\n"))))
		if !strings.Contains(fmt.Sprint(err), "truncated") {
			t.Errorf("cut after %q: %v", end, err)
		}
	}
}
