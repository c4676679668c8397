package messages

import (
	"strings"
	"testing"
)

func TestViolations(t *testing.T) {
	const (
		user, system = `{"role":"user","content":"a"}`, `{"role":"system","content":"s"}`
		call         = `{"role":"assistant","content":[{"type":"tool_use","id":"1"}]}`
		result       = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"1"}]}`
		search       = `{"type":"server_tool_use","id":"2"}`
		found        = `{"type":"web_search_tool_result","tool_use_id":"2"}`
		thinking     = `{"type":"thinking","thinking":"t"}`
		mark         = `{"type":"text","text":"a","cache_control":{"type":"ephemeral"}}`
	)
	blocks := func(role string, content ...string) string {
		return `{"role":"` + role + `","content":[` + strings.Join(content, ",") + `]}`
	}
	referring := func(name string) string {
		return strings.Replace(result, `"1"`, `"1","content":[{"type":"tool_reference","tool_name":"`+name+`"}]`, 1)
	}
	for _, test := range []struct {
		messages []string
		want     string
	}{
		{[]string{user, system, call, referring("A"), system}, ""},
		{[]string{`{"role":"user","content":"\ud83d\ude00 \\ud83d"}`}, ""},
		{[]string{user, blocks("assistant", thinking, `{"type":"text","text":""}`, thinking), user}, ""},
		{[]string{`{"role":"user","content":"\ud83d."}`}, "half of a surrogate pair"},
		{[]string{`{"role":"user","content":"\uDE00"}`}, "half of a surrogate pair"},
		{[]string{user, blocks("assistant", `{"type":"text","text":"\n"}`, thinking), user}, "a blank text block"},
		{[]string{blocks("user")}, "an empty message"},
		{[]string{user, call, user}, "a tool call without its result"},
		{[]string{user, call}, "a tool call without its result"},
		{[]string{user, blocks("assistant", search, found), user}, ""},
		{[]string{user, blocks("assistant", search), call, result}, ""},
		{[]string{user, blocks("assistant", search), user}, "a server tool's call without its result"},
		{[]string{user, blocks("assistant", found), user}, "a server tool's result without its call"},
		{[]string{result}, "a tool result without its call"},
		{[]string{user, call, result, call, user}, "two tool calls with one id"},
		{[]string{user, call, referring("B")}, "a reference to a tool that is not defined"},
		{[]string{user, system, user}, "a system message that is not between the user and the assistant"},
		{[]string{blocks("user", mark, mark, mark, mark)}, ""},
		{[]string{blocks("user", mark, mark, mark, mark, mark)}, "more than four cache marks"},
		{[]string{blocks("user", mark, strings.Replace(mark, `"ephemeral"`, `"ephemeral","ttl":"1h"`, 1))}, "a 1h cache mark after a 5m one"},
		{[]string{blocks("assistant", strings.Replace(mark, `"text"`, `"thinking"`, 1))}, "a cache mark on thinking"},
	} {
		var rules []string
		for _, v := range parse(t, `{"tools":[{"name":"A"}],"messages":[`+strings.Join(test.messages, ",")+`]}`).Violations() {
			rules = append(rules, v.Rule)
		}
		if got := strings.Join(rules, "; "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.messages, got, test.want)
		}
	}
	if got := parse(t, `{"tools":[{"name":"A"},{"name":"A"}],"messages":[]}`).Violations(); len(got) != 1 || got[0].Block.Place != "tools[1]" {
		t.Errorf("two tools of one name give %+v", got)
	}
}
