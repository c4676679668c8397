package assay

import (
	"fmt"
	"strings"
	"testing"

	"ccassay/internal/messages"
	"ccassay/internal/transcript"
)

func TestJudgeResume(t *testing.T) {
	history := []transcript.Message{
		{Line: 1, Role: "user", Content: []byte(`"go on"`)},
		{Line: 2, Role: "user", Content: []byte(`"go on"`), Loaded: true},
		{Line: 3, Role: "user", Content: []byte(`[{"type":"text","text":"cut \ud83d"}]`), Loaded: true},
		{Line: 4, Role: "assistant", Content: []byte(`[{"type":"thinking","thinking":"hm"}]`), Loaded: true},
		{Line: 5, Role: "assistant", Content: []byte(`[{"type":"tool_use","id":"1"}]`), Loaded: true},
	}
	const call, result = `,{"role":"assistant","content":[{"type":"tool_use","id":"1"}]}`, `,{"role":"user","content":[{"type":"tool_result","tool_use_id":"1"}]}`
	for sent, want := range map[string]string{
		`{"role":"user","content":"go on\ngo on\ncut"}` + call + result:          "true true 4 [] []",
		`{"role":"user","content":"go on\ncut \ufffd"}` + call + result:          "true false 4 [1] []",
		`{"role":"user","content":"go on\ngo on\ncut"}` + call:                   "false true 4 [] [a tool call without its result]",
		`{"role":"user","content":"go on and on"}`:                               "true false 4 [1 2 3 5] []",
		`{"role":"user","content":"cut"},{"role":"assistant","content":"go on"}`: "true false 4 [1 2 5] []",
	} {
		request, err := messages.Parse([]byte(`{"messages":[` + sent + `]}`))
		if err != nil {
			t.Fatal(err)
		}
		r := judgeResume(request, history)
		if got := fmt.Sprint(*r.Valid, *r.Whole, r.Messages, r.MissingLines, r.Violations); got != want {
			t.Errorf("%s: got %s, want %s", sent, got, want)
		}
	}
}

func TestAFailedResumeQuotesNothing(t *testing.T) {
	if got := withoutOutput("ended with exit code 1: Error: my secret plan"); strings.Contains(got, "secret") || !strings.Contains(got, "code 1") {
		t.Error(got)
	}
}
