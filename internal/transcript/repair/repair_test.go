package repair

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"ccassay/finders"
	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/readstate"
)

func TestWhichFilesAreReinjectedAndRepaired(t *testing.T) {
	type builder = transcripttest.Builder
	edited := func(b *builder) *builder { return b.Use(b.Read("f"), b.Edit("f", "two", "2")) }
	for _, c := range []struct {
		name   string
		play   func(b *builder)
		cause  readstate.Cause
		nulled []string
	}{
		{"only read", func(b *builder) { b.Use(b.Read("f")).Answer() }, "", nil},
		{"edited", func(b *builder) { edited(b).Answer() }, readstate.OwnEdits, []string{"3"}},
		{"stopped on the edit", func(b *builder) { edited(b) }, readstate.OwnEdits, []string{"3"}},
		{"read again", func(b *builder) { edited(b).Use(b.Read("f")).Answer() }, "", nil},
		{"read again in part", func(b *builder) { edited(b).Use(b.Read("f", `"limit":1`)).Answer() }, readstate.OwnEdits, []string{"3"}},
		{"all its records", func(b *builder) { edited(b.Use(b.Write("f", "two"))).Answer() }, readstate.OwnEdits, []string{"3", "5"}},
		{"written empty", func(b *builder) { b.Use(b.Read("f"), b.Write("f", "")).Answer() }, readstate.OwnEdits, []string{"3"}},
		{"checked out again", func(b *builder) { edited(b).Answer().Put("f", "one\r\n2\r\n") }, readstate.OwnEdits, []string{"3"}},
		{"formatted", func(b *builder) { edited(b).Put("f", "formatted").Answer() }, readstate.AlreadyTold, []string{"3"}},
		{"touched after a read", func(b *builder) { b.Use(b.Read("f")).Answer().Put("f", "one\ntwo\n") }, readstate.Whitespace, []string{"3"}},
		{"touched after a write", func(b *builder) { b.Use(b.Write("f", "x\n")).Answer().Put("f", "x\n") }, "", nil},
		{"changed outside", func(b *builder) { b.Use(b.Read("f")).Put("f", "other").Answer() }, readstate.ChangedOutside, nil},
		{"edited, then changed outside", func(b *builder) { edited(b).Answer().Put("f", "other") }, readstate.ChangedOutside, nil},
		{"deleted", func(b *builder) { expect.NoError(os.Remove(edited(b).Answer().Path("f"))) }, "", nil},
		{"on another machine", func(b *builder) { expect.NoError(os.RemoveAll(edited(b).Answer().Folder)) }, readstate.Unconfirmed, []string{"3"}},
		{"too large to diff", func(b *builder) { edited(b).Answer().Put("f", strings.Repeat("x", readstate.LargestRead+1)) }, "", nil},
		{"compacted", func(b *builder) { edited(b).Compact("").Answer() }, "", nil},
		{"kept by a compaction", func(b *builder) {
			edited(b).Compact(`"preservedSegment":{"headUuid":"row-2","tailUuid":"row-5"}`).Answer()
		}, readstate.OwnEdits, []string{"3"}},
		{"rewound", func(b *builder) { edited(b).Parent = "row-1"; b.Answer() }, "", nil},
		{"ends the conversation", func(b *builder) { b.Use(b.Read("f")).Put("f", "one\ntwo\n") }, readstate.Whitespace, nil},
		{"last but for a note", func(b *builder) { b.Use(b.Read("f")).Row(`"type":"system"`).Put("f", "one\ntwo\n") }, readstate.Whitespace, nil},
		{"two in parallel", func(b *builder) { b.Parallel(b.Read("f"), b.Write("g", "x")).Use(b.Edit("f", "two", "2")) }, readstate.OwnEdits, []string{"4"}},
		{"failed call", func(b *builder) {
			read := b.Read("f")
			read.Failed = true
			b.Use(read).Put("f", "made").Answer()
		}, readstate.FailedCall, []string{"3"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := transcripttest.NewBuilder(t).Put("f", "one\ntwo\n")
			c.play(b)
			path := b.Save()
			var cause readstate.Cause
			for _, file := range inspect(t, path).Conversations[0].Reinjected {
				cause += file.Cause
			}
			expect.Equal(t, cause, c.cause)
			expect.Equal(t, repair(t, path).Records, len(c.nulled))
			expect.Equal(t, textOf(path), nulled(b.String(), c.nulled...))
			expect.Equal(t, exists(path+storeSuffix), c.nulled != nil)
		})
	}
}

