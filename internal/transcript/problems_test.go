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
	"ccassay/internal/transcript/locate"
)

func problemsOf(c Conversation) string {
	var found []string
	for _, p := range c.Problems {
		text := fmt.Sprint(p.Line, " ", p.Kind)
		for _, detail := range []struct {
			applies bool
			text    string
		}{
			{p.ServerTool, " server"}, {p.Rows > 0, fmt.Sprintf(" %d-%d", p.FirstLine, p.LastLine)}, {p.Fork, " fork"},
			{p.InARow > 0, fmt.Sprint(" ", p.Status, " ", p.Reason, " #", p.InARow)}, {p.AtEnd, " at end"}, {p.AnsweredSince, " answered"},
		} {
			if detail.applies {
				text += detail.text
			}
		}
		found = append(found, text)
	}
	return strings.Join(found, "; ")
}

func TestProblems(t *testing.T) {
	const (
		call, result    = `{"type":"tool_use","id":"c"}`, `{"type":"tool_result","tool_use_id":"c"}`
		search, found   = `{"type":"server_tool_use","id":"s"}`, `{"type":"web_search_tool_result","tool_use_id":"s"}`
		thinking, blank = `{"type":"thinking"}`, `{"type":"text","text":" \n"}`
		kept            = `"preservedSegment":{"headUuid":"row-3","tailUuid":"row-4"}`
	)
	from := func(b *builder, parent string) *builder { b.Parent = parent; return b }
	for _, c := range []struct {
		name string
		play func(*builder)
		want string
	}{
		{"sound", func(b *builder) { b.Respond(call).Send(result).Respond(search, found) }, ""},
		{"parallel calls", func(b *builder) { b.Parallel(b.Write("a", "x"), b.Write("b", "x"), b.Write("c", "x")).Answer() }, ""},
		{"an id used again", func(b *builder) { b.Respond(call).Send(result).Respond(call).Send(result) }, ""},
		{"a result written first", func(b *builder) {
			b.Respond(call).Send(result).Answer()
			b.Lines[1], b.Lines[2] = b.Lines[2], b.Lines[1]
		}, ""},
		{"rows written twice", func(b *builder) { b.Respond(call).Send(result).Answer().Note(b.Lines[1:]...) }, ""},
		{"equal times", func(b *builder) { b.Wait(-time.Second).Answer() }, ""},
		{"no result", func(b *builder) { b.Respond(call).Prompt("more") }, "2 call-without-result"},
		{"no result, but answered", func(b *builder) { b.Respond(call).Prompt("more").Answer() }, "2 call-without-result answered"},
		{"still running", func(b *builder) { b.Respond(call) }, "2 call-without-result at end"},
		{"no call", func(b *builder) { b.Answer().Send(result) }, "3 result-without-call"},
		{"two results", func(b *builder) { b.Respond(call).Send(result).Send(result) }, "4 result-without-call"},
		{"a late result", func(b *builder) { b.Respond(call).Prompt("more").Answer().Send(result) }, "2 call-without-result answered; 5 result-without-call"},
		{"a server call alone", func(b *builder) { b.Respond(search).Prompt("more") }, "2 call-without-result server"},
		{"a server result alone", func(b *builder) { b.Respond(found) }, "2 result-without-call server"},
		{"a server result later", func(b *builder) { b.Respond(search, call).Send(result).Respond(found) }, ""},
		{"a blank prompt", func(b *builder) { b.Prompt("\u00a0\t") }, "2 empty-text"},
		{"no blocks", func(b *builder) { b.Send() }, "2 empty-text"},
		{"a blank in a result", func(b *builder) {
			b.Respond(call).Send(`{"type":"tool_result","tool_use_id":"c","content":[` + blank + `]}`)
		}, "3 empty-text"},
		{"an empty result", func(b *builder) { b.Respond(call).Send(`{"type":"tool_result","tool_use_id":"c","content":""}`) }, ""},
		{"a blank before thinking", func(b *builder) { b.Respond(blank, thinking) }, "2 empty-text"},
		{"a blank between thinking", func(b *builder) { b.Respond(thinking, blank, thinking) }, ""},
		{"a lone surrogate", func(b *builder) { b.Send(`{"type":"text","text":"cut \ud83d"}`) }, "2 lone-surrogate"},
		{"one in an attachment", func(b *builder) { b.Row(`"type":"attachment","attachment":{"content":"\ude00"}`) }, "2 lone-surrogate"},
		{"one that is not sent", func(b *builder) { b.Row(`"type":"user","toolUseResult":"\ud83d","message":{"content":"\ud83d\ude00"}`) }, ""},
		{"compacted away", func(b *builder) { b.Respond(blank, call).Compact("").Answer() }, ""},
		{"a compaction that keeps half a pair", func(b *builder) { b.Respond(call).Send(result).Answer().Compact(kept) }, "3 result-without-call answered"},
		{"going on below the kept rows", func(b *builder) { from(b.Answer().Prompt("more").Answer().Compact(kept), "row-4").Prompt("more") }, ""},
		{"two forks", func(b *builder) {
			from(from(b.Respond(blank), "row-1").Answer().Prompt("a").Answer(), "row-3").Prompt("b")
		}, "1 off-chain 2-2 fork; 3 off-chain 4-5 fork"},
		{"a new root", func(b *builder) { from(b.Answer(), "").Prompt("more") }, "3 off-chain 1-2"},
		{"a note beside the chain", func(b *builder) { from(b.Row(`"type":"progress"`), "row-1").Answer() }, ""},
		{"a subagent in the same file", func(b *builder) { from(b, "").Row(`"type":"user","isSidechain":true`) }, ""},
		{"rows that are each other's parents", func(b *builder) { from(b, "row-3").Answer().Prompt("more") }, "2 off-chain 1-1"},
		{
			"runs of errors", func(b *builder) {
				b.Fail("API Error: 529 {}").Answer().Fail("Prompt is too long").Prompt("more").Fail("API Error: 9999 secret")
			},
			"2 api-error 529 overloaded #1; 4 api-error 0 too-long #1 at end; 6 api-error 0 other #2 at end",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := transcripttest.NewBuilder(t)
			c.play(b)
			expect.Equal(t, problemsOf(inspect(t, b.Save()).Conversations[0]), c.want)
		})
	}
}

