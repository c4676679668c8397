package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/repair"
	"ccassay/internal/transcript/stuck"
)

type builder = transcripttest.Builder

func inspect(t *testing.T, path string) *Inspection {
	return expect.Must(Inspect(t.Context(), locate.Home{}, path, Options{FirstPrompt: true}))
}

func TestResponsesAreCountedOnce(t *testing.T) {
	response := func(members, message string, input, output int) string {
		return fmt.Sprintf(`{"type":"assistant",%s"message":{%s"usage":{"input_tokens":%d,"output_tokens":%d}}}`, members, message, input, output)
	}
	const first, second, side, m = `"requestId":"1",`, `"requestId":"2",`, `"isSidechain":true,"requestId":"3",`, `"id":"m",`
	for name, c := range map[string]struct {
		files []string
		want  Tokens
	}{
		"fullest row":     {[]string{response(first, m, 10, 1) + "\n" + response(first, m, 10, 7) + "\n" + response(first, m, 10, 3)}, Tokens{Input: 10, Output: 7}},
		"no request id":   {[]string{response("", m, 10, 1) + "\n" + response("", m, 10, 7)}, Tokens{Input: 10, Output: 7}},
		"copied":          {[]string{response(first, m, 10, 1), response(first, m, 10, 7)}, Tokens{Input: 10, Output: 7}},
		"another request": {[]string{response(first, m, 10, 1), response(second, m, 10, 7)}, Tokens{Input: 20, Output: 8}},
		"replayed later":  {[]string{response(first, m, 10, 1), response(side, m, 99, 7)}, Tokens{Input: 10, Output: 1}},
		"replayed before": {[]string{response(side, m, 99, 7), response(first, m, 10, 1)}, Tokens{Input: 10, Output: 1}},
		"no ids":          {[]string{response("", "", 10, 1), response("", "", 10, 1)}, Tokens{Input: 20, Output: 2}},
		"synthetic":       {[]string{response("", `"model":"<synthetic>",`, 10, 1)}, Tokens{}},
		"relayed":         {[]string{`{"type":"progress","uuid":"p","data":{"message":` + response(`"requestId":"3",`, m, 10, 1) + `}}`, response(side, m, 10, 7)}, Tokens{Input: 10, Output: 7}},
		"advisor": {
			[]string{strings.Repeat(`{"type":"assistant","message":{"id":"m","usage":{"input_tokens":1,"iterations":[{"type":"message","input_tokens":1},{"type":"advisor_message","input_tokens":50}]}}}`+"\n", 2)},
			Tokens{Input: 51},
		},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for i, text := range c.files {
				expect.NoError(os.WriteFile(filepath.Join(folder, fmt.Sprint(i, locate.Extension)), []byte(text), 0o600))
			}
			expect.Equal(t, inspect(t, folder).Tokens, c.want)
		})
	}
}

func TestGeneratedProjects(t *testing.T) {
	for _, files := range []int{1, 9} {
		folder := t.TempDir()
		want := expect.Must(transcripttest.WriteProjects(folder, uint64(files), 8<<20, files))
		got := inspect(t, folder)
		expect.Equal(t, got.Tokens, Tokens{want.Input, want.Output, want.CacheCreation, want.CacheRead})
		expect.Equal(t, []int{got.Responses, got.Rebuilds, got.UncachedResponses, got.APIErrors, len(got.Conversations)},
			[]int{want.Responses, want.Rebuilds, want.Uncached, want.APIErrors, files})
		for _, c := range got.Conversations {
			expect.Equal(t, len(c.BrokenLinks)+c.Unreadable.Count, 0)
			expect.Equal(t, c.Loaded+c.Compacted, c.Tree)
			for _, p := range c.Problems {
				expect.Equal(t, p.Kind == stuck.APIError || p.Kind == KindUncached, true)
			}
		}
	}
}

