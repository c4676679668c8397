package messages

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func parse(t *testing.T, body string) Request {
	t.Helper()
	request, err := Parse([]byte(body))
	if err != nil {
		t.Fatal(err)
	}
	return request
}

const earlier = `{"model":"m","tools":[{"name":"A"}],
	"system":[{"type":"text","text":"x-anthropic-billing-header: cc_version=1.2.3.abc; cch=00000;"},{"type":"text","text":"rules"}],
	"messages":[{"role":"user","content":[{"type":"text","text":"hello","cache_control":{"type":"ephemeral"}}]},
	{"role":"assistant","content":[{"type":"tool_use","input":{"a":1,"cache_control":2}}]}]}`

func TestFirstChange(t *testing.T) {
	for name, test := range map[string]struct{ old, replacement, place string }{
		"billing block":        {"abc; cch=00000", "def; cch=12345", ""},
		"cache mark":           {`,"cache_control":{"type":"ephemeral"}`, "", ""},
		"string content":       {`[{"type":"text","text":"hello","cache_control":{"type":"ephemeral"}}]`, `"hello"`, ""},
		"key order":            {`"type":"text","text":"rules"`, `"text":"rules","type":"text"`, ""},
		"a longer history":     {`}}]}]}`, `}}]},{"role":"user","content":"more"}]}`, ""},
		"tool":                 {`"A"`, `"B"`, "tools[0]"},
		"system":               {"rules", "rules ", "system[1]"},
		"role":                 {`"user"`, `"system"`, "messages[0].content[0]"},
		"message settings":     {`"role":"user"`, `"role":"user","effort":1`, "messages[0].content[0]"},
		"input order":          {`"a":1,"cache_control":2`, `"cache_control":2,"a":1`, "messages[1].content[0]"},
		"input named the mark": {`"cache_control":2`, `"cache_control":3`, "messages[1].content[0]"},
		"a shorter history":    {`{"type":"tool_use","input":{"a":1,"cache_control":2}}`, "", "messages[1].content[0]"},
	} {
		later := strings.Replace(earlier, test.old, test.replacement, 1)
		if later == earlier {
			t.Fatalf("%s changes nothing", name)
		}
		place := ""
		if change := FirstChange(parse(t, earlier).Prefix(), parse(t, later).Prefix()); change != nil {
			place = change.Before.Place
			if !strings.Contains("\n"+change.Diff(), "\n-") {
				t.Errorf("%s: the diff shows nothing removed:\n%s", name, change.Diff())
			}
		}
		if place != test.place {
			t.Errorf("%s: change at %q, want %q", name, place, test.place)
		}
	}
}

func TestDiffShowsAChangeDeepInALongLine(t *testing.T) {
	padding := strings.Repeat("é", 5000)
	change := Change{Before: Block{Place: "p", Text: padding + "OLD" + padding}, After: Block{Place: "p", Text: padding + "NEW" + padding}}
	if diff := change.Diff(); !strings.Contains(diff, "OLD") || !strings.Contains(diff, "NEW") || len(diff) > 400 || !utf8.ValidString(diff) {
		t.Errorf("got %q", diff)
	}
}

func TestModifiedNotices(t *testing.T) {
	request := parse(t, `{"messages":[
		{"role":"assistant","content":"/w/a was modified, I think"},
		{"role":"user","content":[{"type":"tool_result","content":[{"type":"text","text":"The file /w/a has been updated\nNote: /w/a was modified."}]}]},
		{"role":"system","content":"Note: /w/ab was modified.\nNote: /w/a changed on disk."}]}`)
	if diff := cmp.Diff([]string{"Note: /w/a was modified.", "Note: /w/a changed on disk."}, request.ModifiedNotices("/w/a")); diff != "" {
		t.Error(diff)
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add(earlier, strings.Replace(earlier, "hello", `hel\nlo`, 1))
	f.Add(`{"messages":[1,{"content":{"a":[]}}],"system":"é","tools":7}`, `{"messages":[]}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		before, beforeErr := Parse([]byte(first))
		after, afterErr := Parse([]byte(second))
		if beforeErr != nil || afterErr != nil {
			return
		}
		if change := FirstChange(before.Prefix(), before.Prefix()); change != nil {
			t.Fatalf("a request differs from itself: %+v", change)
		}
		if change := FirstChange(before.Prefix(), after.Prefix()); change != nil && len(change.Diff()) > 2000 {
			t.Fatalf("a long diff: %s", change.Diff())
		}
	})
}
