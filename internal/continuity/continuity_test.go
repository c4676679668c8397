package continuity_test

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/finders/recording"
	"ccassay/internal/continuity"
)

const (
	mark     = `,"cache_control":{"type":"ephemeral"}`
	longMark = `,"cache_control":{"type":"ephemeral","ttl":"1h"}`
	head     = `{"thinking":{"type":"adaptive"},"output_config":{"effort":"low"},"tools":[{"name":"A"}],"system":[` +
		`{"type":"text","text":"x-anthropic-billing-header: cch=1;"},{"type":"text","text":"rules"` + mark + `}],"messages":[`
	parentBody = head + `{"role":"user","content":[{"type":"text","text":"hello"` + mark + `}]}]}`
	answer     = `{"role":"assistant","content":[{"type":"text","text":"hi"}]}`
	childBody  = head + `{"role":"user","content":"hello"},` + answer + `,{"role":"user","content":[{"type":"text","text":"more"` + mark + `}]}]}`

	// These are the bytes of the parent's blocks.
	toolBytes, systemBytes, messageBytes = 12, 30, 30
	allBytes                             = toolBytes + systemBytes + messageBytes
)

// play is a request, and one that continues it after a resume.
func play(parent, child string) *recording.Recording {
	return &recording.Recording{Runs: []recording.Run{
		{Name: "fresh", Requests: []recording.Request{{Serial: 1, Step: 1, Body: []byte(parent)}}},
		{Name: "resumed", Resumed: true, Requests: []recording.Request{{Serial: 2, Step: 1, Parent: 1, Follows: 1, Quotes: []int{1}, Body: []byte(child)}}},
	}}
}

func judge(t *testing.T, played *recording.Recording, repeats ...*recording.Recording) continuity.Judgement {
	t.Helper()
	copied := *played
	copied.Repeats = repeats
	judged, unknown := continuity.Judge(&copied)
	if unknown != "" {
		t.Fatal(unknown)
	}
	return judged
}

func spell(breaks []continuity.Break) string {
	var words []string
	for _, b := range breaks {
		words = append(words, fmt.Sprintf("%s %s %d", b.Kind, b.Place, b.Lost))
	}
	return strings.Join(words, "; ")
}

func parallelCalls(n int) string {
	var calls, results []string
	for i := range n {
		calls = append(calls, fmt.Sprintf(`{"type":"tool_use","id":"c%d"}`, i))
		results = append(results, fmt.Sprintf(`{"type":"tool_result","tool_use_id":"c%d"}`, i))
	}
	return `{"role":"assistant","content":[` + strings.Join(calls, ",") + `]},{"role":"user","content":[` + strings.Join(results, ",") + `]}`
}

func TestTheRuleCoversTheWholeCacheKey(t *testing.T) {
	lost := func(kind string, bytes int) string { return fmt.Sprint(kind, " ", bytes) }
	for name, test := range map[string]struct {
		edits []string
		want  string
	}{
		"nothing":            {nil, ""},
		"the billing block":  {[]string{"cch=1", "cch=2"}, ""},
		"a deferred tool":    {[]string{`{"name":"A"}`, `{"name":"B","defer_loading":true},{"name":"A"}`}, ""},
		"thinking's display": {[]string{`"adaptive"`, `"adaptive","display":"omitted"`}, ""},
		"24 parallel calls":  {[]string{answer, parallelCalls(24)}, ""},
		"a tool at the end":  {[]string{`{"name":"A"}`, `{"name":"A"},{"name":"B"}`}, lost("tools tools[1]", allBytes)},
		"each part":          {[]string{`"A"`, `"B"`, "rules", "laws", "hello", "hey"}, lost("tools tools[0]", allBytes) + lost("; system system[1]", allBytes) + lost("; messages messages[0].content[0]", allBytes)},
		"a message":          {[]string{"hello", "hey"}, lost("messages messages[0].content[0]", messageBytes)},
		"effort":             {[]string{"low", "high"}, lost("setting output_config.effort", messageBytes)},
		"thinking":           {[]string{"adaptive", "disabled"}, lost("setting thinking.type", messageBytes)},
		"tool_choice":        {[]string{`"tools"`, `"tool_choice":{"type":"any"},"tools"`}, lost("setting tool_choice", messageBytes)},
		"speed":              {[]string{`"tools"`, `"speed":"fast","tools"`}, lost("setting speed", allBytes)},
		"billing not first":  {[]string{`"system":[`, `"system":[{"type":"text","text":"new"},`}, lost("system system[1]", allBytes)},
		"every mark":         {[]string{mark, ""}, "unmarked messages 128"},
		"24 blocks of text":  {[]string{answer, strings.Repeat(answer+",", 23) + answer}, lost("lookback messages[0].content[0]", messageBytes)},
		"blank text":         {[]string{"more", " "}, "invalid messages[2].content[0] 0"},
		"altered thinking":   {[]string{`{"type":"text","text":"hi"}`, `{"type":"thinking","thinking":"b","signature":"` + recording.Signature("a") + `"}`}, "invalid messages[1].content[0] 0"},
		"signed thinking":    {[]string{`{"type":"text","text":"hi"}`, `{"type":"thinking","thinking":"a","signature":"` + recording.Signature("a") + `"}`}, ""},
	} {
		played := play(parentBody, strings.NewReplacer(test.edits...).Replace(childBody))
		if got := judge(t, played, played); spell(got.Breaks) != test.want || got.Unwitnessed != "" {
			t.Errorf("%s: got %q, %q; want %q", name, spell(got.Breaks), got.Unwitnessed, test.want)
		}
	}
}

