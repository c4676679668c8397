package standin

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

const earlier = `{"model":"m","tools":[{"name":"A"}],"messages":[{"role":"user","content":"hello"}]}`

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
		"not valid JSON": {strings.Repeat("[", 1<<20), 1},
		"no messages":    {"{}", 1},
		"100000 blocks":  {`{"messages":[{"content":[` + strings.Repeat("{},", 100_000) + "{}]}]}", 1},
		"over 4 MiB":     {strings.Repeat(" ", maxRequestBytes) + earlier, 1},
		"64 requests":    {earlier, maxRequests + 1},
		"32 MiB":         {strings.Repeat(" ", maxRequestBytes-len(earlier)) + earlier, 9},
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
