package requests_test

import (
	"fmt"
	"io/fs"
	"log"
	"slices"
	"strings"
	"testing"

	"ccassay/finders/recording"
	"ccassay/finders/requests"
)

var body = `{"metadata":{"user_id":"{\"device_id\":\"` + strings.Repeat("a", 64) + `\"}"},"thinking":{"type":"adaptive"},
"tools":[{"name":"A","description":"It is January 2030."},{"name":"B","input_schema":{"type":"object","properties":{"pattern":{"default":{"oneOf":1}}}}}],
"system":[{"type":"text","text":"x-anthropic-billing-header: cc_version=1.2.3.abc; cch=11111;"},{"type":"text","text":"OS Version: Linux 6.1\nToday is 2030-01-31."}],
"messages":[{"role":"user","content":[{"type":"text","text":"hello","cache_control":{"type":"ephemeral"}}]}]}`

// summary sums up the sample, with each pair of texts replaced in all that was recorded.
func summary(edits ...string) *requests.Summary {
	edit := strings.NewReplacer(edits...).Replace
	header := map[string]string{"anthropic-beta": edit("beta-1"), edit("user-agent"): edit("cli/1.2.3"), "content-length": fmt.Sprint(len(edit(body)))}
	sent := recording.Request{Model: edit("opus"), Path: "/v1/messages", Header: header, Body: []byte(edit(body))}
	first, unknown := requests.First(edit("1.2.3"), &recording.Recording{Date: edit("2030-01-31"), Runs: []recording.Run{{Requests: []recording.Request{sent}}}})
	if unknown != "" {
		log.Fatal(unknown)
	}
	return first
}

func ExampleCompare() {
	for _, c := range requests.Compare(summary(), summary("opus", "sonnet", "beta-1", "beta-1,beta-2")).Changes {
		fmt.Println(c.Part, c.Change, c.After)
	}
	// Output:
	// model changed sonnet
	// beta added beta-2
}

func TestChanges(t *testing.T) {
	for want, edits := range map[string][]string{
		"": {"1.2.3", "1.2.40", "abc", "def", "11111", "22222", "aaaa", "bbbb", "Linux 6.1", "Linux 7", "2030-01-31", "2031-02-01", "January 2030", "February 2031"},

		"header user-agent removed; header x-agent added":                                  {"user-agent", "x-agent"},
		"field thinking.display added":                                                     {`"adaptive"`, `"adaptive","display":"omitted"`},
		"field messages[].effort added":                                                    {`"role":"user"`, `"role":"user","effort":1`},
		"tool Far added; message user changed":                                             {"hello", `These deferred tools are now available:\nFar\nA\n\nhello`},
		"tool A loading changed; message user changed":                                     {"hello", `These deferred tools are now available:\nA`, `{"name":"A","description":"It is January 2030."},`, ""},
		"tool New added":                                                                   {`"tools":[`, `"tools":[{"name":"New"},`},
		"tool A description changed":                                                       {"It is", "It was"},
		"tool_type bash_1 added; tool A options changed":                                   {`"name":"A"`, `"name":"A","type":"bash_1"`},
		"schema_keyword anyOf added; tool B schema changed":                                {`"default"`, `"anyOf":[{"type":"null"}],"default"`},
		"tool B schema changed":                                                            {"pattern", "format", "oneOf", "allOf"},
		"marks cache_control changed":                                                      {`"ephemeral"`, `"ephemeral","scope":"global"`},
		"system billing changed":                                                           {" cch=11111;", ""},
		"system prompt changed":                                                            {"Today", "The day"},
		"role system added; message system added":                                          {`}}]}]}`, `}}]},{"role":"system","content":"x"}]}`},
		"block_type image added; message user changed":                                     {`}}]}]}`, `}},{"type":"image"}]}]}`},
		"tool A description changed; tool B description changed; tool tools order changed": {`"A"`, `"B"`, `"B"`, `"A"`},
	} {
		var got []string
		for _, c := range requests.Compare(summary(), summary(edits...)).Changes {
			if c.Aspect != "schema" || !strings.Contains(want, "order") {
				got = append(got, strings.Join(strings.Fields(fmt.Sprint(c.Part, " ", c.Name, " ", c.Aspect, " ", c.Change)), " "))
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsFuncSeq(strings.ReplaceAll(want, "; ", ";"), func(c rune) bool { return c == ';' }))) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAToolsNameStaysAName(t *testing.T) {
	files, err := summary(`"A"`, `"../..\\x:"`, `"tools":[`, `"tools":[{"name":"b"},`).Files()
	if err != nil || len(files) != 9 {
		t.Fatalf("%d files, %v", len(files), err)
	}
	folded := map[string]bool{}
	for name := range files {
		if !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || strings.Count(name, "/") > 1 || folded[strings.ToLower(name)] {
			t.Errorf("a file is named %q", name)
		}
		folded[strings.ToLower(name)] = true
	}
}