func TestBreaksThatNoOneBodyShows(t *testing.T) {
	model, history := play(parentBody, strings.Replace(childBody, "rules", "laws", 1)), play(parentBody, parentBody)
	model.Runs[1].Requests[0].Model = "other"
	history.Runs[1].Requests[0].Parent, history.Runs[1].Requests[0].Quotes = 0, nil
	for want, played := range map[string]*recording.Recording{
		fmt.Sprint("model model ", allBytes): model,
		"history messages 0":                 history,
		"ttl messages[2].content[0] 0":       play(strings.ReplaceAll(parentBody, mark, longMark), childBody),
	} {
		if got := judge(t, played, played).Breaks; spell(got) != want || !got[0].OnResume {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestWhatFollowsTheLastMarkMayChangeAndIsACost(t *testing.T) {
	played := play(strings.TrimSuffix(parentBody, "]}")+`,{"role":"system","content":"tail"}]}`, strings.Replace(childBody, "cch=1", "cch=2", 1))
	got := judge(t, played)
	if want := (continuity.Costs{BillingChanges: 1, BillingBytes: allBytes, Tail: 29}); got.Unrepeated != nil || fmt.Sprint(got.Costs) != fmt.Sprint(want) {
		t.Errorf("got %+v", got)
	}
}

func TestABreakCountsOnceItHasComeTwice(t *testing.T) {
	sound, broken := play(parentBody, childBody), play(parentBody, strings.Replace(childBody, "rules", "laws", 1))
	for _, test := range []struct {
		plays              []*recording.Recording
		breaks, unrepeated int
		again              bool
	}{
		{[]*recording.Recording{sound}, 0, 0, false},
		{[]*recording.Recording{broken}, 0, 1, true},
		{[]*recording.Recording{broken, broken}, 1, 0, false},
		{[]*recording.Recording{broken, sound}, 0, 1, true},
		{[]*recording.Recording{broken, sound, broken}, 1, 0, false},
		{[]*recording.Recording{broken, sound, sound}, 0, 1, false},
	} {
		played := *test.plays[0]
		played.Repeats = test.plays[1:]
		got := judge(t, &played, played.Repeats...)
		if len(got.Breaks) != test.breaks || len(got.Unrepeated) != test.unrepeated || continuity.NeedsRepeat(&played) != test.again {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}

func TestOnlyTheDeclaredKindIsIntended(t *testing.T) {
	played := play(parentBody, strings.NewReplacer("rules", "laws", "hello", "hey").Replace(childBody))
	played.Runs[1].Requests[0].Intended = []recording.BreakKind{recording.BreakMessages}
	if got := judge(t, played, played); len(got.Breaks) != 1 || got.Breaks[0].Kind != recording.BreakSystem || len(got.Intended) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestWitnesses(t *testing.T) {
	child := strings.Replace(strings.Replace(childBody, answer, parallelCalls(2), 1), `"tool_use_id":"c1"`, `"tool_use_id":"c1","is_error":true,"content":"no"`, 1)
	for witness, want := range map[recording.Witness]string{
		{From: 1, Text: "more"}:             "",
		{From: 3, Text: "more"}:             "no request holds more",
		{From: 2, New: "mo.e"}:              "",
		{From: 2, New: "hel+o"}:             "no request holds a new match of hel+o",
		{From: 2, Call: "c0", Tool: "Read"}: "",
		{From: 2, Call: "c1", Tool: "Read"}: "the call of Read failed: no",
		{From: 2, Call: "c2", Tool: "Read"}: "no request holds the result of the call of Read",
	} {
		played := play(parentBody, child)
		played.Witnesses = []recording.Witness{witness}
		if got := judge(t, played).Unwitnessed; string(got) != want {
			t.Errorf("%+v: got %q", witness, got)
		}
	}
	alone := play(parentBody, childBody)
	alone.Runs = alone.Runs[:1]
	if got := judge(t, alone).Unwitnessed; got != "no request continued another" {
		t.Errorf("one request alone gives %q", got)
	}
}

func FuzzJudge(f *testing.F) {
	f.Add(parentBody, childBody)
	f.Add(`{"messages":[{"content":[]}],"cache_control":{}}`, strings.Replace(childBody, answer, parallelCalls(2), 1))
	f.Fuzz(func(t *testing.T, parent, child string) {
		judged, _ := continuity.Judge(play(parent, child))
		for _, b := range judged.Unrepeated {
			if b.Lost < 0 || b.What == "" {
				t.Fatalf("%+v", b)
			}
		}
	})
}