func TestDamageIsFound(t *testing.T) {
	b := transcripttest.NewBuilder(t).Prompt("cch=00000 cch=0000 cch=000000")
	b.Parent = "lost"
	b.Answer().Parent = "row-5" // written out of order, but there
	b.Answer().Parent = "lost too"
	b.Compact("")
	b.Lines = append(b.Lines, "", "not JSON", b.Lines[1], `{"type":"user","message":"cut`)
	c := inspect(t, b.Save()).Conversations[0]
	expect.Equal(t, c.BrokenLinks, []chain.BrokenLink{{Line: 3, Field: "parentUuid"}, {Line: 5, Field: "logicalParentUuid"}})
	expect.Equal(t, c.Placeholders, Occurrences{Count: 2, FirstLine: 2})
	expect.Equal(t, c.Unreadable, Occurrences{Count: 2, FirstLine: 8})
}

func TestOddTimesAndCountsAreReadOrReported(t *testing.T) {
	text := transcripttest.Edited(t).String()
	want := inspect(t, transcripttest.Save(t, text))
	for _, change := range [][2]string{{`.000Z"`, `+0000"`}, {"-01T09", "-01 09"}, {`_tokens":2`, `_tokens":"2"`}, {`_tokens":2`, `_tokens":2.0e0`}} {
		expect.Equal(t, inspect(t, transcripttest.Save(t, strings.ReplaceAll(text, change[0], change[1]))), want)
	}
	for _, change := range [][2]string{{`09:00:02.000Z"`, `soon"`}, {`_tokens":2`, `_tokens":-2`}, {`_tokens":2`, `_tokens":NaN`}} {
		got := inspect(t, transcripttest.Save(t, strings.Replace(text, change[0], change[1], 1)))
		expect.Equal(t, got.Conversations[0].Unreadable, Occurrences{Count: 1, FirstLine: 2})
	}
}

func TestFirstPrompt(t *testing.T) {
	b := transcripttest.NewBuilder(t)
	expect.Equal(t, *inspect(t, b.Answer().Prompt("second").Save()).FirstPrompt, "a private prompt")
	expect.Equal(t, *inspect(t, b.Compact("").Save()).FirstPrompt, "a summary")
	blocks := `{"type":"user","uuid":"1","isMeta":true,"message":{"content":"meta"}}
{"type":"user","uuid":"2","message":{"content":[{"type":"image"},{"type":"text","text":" \ud83d\ude00"}]}}`
	expect.Equal(t, *inspect(t, transcripttest.Save(t, blocks)).FirstPrompt, " 😀")
	expect.Equal(t, inspect(t, transcripttest.Save(t, "")).FirstPrompt, nil)
}

