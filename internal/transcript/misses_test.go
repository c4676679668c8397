package transcript

import (
	"cmp"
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

func tokens(read, written, uncached int) string {
	return fmt.Sprintf(`"usage":{"cache_read_input_tokens":%d,"cache_creation_input_tokens":%d,"input_tokens":%d}`, read, written, uncached)
}

func cached(read, written int) string { return tokens(read, written, 0) }

// secondResponse plays two responses, by default with a rebuild of 7,000 tokens, and inspects them.
func secondResponse(t *testing.T, first string, between func(*builder), second string) *Inspection {
	b := transcripttest.NewBuilder(t)
	b.Usage = cmp.Or(first, cached(0, 9000))
	b.Answer()
	if between != nil {
		between(b)
	}
	b.Usage = cmp.Or(second, cached(2000, 7500))
	return inspect(t, b.Prompt("more").Answer().Save())
}

func TestCacheRebuilds(t *testing.T) {
	const hourly = `"usage":{"cache_creation_input_tokens":9000,"cache_creation":{"ephemeral_1h_input_tokens":9000}}`
	const passes = `"usage":{"cache_read_input_tokens":9000,"cache_creation_input_tokens":9500,"iterations":[` +
		`{"type":"message","cache_creation_input_tokens":9000},{"type":"message","cache_read_input_tokens":9000,"cache_creation_input_tokens":500}]}`
	wait := func(gap time.Duration) func(*builder) { return func(b *builder) { b.Wait(gap) } }
	reason := func(name string) string { return `,"diagnostics":{"cache_miss_reason":` + name + `}` }
	for _, c := range []struct {
		name, first, second string
		between             func(*builder)
		want                string
	}{
		{name: "hit", second: cached(9000, 4000)},
		{name: "slack", second: cached(8900, 4000)},
		{name: "nothing reported", second: cached(0, 0)},
		{name: "after several passes", first: passes, second: cached(9500, 4000)},
		{name: "unexplained", want: "unexplained inferred 7000 1.25 8750 8050"},
		{name: "expiry", between: wait(6 * time.Minute), want: "expiry inferred 7000 1.25 8750 8050"},
		{name: "within the hour", first: hourly, second: hourly, between: wait(59 * time.Minute), want: "unexplained inferred 9000 2 18000 17100"},
		{name: "past the hour", first: hourly, between: wait(61 * time.Minute), want: "expiry inferred 7000 1.25 8750 8050"},
		{name: "model", between: func(b *builder) { b.Model = "claude-fable-5-1" }, want: "model_change inferred 7000 1.25 8750 8575"},
		{name: "version", between: func(b *builder) { b.Version = "2.1.85" }, want: "version_change inferred 7000 1.25 8750 8050"},
		{name: "compaction", second: cached(2000, 500), between: func(b *builder) { b.Compact("") }, want: "compaction inferred 500 1.25 625 575"},
		{
			name: "fast mode", first: `"usage":{"speed":"standard","cache_creation_input_tokens":9000}`, second: `"usage":{"speed":"fast","cache_creation_input_tokens":9000}`,
			want: "speed_change inferred 9000 1.25 11250 10350",
		},
		{name: "effort on one side", between: func(b *builder) { b.Members = `"effort":"max",` }, want: "unexplained inferred 7000 1.25 8750 8050"},
		{name: "recorded", second: cached(8900, 300) + reason(`{"type":"tools_changed"}`), between: wait(time.Hour), want: "tools_changed recorded 100 1.25 125 115"},
		{name: "unavailable", second: cached(0, 2000) + reason(`"unavailable"`), between: wait(time.Hour), want: "expiry inferred 2000 1.25 2500 2300"},
		{name: "no comparison, and a hit", second: cached(8900, 300) + reason(`"previous_message_not_found"`)},
		{name: "new root", between: func(b *builder) { b.Parent = "" }},
		{name: "an error between", second: cached(9000, 10), between: func(b *builder) { b.Fail("") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got strings.Builder
			for _, r := range secondResponse(t, c.first, c.between, c.second).Conversations[0].Rebuilds {
				fmt.Fprintf(&got, "%s %s %d %g %g %g", r.Cause, r.Basis, r.Tokens, r.Price, r.Cost, r.Extra)
			}
			expect.Equal(t, got.String(), c.want)
		})
	}
}

func TestASlowResponseDoesNotExpireItsOwnRequest(t *testing.T) {
	b := transcripttest.NewBuilder(t)
	b.Usage = cached(0, 9000)
	b.Answer().Prompt("more").Wait(10 * time.Minute).Answer()
	expect.Equal(t, inspect(t, b.Save()).Causes[0].Cause, "unexplained")
}

func TestEvidenceOfAResume(t *testing.T) {
	const lastPrompt, checkpoint, queued = `{"type":"last-prompt"}`, `{"type":"last-prompt","leafUuid":"row-2"}`, `{"type":"queue-operation"}`
	long := strings.Repeat("x", 40<<10)
	for _, c := range []struct {
		name    string
		between func(*builder)
		resumed bool
	}{
		{"last-prompt", func(b *builder) { b.Note(lastPrompt) }, true},
		{"after 32 KiB", func(b *builder) { b.Prompt(long).Note(lastPrompt) }, false},
		{"long after 32 KiB", func(b *builder) { b.Prompt(long).Prompt("short").Note(lastPrompt) }, true},
		{"after 32 KiB, and again", func(b *builder) { b.Prompt(long).Note(lastPrompt, lastPrompt) }, true},
		{"in the middle of a turn", func(b *builder) { b.Note(lastPrompt).Send(`{"type":"tool_result"}`) }, false},
		{"a checkpoint", func(b *builder) { b.Note(checkpoint) }, false},
		{"a checkpoint and a new process's note", func(b *builder) { b.Note(checkpoint, queued) }, true},
		{"a release that marks its exits", func(b *builder) { b.Note(`{"type":"api-request"}`, checkpoint, queued) }, false},
		{"cost-state", func(b *builder) { b.Note(`{"type":"cost-state"}`) }, true},
		{"a hook", func(b *builder) { b.Row(`"type":"progress","data":{"hookName":"SessionStart:resume"}`) }, true},
		{"another id", func(b *builder) { b.Lines[1] = strings.Replace(b.Lines[1], transcripttest.ID, "earlier", 1) }, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect.Equal(t, secondResponse(t, "", c.between, "").Causes[0].Cause == "resume", c.resumed)
		})
	}
}