func TestASubagentsFileHasAChainOfItsOwn(t *testing.T) {
	b := transcripttest.NewBuilder(t).Respond(`{"type":"tool_use","id":"c"}`).Prompt("more")
	c := inspect(t, transcripttest.Save(t, strings.ReplaceAll(b.String(), `"cwd"`, `"isSidechain":true,"cwd"`))).Conversations[0]
	expect.Equal(t, fmt.Sprint(c.Loaded, ": ", problemsOf(c)), "3: 2 call-without-result")
}

func TestAnErrorThatTwoFilesHoldIsCountedOnce(t *testing.T) {
	path := transcripttest.NewBuilder(t).Answer().Fail("").Save()
	expect.NoError(os.Link(path, path+".jsonl"))
	got := inspect(t, filepath.Dir(path))
	expect.Equal(t, []int{got.APIErrors, got.Versions[0].APIErrors, got.Models[0].APIErrors, len(got.Models)}, []int{1, 1, 1, 1})
}

// The cases are invented transcripts in the shapes of public reports.
func TestCases(t *testing.T) {
	for name, want := range map[string]string{
		"gateway-cache-collapse":  "16 of 16; hit rates 0.7427 0; 4 send 222000 uncached; 10 uncached; 12 uncached; 14 uncached; 16 uncached",
		"resume-and-expiry":       "9 of 9; hit rates 0.2963; 8 resume 92150; 10 expiry 115900",
		"empty-text":              "8 of 8; hit rates 0; 3 empty-text; 6 api-error 400 empty-text #1 at end; 8 api-error 400 empty-text #2 at end",
		"call-without-result":     "4 of 4; hit rates 0; 2 call-without-result; 4 api-error 400 other #1 at end",
		"dangling-parent":         "4 of 25; hit rates 0.8959; 23 compaction 2300; 22 off-chain 1-21",
		"fork-loses-branch":       "4 of 16; hit rates 0.8635; 2 off-chain 3-14 fork",
		"last-prompt-in-mid-run":  "4 of 4; hit rates 0; 5 effort_change 120000",
		"effort-change":           "4 of 4; hit rates 0; 4 effort_change 120000",
		"not-found-after-idle":    "4 of 4; hit rates 0; 4 expiry 120000",
		"expiry-after-long-reply": "4 of 4; hit rates 0; 4 expiry 120000",
		"hit-price":               "4 of 4; hit rates 0; 4 expiry 120000",
	} {
		t.Run(name, func(t *testing.T) {
			in := inspect(t, "../../testdata/transcripts/cases/"+name+locate.Extension)
			c := in.Conversations[0]
			var got strings.Builder
			fmt.Fprintf(&got, "%d of %d; hit rates", c.Loaded, c.Tree)
			for _, v := range in.Versions {
				fmt.Fprint(&got, " ", *v.HitRate)
			}
			if last := in.Versions[len(in.Versions)-1]; last.UncachedResponses > 0 {
				fmt.Fprintf(&got, "; %d send %d uncached", last.UncachedResponses, last.UncachedTokens)
			}
			for _, r := range c.Rebuilds {
				for _, change := range r.Changes {
					fmt.Fprintf(&got, "; %d %s %g", r.Line, change.Kind, r.Extra)
				}
				expect.Equal(t, r.Cause, r.Changes[0].Kind)
			}
			expect.Equal(t, strings.TrimSuffix(got.String()+"; "+problemsOf(c), "; "), want)
		})
	}
}
