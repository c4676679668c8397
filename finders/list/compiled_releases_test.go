//go:build releases

package list

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/testkit/releasetest"
)

// factsOf returns the facts of each item of a kind, in one text.
func factsOf(t *testing.T, b *query.Build, kind string) map[string]string {
	t.Helper()
	kinds, err := Select(kind)
	if err != nil {
		t.Fatal(err)
	}
	listing, items := kinds[0].List(b), map[string]string{}
	if listing.Unknown != "" || listing.BySpelling {
		t.Fatalf("%s: %s %s", kind, listing.Unknown, listing.Notes)
	}
	for item := range listing.Items {
		var texts []string
		for _, fact := range item.Facts {
			texts = append(texts, fact.Text)
		}
		items[item.Name] = strings.Join(texts, "; ")
	}
	return items
}

func TestAProgramCompiledByBunListsWhatWentIn(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../testdata/bun/assistant")); err != nil {
		t.Fatal(err)
	}
	releasetest.Bun(t, "1.5.0", folder, strings.Fields("build --compile --aot main.js --outfile app --no-compile-function-source --obfuscate --no-compile-runtime")...)
	r, err := release.Open(filepath.Join(folder, "app"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	b := query.New(&r.Program)
	if b.HasSource() {
		t.Fatal("the program has source")
	}
	for kind, want := range map[string]map[string]string{
		Gates: {
			"tengu_quiet_start": "true", "tengu_retry_limit": "1500", "tengu_paint": `"blue"`,
			"tengu_limits": `[{name:"small",most:3},{name:"vast",most:9999999999999}]`,
		},
		Events:   {"tengu_started": "", "tengu_was_quiet": ""},
		Env:      {"MAX_THINKING_TOKENS": "", "CLAUDE_CODE_WORKSHOP": ""},
		Tools:    {"Hammer": "", "Chisel": ""},
		Commands: {"tidy": "prompt; Made by a factory", "sweep": "prompt; Made by a factory", "clear": "local; Forget the conversation"},
		Settings: {"cleanupPeriodDays": "Days to keep a chat", "apiKeyHelper": "A script that prints the key"},
		Hooks:    {"PreToolUse": "", "PostToolUse": "", "Stop": "", "SessionStart": ""},
	} {
		got := factsOf(t, b, kind)
		// The parts of Bun's own library that a program needs are compiled into its image, and read variables too.
		for _, name := range []string{"BUN_DISABLE_DYNAMIC_CHUNK_SIZE", "FORCE_COLOR", "NODE_UNIQUE_ID", "TERM", "__MINIMATCH_TESTING_PLATFORM__"} {
			delete(got, name)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", kind, diff)
		}
	}
}

func TestListsAgreeAcrossTheLossOfSourceAndAcrossArchitectures(t *testing.T) {
	const leastShared = 95 // percent; two versions or two platforms also differ in what they have
	for _, pair := range []struct{ one, other string }{{"2.1.337@linux-x64", "2.1.339@linux-x64"}, {"2.1.358@linux-x64", "2.1.358@darwin-arm64"}} {
		one, other := query.New(&releasetest.Open(t, pair.one).Program), query.New(&releasetest.Open(t, pair.other).Program)
		for _, kind := range []string{Gates, Events, Env, Tools, Commands, Settings, Hooks, Flags} {
			first, second, shared := factsOf(t, one, kind), factsOf(t, other, kind), 0
			for name := range first {
				if _, has := second[name]; has {
					shared++
				}
			}
			if 100*shared < leastShared*max(len(first), len(second)) {
				t.Errorf("%s: %s has %d and %s has %d, of which they share %d", kind, pair.one, len(first), pair.other, len(second), shared)
			}
		}
	}
}

func TestConstantObjectsHoldWideIntegersAndStrings(t *testing.T) {
	code, unknown := query.New(&releasetest.Open(t, "2.1.358@linux-x64").Program).Code()
	if unknown != "" {
		t.Fatal(unknown)
	}
	for key, want := range map[string]string{"digitsOnly": "max:9999999999999", "bahasa": `bahasa:"id"`} {
		objects, _ := code.ObjectsWith(key)
		var spelled strings.Builder
		for _, object := range objects {
			spelled.WriteString(query.Constant(object))
		}
		if !strings.Contains(spelled.String(), want) {
			t.Errorf("no object with %s has %s: %.300s", key, want, spelled.String())
		}
	}
}