func TestRecordedRequestsNameWhatChanged(t *testing.T) {
	const shape = `{"type":"api-request-shape","shapeHash":"HASH","shape":{"system":[{"text":"one"},{"text":"two"}],` +
		`"tools":[{"name":"Bash","description":"runs"},{"name":"Read"},{"name":"Late","defer_loading":true}]}}`
	const request = `{"type":"api-request","id":"ID","timestamp":"2026-03-01T09:00:00.000Z","shapeHash":"HASH","keep":0,"tail":["a","b","c"],` +
		`"params":{"betas":["one-2026-01-01","two-2026-01-01"],"thinking":{"type":"adaptive"},"output_config":{"effort":"low"}},"cacheControl":[{"path":["messages",1]}]}`
	for _, c := range [][3]string{
		{"", "", ""},
		{`"runs"`, `"secret"`, "tools_change changed Bash"},
		{`"Read"`, `"mcp__secret__tool"`, "tools_change added 1 not named here, removed Read"},
		{`{"name":"Bash","description":"runs"},{"name":"Read"}`, `{"name":"Read"},{"name":"Bash","description":"runs"}`, "tools_change the same tools in another order"},
		{`"Late"`, `"Later"`, ""},
		{`"two"`, `"secret"`, "system_change block 2 of 2"},
		{`,{"text":"two"}`, ``, "system_change from 2 to 1 blocks"},
		{`"api-request-shape"`, `"lost"`, "system_or_tools_change "},
		{`"low"`, `"high"`, "effort_change low to high"},
		{`"low"`, `"secret"`, "effort_change low to another level"},
		{`"adaptive"`, `"disabled"`, "thinking_change "},
		{`"params":{`, `"params":{"tool_choice":{},`, "tool_choice_change "},
		{`"params":{`, `"params":{"context_management":{},`, "context_management_change "},
		{`"two-2026-01-01"`, `"secret"`, "betas_change added 1 not named here, removed two-2026-01-01"},
		{`"one-2026-01-01","two-2026-01-01"`, `"two-2026-01-01","one-2026-01-01"`, ""},
		{`"b"`, `"x"`, "messages_change message 2 of 2"},
		{`"c"`, `"past the mark"`, ""},
		{`"keep":0,"tail":["a","b",`, `"base":"first","keep":1,"tail":["x",`, "messages_change message 2 of 2"},
		{`"keep":0,"tail":["a","b",`, `"base":"lost","keep":1,"tail":["x",`, ""},
		{`09:00:00`, `09:05:01`, "expiry 5m1s between requests, cached for 5 minutes"},
	} {
		t.Run(c[2], func(t *testing.T) {
			b := transcripttest.NewBuilder(t)
			b.Usage = cached(0, 9000)
			for _, id := range []string{"first", "second"} {
				notes := strings.NewReplacer("ID", id, "HASH", id).Replace(shape + "\n" + request)
				if id == "second" {
					notes = strings.Replace(notes, c[0], c[1], 1)
				}
				b.Members = `"requestRef":"` + id + `",`
				b.Prompt("more").Note(notes).Answer()
			}
			var got strings.Builder
			for _, change := range inspect(t, b.Save()).Conversations[0].Rebuilds[0].Changes {
				got.WriteString(change.Kind + " " + change.Detail)
			}
			expect.Equal(t, got.String(), c[2])
		})
	}
}