func TestAnIDIncludesItsSubagentsAndAFileSaysThatItDoesNot(t *testing.T) {
	config := t.TempDir()
	home := locate.NewHome(func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": config}[name] })
	project := filepath.Join(config, "projects", "app")
	subagent := func(session string, input int) string {
		return fmt.Sprintf(`{"type":"assistant","isSidechain":true,"sessionId":%q,"message":{"usage":{"input_tokens":%d}}}`, session, input)
	}
	for name, text := range map[string]string{
		transcripttest.ID + ".jsonl":                            transcripttest.NewBuilder(t).Answer().String(),
		transcripttest.ID + "/subagents/agent-a.jsonl":          subagent(transcripttest.ID, 10),
		transcripttest.ID + "/subagents/workflow/agent-b.jsonl": subagent(transcripttest.ID, 100),
		"agent-old.jsonl":                                       subagent(transcripttest.ID, 1000),
		"agent-other.jsonl":                                     subagent("another", 10000),
	} {
		expect.NoError(os.MkdirAll(filepath.Dir(filepath.Join(project, name)), 0o700))
		expect.NoError(os.WriteFile(filepath.Join(project, name), []byte(text), 0o600))
	}
	byID := expect.Must(Inspect(t.Context(), home, transcripttest.ID, Options{FirstPrompt: true}))
	expect.Equal(t, []int{int(byID.Tokens.Input), byID.Subagents, byID.SubagentsLeftOut}, []int{1111, 3, 0})
	expect.Equal(t, *byID.FirstPrompt, "a private prompt")
	expect.Equal(t, *byID.FirstRequest, 1)
	byFile := inspect(t, filepath.Join(project, transcripttest.ID+".jsonl"))
	expect.Equal(t, []int{int(byFile.Tokens.Input), byFile.Subagents, byFile.SubagentsLeftOut}, []int{1, 0, 3})
}

func TestFilesAreReinjectedOnlyWhereThatCanBeTrue(t *testing.T) {
	const listing, hook = `"type":"attachment","attachment":{"type":"skill_listing"}`, `"type":"attachment","attachment":{"type":"hook_additional_context"}`
	resumer := func(version string, verdict finders.Verdict) *Resumer {
		return &Resumer{finders.Identity{Version: version}, verdict}
	}
	for _, c := range []struct {
		name    string
		play    func(*builder)
		resumer *Resumer
		want    finders.Verdict
	}{
		{"no evidence", func(*builder) {}, nil, finders.VerdictUnknown},
		{"a version is no evidence", func(b *builder) { b.Version = "2.1.358"; b.Answer() }, nil, finders.VerdictUnknown},
		{"a saved attachment", func(b *builder) { b.Row(listing) }, nil, finders.Clear},
		{"a recorded request", func(b *builder) { b.Note(`{"type":"api-request"}`) }, nil, finders.Clear},
		{"a hook's output", func(b *builder) { b.Row(hook) }, nil, finders.VerdictUnknown},
		{"another release since", func(b *builder) { b.Row(listing).Version = "2.1.71"; b.Answer() }, nil, finders.VerdictUnknown},
		{"an affected release", func(b *builder) { b.Row(listing) }, resumer("1", finders.Affected), finders.Affected},
		{"a clear release", func(*builder) {}, resumer("1", finders.Clear), finders.Clear},
		{"an unreadable release", func(b *builder) { b.Row(listing) }, resumer("1", finders.VerdictUnknown), finders.VerdictUnknown},
		{"the writer, unreadable", func(b *builder) { b.Row(listing) }, resumer("2.1.84", finders.VerdictUnknown), finders.Clear},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := transcripttest.Edited(t)
			c.play(b)
			got := expect.Must(Inspect(t.Context(), locate.Home{}, b.Save(), Options{Resumer: c.resumer})).Conversations[0]
			expect.Equal(t, got.ReadState, c.want)
			expect.Equal(t, len(got.Reinjected) == 0, c.want == finders.Clear)
		})
	}
}

func FuzzInspect(f *testing.F) {
	for _, path := range expect.Must(filepath.Glob("../../testdata/transcripts/*/*.jsonl")) {
		f.Add(expect.Must(os.ReadFile(path)))
	}
	f.Add(expect.Must(os.ReadFile("../../testdata/transcripts/recorded.jsonl")))
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := Inspect(t.Context(), locate.Home{}, transcripttest.Save(t, string(text)), Options{Timeline: true})
		if err != nil {
			return
		}
		expect.Must(json.Marshal(got)) // it fails on a number that is not one
		if c := got.Conversations[0]; c.Loaded+c.Compacted > c.Tree || got.Resent > got.Tokens.Input || got.Rewritten > got.Tokens.CacheCreation {
			t.Fatalf("a part exceeds its whole: %+v", got)
		}
	})
}

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{"plain text\n": "not a transcript", "[1]\n": "not a transcript", "\xFF\xFE{\x00}\x00": "UTF-16", "{}\r{}\r": "CR alone"} {
		path := transcripttest.Save(t, text)
		_, err := Inspect(t.Context(), locate.Home{}, path, Options{})
		expect.Error(t, err, want)
		_, err = repair.Repair(t.Context(), path, repair.Options{Write: true})
		expect.Error(t, err, want)
	}
}

func BenchmarkInspect(b *testing.B) {
	folder := b.TempDir()
	b.SetBytes(expect.Must(transcripttest.WriteProjects(folder, 1, 100e6, 60)).Bytes)
	for b.Loop() {
		expect.Must(Inspect(b.Context(), locate.Home{}, folder, Options{}))
	}
}