func TestRepairReachesFilesThatTakeThePlaceOfRepairedOnes(t *testing.T) {
	b := transcripttest.NewBuilder(t)
	for i := range readstate.TrackedFiles + 20 {
		b.Use(b.Write(fmt.Sprint(i), "a"), b.Edit(fmt.Sprint(i), "a", "b"))
	}
	path := b.Save()
	expect.Equal(t, len(inspect(t, path).Conversations[0].Reinjected), readstate.TrackedFiles)
	expect.Equal(t, repair(t, path).Records, readstate.TrackedFiles+20)
	expect.Equal(t, len(inspect(t, path).Conversations[0].Reinjected), 0)
}

func TestSortedParallelResultsArePostdated(t *testing.T) {
	play := func(between func(*transcripttest.Builder)) (string, File) {
		b := transcripttest.NewBuilder(t).Put("f", "a").Put("g", "a").Put("h", "a")
		between(b.Parallel(b.Read("f"), b.Read("g"), b.Read("h")))
		path := b.Use(b.Edit("f", "a", "b")).Answer().Save()
		file := repair(t, path).Files[0]
		return gjson.Get(textOf(path), "..#.timestamp|[4,5,6]").Raw, file
	}
	stamps, file := play(func(*transcripttest.Builder) {})
	expect.Equal(t, stamps, `["2026-03-01T09:00:08.501Z","2026-03-01T09:00:08.501Z","2026-03-01T09:00:07.000Z"]`)
	expect.Equal(t, file.Postdated, 2)

	stamps, file = play(func(b *transcripttest.Builder) { b.Put("g", "a change that moving its record would hide") })
	expect.Equal(t, stamps, `["2026-03-01T09:00:05.000Z","2026-03-01T09:00:06.000Z","2026-03-01T09:00:07.000Z"]`)
	expect.Equal(t, file.Left, LeftParallel)
}

func TestNothingIsChangedForAClearRelease(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	expect.Must(Repair(t.Context(), path, Options{Write: true, Verdict: finders.Clear}))
	expect.Equal(t, textOf(path), b.String())
	expect.Equal(t, expect.Must(Repair(t.Context(), path, Options{Write: true, Verdict: finders.VerdictUnknown})).Records, 2)
}

func TestUntidyFilesAreReadAndPreserved(t *testing.T) {
	b := transcripttest.Edited(t)
	clean := inspect(t, b.Save())
	for name, resave := range map[string]func(string) string{
		"CRLF":          strings.NewReplacer("\n", "\r\n").Replace,
		"blank lines":   strings.NewReplacer("\n", "\n\n \t\n").Replace,
		"spaces":        strings.NewReplacer(`,"type":`, ` , "type" : `).Replace,
		"unknown rows":  strings.NewReplacer("\n", "\n"+`{"type":"new","timestamp":"2030-01-01T00:00:00Z","uuid":"row-3"}`+"\n").Replace,
		"BOM":           func(text string) string { return "\uFEFF" + text },
		"no last break": strings.TrimSpace,
		"cut last line": func(text string) string { return text + `{"type":"user","message":{"content":"cu` },
		"invalid UTF-8": strings.NewReplacer("private answer", "\xFF\xC3").Replace,
		"50 MB line": func(text string) string {
			return strings.Replace(text, `"written"`, `"`+strings.Repeat("0123456789", 5e6)+`"`, 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			original := resave(b.String())
			path := transcripttest.Save(t, original)
			got := inspect(t, path)
			expect.Equal(t, got.Tokens, clean.Tokens)
			expect.Equal(t, got.Conversations[0].Reinjected, clean.Conversations[0].Reinjected)
			repair(t, path)
			expect.Equal(t, textOf(path) == resave(nulled(b.String(), "3", "5")), true)
			expect.Must(Restore(t.Context(), path))
			expect.Equal(t, textOf(path) == original, true)
		})
	}
}