func TestUncachedInput(t *testing.T) {
	for _, c := range []struct {
		name, first, second string
		between             func(*builder)
		want                string
	}{
		{name: "a gateway's hit", first: tokens(0, 0, 9000), second: tokens(9000, 0, 5000)},
		{name: "a first write", first: tokens(0, 0, 9000), second: tokens(0, 9500, 3)},
		{name: "too small to cache", first: tokens(0, 0, 3000), second: tokens(0, 0, 3500)},
		{name: "a compaction", first: tokens(9000, 0, 500), second: tokens(0, 0, 5000), between: func(b *builder) { b.Compact("") }},
		{name: "never cached", first: tokens(0, 0, 9000), second: tokens(0, 0, 9500), want: "never_cached 9500 9000 8100"},
		{name: "turned off", second: tokens(0, 0, 9500), between: func(b *builder) { b.Members = `"promptCacheRequested":"off",` }, want: "caching_off 9500 9000 8100"},
		{name: "a gateway's expiry", first: tokens(8000, 0, 1000), second: tokens(0, 0, 9500), between: func(b *builder) { b.Wait(time.Hour) }, want: "expiry 9500 9000 8100"},
		{name: "only the system prompt is cached", first: tokens(0, 5000, 4000), second: tokens(5000, 0, 4500), want: "unexplained 4500 4000 3600"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got strings.Builder
			for _, p := range secondResponse(t, c.first, c.between, c.second).Conversations[0].Problems {
				fmt.Fprintf(&got, "%s %d %d %g", p.Cause, p.Input, p.Resent, p.Extra)
			}
			expect.Equal(t, got.String(), c.want)
		})
	}
}

func TestPrices(t *testing.T) {
	const million = `"input_tokens":1000000,"output_tokens":1000000,"cache_read_input_tokens":1000000,` +
		`"cache_creation":{"ephemeral_5m_input_tokens":1000000,"ephemeral_1h_input_tokens":1000000}`
	for _, c := range []struct {
		model, speed string
		want         *float64
	}{
		{"claude-opus-5-5", "standard", new(4 + 20 + 0.2 + 5 + 8)},
		{"claude-opus-5-5[1m]", "fast", new(8 + 40 + 0.4 + 10 + 16)},
		{"claude-fable-5-1", "", new(10 + 50 + 0.25 + 12.5 + 20)},
		{"us.anthropic.claude-haiku-4-5-20251001-v1:0", "", new(1 + 5 + 0.1 + 1.25 + 2)},
		{"claude-sonnet-4@20250514", "", new(3 + 15 + 0.3 + 3.75 + 6)},
		{"anthropic/claude-sonnet-4.5", "", new(3 + 15 + 0.3 + 3.75 + 6)},
		{"claude-haiku-5-5", "", new(0.5 + 2.5 + 0.05 + 0.625 + 1)},
		{"claude-haiku-5-5", "fast", nil},
		{"claude-opus-5-9", "", nil},
		{"other-model", "", nil},
	} {
		b := transcripttest.NewBuilder(t)
		b.Model, b.Usage = c.model, `"usage":{"speed":"`+c.speed+`",`+million+`}`
		expect.Equal(t, inspect(t, b.Answer().Save()).Dollars, c.want)
	}
}

func TestShiftsBetweenConversations(t *testing.T) {
	folder := t.TempDir()
	// The files are named against the order of time.
	for name, c := range map[string]struct {
		version, model string
		day            time.Duration
		first          int
	}{"c": {"1.0.0", "claude-opus-5", 0, 20_000}, "b": {"1.0.1", "claude-opus-5", 1, 21_000}, "a": {"1.0.2", "claude-fable-5", 2, 42_000}} {
		b := transcripttest.NewBuilder(t)
		b.Lines, b.Parent, b.Version, b.Model, b.Usage = nil, "", c.version, c.model, cached(0, c.first)
		text := b.Wait(c.day * 24 * time.Hour).Prompt("first").Answer().String()
		expect.NoError(os.WriteFile(filepath.Join(folder, name+locate.Extension), []byte(strings.ReplaceAll(text, "msg_", name)), 0o600))
	}
	expect.Equal(t, inspect(t, folder).Shifts, []Shift{
		{"version", "1.0.1", "1.0.2", InputPerResponse, 21_000, 42_000},
		{"version", "1.0.1", "1.0.2", FirstRequest, 21_000, 42_000},
		{"model", "claude-opus-5", "claude-fable-5", InputPerResponse, 20_500, 42_000},
		{"model", "claude-opus-5", "claude-fable-5", InputPrice, 5, 10},
		{"model", "claude-opus-5", "claude-fable-5", FirstRequest, 20_500, 42_000},
	})
}

func TestOnlyTheCostliestOfVeryManyRebuildsAreListed(t *testing.T) {
	const count = 2*mostListed + 3
	b := transcripttest.NewBuilder(t)
	for i := range count + 1 {
		b.Usage = cached(0, 2000+i)
		b.Answer()
	}
	got := inspect(t, b.Save())
	listed := got.Conversations[0].Rebuilds
	expect.Equal(t, []int{got.Rebuilds, got.UnlistedRebuilds, len(listed), int(listed[0].Tokens)}, []int{count, count - mostListed, mostListed, 2000 + count - mostListed})
	expect.Equal(t, expect.Must(Inspect(t.Context(), locate.Home{}, b.Save(), Options{All: true})).UnlistedRebuilds, 0)
}
