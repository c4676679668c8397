package standin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/smithy-go/eventstream"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ccassay/finders/scenario"
)

const opening = `{"model":"m","tools":[{"name":"A"}],"messages":[{"role":"user","content":"hello"}]}`

func begin(t *testing.T, file string) *Server {
	t.Helper()
	s, err := scenario.Parse([]byte("name: test\n" + file))
	if err != nil {
		t.Fatal(err)
	}
	server := NewServer()
	server.Begin(s.Runs[0], s.Servers)
	return server
}

func post(server *Server, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	server.ServeHTTP(response, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
	return response
}

// after is the opening request, continued by a reply and some words of the user's.
func after(reply, words string) string {
	return strings.TrimSuffix(opening, "]}") + `,{"role":"assistant","content":` + gjson.Get(reply, "content").Raw + `},{"role":"user","content":"` + words + `"}]}`
}

func TestOnlyTheConversationTakesScriptedReplies(t *testing.T) {
	server := begin(t, `runs: [{steps: [{prompt: hello, replies: [{load: [B]}, {call: Read, input: {file_path: "/{{n}}"}, times: 2}]}]}]`)
	post(server, "/v1/messages", strings.Replace(opening, `{"name":"A"}`, "", 1))
	post(server, "/v1/messages", strings.Replace(opening, "hello", "warm up", 1))
	if code := post(server, "/v1/models", opening).Code; code != http.StatusNotFound {
		t.Errorf("another path gave %d", code)
	}
	var inputs []string
	for line := range strings.Lines(post(server, "/v1/messages", `{"stream":true,`+opening[1:]).Body.String()) {
		if data, ok := strings.CutPrefix(line, "data: "); ok && !json.Valid([]byte(data)) {
			t.Errorf("an event is not JSON: %s", data)
		} else if input := gjson.Get(data, "delta.partial_json"); ok && input.Exists() {
			inputs = append(inputs, input.Str)
		}
	}
	if diff := cmp.Diff([]string{`{"file_path":"/1"}`, `{"file_path":"/2"}`}, inputs); diff != "" {
		t.Error(diff)
	}
	if last := post(server, "/v1/messages", opening).Body.String(); gjson.Get(last, "stop_reason").Str != "end_turn" {
		t.Errorf("after the script: %s", last)
	}
	if got := server.End(); len(got.Requests) != 2 || len(got.Side) != 2 || got.Unused != 0 || len(server.Witnesses()) != 2 {
		t.Errorf("%d requests, %d side requests, %d unused, witnesses %v", len(got.Requests), len(got.Side), got.Unused, server.Witnesses())
	}
}

func TestARequestIsPairedByWhatItQuotes(t *testing.T) {
	server := begin(t, `
runs:
  - steps:
      - {prompt: hello, agents: [{cue: helper}]}
      - {prompt: again, replies: [{status: 529}, {say: half, cut: error}, {say: whole}], intended: [messages]}
      - {prompt: never sent}`)
	first := post(server, "/v1/messages", opening).Body.String()
	post(server, "/v1/messages", after(first, "helper"))
	for range 3 {
		post(server, "/v1/messages", after(first, "again"))
	}
	var got []string
	received := server.End()
	for _, r := range received.Requests {
		got = append(got, fmt.Sprint(r.Serial, r.Parent, r.Follows, r.Step, r.Error, r.Intended))
	}
	// The subagent follows nothing, a refused request is no parent, and a cut one is.
	want := []string{"1 0 0 1 0 []", "2 1 0 1 0 []", "3 1 1 2 529 [messages]", "4 1 1 2 0 [messages]", "5 4 1 2 0 [messages]"}
	if diff := cmp.Diff(want, got); diff != "" || received.Unused != 1 {
		t.Errorf("%d unused\n%s", received.Unused, diff)
	}
}

func TestProvidersNameTheModelInThePath(t *testing.T) {
	server := begin(t, `runs: [{steps: [{prompt: hello}]}]`)
	body := strings.Replace(opening, `"model":"m",`, "", 1)
	frame, err := eventstream.NewDecoder().Decode(post(server, "/model/us.claude%3A0/invoke-with-response-stream", body).Body, nil)
	var chunk struct{ Bytes []byte }
	if err != nil || json.Unmarshal(frame.Payload, &chunk) != nil || gjson.GetBytes(chunk.Bytes, "message.model").Str != "us.claude:0" {
		t.Errorf("Bedrock's first frame is %q, %v", chunk.Bytes, err)
	}
	events := post(server, "/v1/projects/p/locations/l/publishers/anthropic/models/claude@1:streamRawPredict", body).Body.String()
	if !strings.HasPrefix(events, "event: message_start") || server.End().Requests[1].Model != "claude@1" {
		t.Errorf("Vertex got %s", events)
	}
}

func TestAnMCPServerChangesItsListWhenCalled(t *testing.T) {
	server := begin(t, "mcp: {demo: {tools: [{name: a, toggles: b}, {name: b, hidden: true}]}}\nruns: [{hold: [demo], steps: [{connect: demo}]}]")
	listening := httptest.NewServer(server)
	defer listening.Close()
	connection, err := net.Dial("tcp", listening.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = connection.Close() }()
	_, _ = io.WriteString(connection, "GET /mcp/demo HTTP/1.1\r\nHost: x\r\n\r\n"+`{"id":1,"method":"tools/list"}
{"id":2,"method":"tools/call","params":{"name":"a"}}
{"id":3,"method":"tools/list"}
{"id":2,"result":{}}
{"id":4,"method":"other"}
`)
	server.Connect("demo")
	want := []string{`[["a"]]`, `["ping"]`, `[]`, `["notifications/tools/list_changed"]`, `[["a","b"]]`, `["ping"]`, `[-32601]`}
	var got []string
	for lines := bufio.NewScanner(connection); len(got) < len(want) && lines.Scan(); {
		got = append(got, gjson.GetBytes(bytes.Clone(lines.Bytes()), "[result.tools.#.name,method,error.code]").Raw)
	}
	if diff := cmp.Diff(want, got); diff != "" || !server.AwaitMCP(t.Context(), "demo") {
		t.Errorf("the newest list was not seen to be read, or:\n%s", diff)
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
		"over 4 MiB":     {strings.Repeat(" ", maxRequestBytes) + opening, 1},
		"64 requests":    {opening, maxRequests + 1},
		"32 MiB":         {strings.Repeat(" ", maxRequestBytes-len(opening)) + opening, 9},
	} {
		server := begin(t, `runs: [{steps: [{prompt: hello}]}]`)
		for range test.times {
			post(server, "/v1/messages", test.body)
		}
		got := server.End()
		if got.Refused == nil || !strings.Contains(got.Refused.Error(), want) || len(got.Requests) != test.times-1 {
			t.Errorf("%s: refused with %v after %d requests", want, got.Refused, len(got.Requests))
		}
	}
}
