package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/repair"
)

func inspect(t *testing.T, path string) *Inspection {
	return expect.Must(Inspect(t.Context(), locate.Home{}, path, Options{FirstPrompt: true}))
}

func cached(read, written int) string {
	return fmt.Sprintf(`"usage":{"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d}`, read, written)
}

func TestCacheRebuildCauses(t *testing.T) {
	const hourly = `"usage":{"cache_creation_input_tokens":9000,"cache_creation":{"ephemeral_1h_input_tokens":9000}}`
	type builder = transcripttest.Builder
	wait := func(minutes time.Duration) func(*builder) {
		return func(b *builder) { b.Clock = b.Clock.Add(minutes * time.Minute) }
	}
	for _, c := range []struct {
		name, first, second string
		between             func(*builder)
		want                string
	}{
		{name: "hit", second: cached(9000, 4000)},
		{name: "slack", second: cached(8900, 4000)},
		{name: "nothing written", second: cached(0, 0)},
		{name: "unexplained", want: "unexplained inferred 7000 1.25 8750 8050"},
		{name: "expiry", between: wait(6), want: "expiry inferred 7000 1.25 8750 8050"},
		{name: "within the hour", first: hourly, second: hourly, between: wait(59), want: "unexplained inferred 9000 2 18000 17100"},
		{name: "past the hour", first: hourly, between: wait(61), want: "expiry inferred 7000 1.25 8750 8050"},
		{name: "model", between: func(b *builder) { b.Model = "other" }, want: "model_change inferred 7000 1.25 8750 8050"},
		{name: "version", between: func(b *builder) { b.Version = "2.1.85" }, want: "version_change inferred 7000 1.25 8750 8050"},
		{name: "compaction", second: cached(2000, 500), between: func(b *builder) { b.Compact("") }, want: "compaction inferred 500 1.25 625 575"},
		{name: "resume", between: func(b *builder) { b.Lines = append(b.Lines, `{"type":"last-prompt"}`) }, want: "resume inferred 7000 1.25 8750 8050"},
		{name: "resume hook", between: func(b *builder) { b.Row(`"type":"progress","data":{"hookName":"SessionStart:resume"}`) }, want: "resume inferred 7000 1.25 8750 8050"},
		{name: "recorded", second: cached(8900, 300) + `,"diagnostics":{"cache_miss_reason":{"type":"tools_changed"}}`, between: wait(6), want: "tools_changed recorded 100 1.25 125 115"},
		{name: "unavailable", second: cached(0, 2000) + `,"diagnostics":{"cache_miss_reason":"unavailable"}`, between: wait(6), want: "expiry inferred 2000 1.25 2500 2300"},
		{name: "new root", between: func(b *builder) { b.Parent = "" }},
		{name: "synthetic between", second: cached(9000, 10), between: func(b *builder) { b.Model = "<synthetic>"; b.Answer().Model = "claude-test" }},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := transcripttest.NewBuilder(t)
			if b.Usage = c.first; c.first == "" {
				b.Usage = cached(0, 9000)
			}
			if b.Answer(); c.between != nil {
				c.between(b)
			}
			if b.Usage = c.second; c.second == "" {
				b.Usage = cached(2000, 7500)
			}
			var got strings.Builder
			for _, r := range inspect(t, b.Prompt("more").Answer().Save()).Conversations[0].Rebuilds {
				fmt.Fprintf(&got, "%s %s %d %g %g %g", r.Cause, r.Basis, r.Tokens, r.Price, r.Cost, r.Extra)
			}
			expect.Equal(t, got.String(), c.want)
		})
	}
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
		expect.Equal(t, []int{got.Responses, got.Versions[0].Rebuilds, len(got.Conversations)}, []int{want.Responses, want.Rebuilds, files})
		for _, c := range got.Conversations {
			expect.Equal(t, len(c.BrokenLinks)+c.Unreadable.Count, 0)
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

func TestOnlyTheCostliestOfVeryManyRebuildsAreListed(t *testing.T) {
	b := transcripttest.NewBuilder(t)
	for i := range listedRebuilds + 4 {
		b.Usage = cached(0, 2000+i)
		b.Answer()
	}
	got := inspect(t, b.Save())
	listed := got.Conversations[0].Rebuilds
	expect.Equal(t, []int{got.Causes[0].Rebuilds, got.UnlistedRebuilds, len(listed), int(listed[0].Tokens)}, []int{listedRebuilds + 3, 3, listedRebuilds, 2003})
	expect.Equal(t, expect.Must(Inspect(t.Context(), locate.Home{}, b.Save(), Options{All: true})).UnlistedRebuilds, 0)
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