// Random conversations are repaired before every turn, and restored at the end.
func TestRepairsAreCompleteIdempotentAndReversible(t *testing.T) {
	for seed := range uint64(12) {
		random, b := rand.New(rand.NewPCG(seed, 0)), transcripttest.NewBuilder(t)
		names := []string{"f", "g", "h", "i"}
		for _, name := range names {
			b.Put(name, "a")
		}
		path := b.Save()
		for range 6 {
			saved := len(b.Lines)
			for range 1 + random.IntN(4) {
				var calls []transcripttest.Call
				for _, i := range random.Perm(4)[:1+random.IntN(4)] {
					calls = append(calls, []transcripttest.Call{b.Read(names[i]), b.Write(names[i], "a"), b.Edit(names[i], "a", "ab")}[random.IntN(3)])
				}
				b.Parallel(calls...)
			}
			appendTo(path, strings.Join(b.Answer().Lines[saved:], "\n")+"\n")
			repair(t, path)
			expect.Equal(t, len(inspect(t, path).Conversations[0].Reinjected), 0)
			expect.Equal(t, repair(t, path).Records, 0)
			expectSameResume(t, textOf(path), b.Lines)
		}
		expect.Must(Restore(t.Context(), path))
		expect.Equal(t, textOf(path), b.String())
		if backups := expect.Must(filepath.Glob(path + storeSuffix + "/*.backup")); len(backups) > 1+recentBackups || !strings.HasSuffix(backups[0], "000001.backup") {
			t.Fatalf("backups: %q", backups)
		}
	}
}

// expectSameResume checks what a resume depends on: the newest row, and the order of each run of results but its last.
func expectSameResume(t *testing.T, repaired string, original []string) {
	t.Helper()
	rows := gjson.Get(repaired, "..#.timestamp").Array()
	var run []string
	for i, stamp := range rows {
		if i < len(rows)-1 && stamp.Str >= rows[len(rows)-1].Str {
			t.Fatalf("line %d is newer than the last", i+1)
		}
		if strings.Contains(original[i], "tool_result") {
			run = append(run, stamp.Str)
			continue
		}
		if len(run) > 2 && (run[0] == "" || !slices.IsSorted(run[:len(run)-1])) {
			t.Fatalf("the results before line %d have the timestamps %q", i+1, run)
		}
		run = nil
	}
}

func TestModeAndTimeAreKept(t *testing.T) {
	b := transcripttest.Edited(t)
	path, then := b.Save(), time.Date(2026, 4, 5, 6, 7, 8, 900, time.UTC)
	expect.NoError(os.Chmod(path, 0o640))
	expect.NoError(os.Chtimes(path, then, then))
	before := expect.Must(os.Stat(path))
	expect.Equal(t, textOf(repair(t, path).Backup), b.String())
	expect.Must(Restore(t.Context(), path))
	after := expect.Must(os.Stat(path))
	expect.Equal(t, after.Mode(), before.Mode())
	expect.Equal(t, after.ModTime(), before.ModTime())
}

func FuzzRepair(f *testing.F) {
	b := transcripttest.Edited(f)
	b.Parallel(b.Read("a.txt"), b.Read("b.txt"), b.Read("a.txt")).Use(b.Edit("b.txt", "a", "A")).Answer()
	sound := strings.ReplaceAll(b.String(), strings.Trim(string(expect.Must(json.Marshal(b.Folder))), `"`), "/absent")
	f.Add(sound)
	for _, damage := range [][2]string{{"09:00:05", "\x1b"}, {"09:00:05", "\xff"}, {"09:00:05", `\x`}, {"row-5", "row-\xff"}} {
		f.Add(strings.ReplaceAll(sound, damage[0], damage[1]))
	}
	f.Fuzz(func(t *testing.T, text string) {
		path := transcripttest.Save(t, text)
		_, inspectErr := transcript.Inspect(t.Context(), locate.Home{}, path, transcript.Options{FirstPrompt: true})
		if _, err := Repair(t.Context(), path, Options{Write: true}); err != nil && inspectErr == nil {
			t.Fatal(err)
		}
		_, err := Restore(t.Context(), path)
		if err != nil && inspectErr == nil && !strings.Contains(text, "null") {
			t.Fatal(err)
		}
		expect.Equal(t, textOf(path), text)
	})
}
