package standin

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

func parse(t *testing.T, body string) Request {
	t.Helper()
	request, err := ParseRequest([]byte(body))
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
		"model":                {`"m"`, `"n"`, "model"},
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

func post(server *Server, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	server.ServeHTTP(response, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return response
}

func TestOnlyTheConversationTakesScriptedReplies(t *testing.T) {
	server := &Server{Prompt: "hello", Replies: []Reply{Use(Read("/a"), Read("/b"))}}
	post(server, "/v1/messages", strings.Replace(earlier, `{"name":"A"}`, "", 1))
	post(server, "/v1/messages", strings.Replace(earlier, "hello", "warm up", 1))
	if code := post(server, "/v1/messages/count_tokens", earlier).Code; code != http.StatusNotFound {
		t.Errorf("another path gave %d", code)
	}
	var inputs []string
	for line := range strings.Lines(post(server, "/v1/messages", `{"stream":true,`+earlier[1:]).Body.String()) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && !json.Valid([]byte(data)) {
			t.Errorf("an event is not JSON: %s", data)
		} else if input := gjson.Get(data, "delta.partial_json"); ok && input.Exists() {
			inputs = append(inputs, input.Str)
		}
	}
	if diff := cmp.Diff([]string{`{"file_path":"/a"}`, `{"file_path":"/b"}`}, inputs); diff != "" {
		t.Error(diff)
	}
	if last := post(server, "/v1/messages", earlier).Body.String(); gjson.Get(last, "stop_reason").Str != "end_turn" {
		t.Errorf("after the script: %s", last)
	}
	if recording := server.Recording(); len(recording.Requests) != 2 || len(recording.Side) != 2 {
		t.Errorf("%d requests and %d side requests", len(recording.Requests), len(recording.Side))
	}
}

func TestBadAndExcessiveRequestsAreRefused(t *testing.T) {
	for want, test := range map[string]struct {
		body  string
		times int
	}{
		"not JSON":    {strings.Repeat("[", 1<<20), 1},
		"no messages": {"{}", 1},
		"4096 blocks": {`{"messages":[{"content":[` + strings.Repeat("{},", maxBlocks) + "{}]}]}", 1},
		"over 4 MiB":  {strings.Repeat(" ", maxRequestBytes) + earlier, 1},
		"64 requests": {earlier, maxRequests + 1},
		"32 MiB":      {strings.Repeat(" ", maxRequestBytes-len(earlier)) + earlier, 9},
	} {
		server := &Server{}
		for range test.times {
			post(server, "/v1/messages", test.body)
		}
		recording := server.Recording()
		if recording.Refused == nil || !strings.Contains(recording.Refused.Error(), want) || len(recording.Requests) != test.times-1 {
			t.Errorf("%s: refused with %v after %d requests", want, recording.Refused, len(recording.Requests))
		}
	}
}

func FuzzParseRequest(f *testing.F) {
	f.Add(earlier, strings.Replace(earlier, "hello", `hel\nlo`, 1))
	f.Add(`{"messages":[1,{"content":{"a":[]}}],"system":"é","tools":7}`, `{"messages":[]}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		before, beforeErr := ParseRequest([]byte(first))
		after, afterErr := ParseRequest([]byte(second))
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
