package document

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func rendered(t *testing.T, format Format, width int, document ...Block) string {
	t.Helper()
	var out strings.Builder
	if err := (Output{Writer: &out, Format: format, Width: width}).Render(document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const hostile = "=a|b`c``<script>\x1b[31m\u202e\u009b\n@x"

func TestHostileTextStaysText(t *testing.T) {
	document := []Block{
		Table{Header: []string{hostile}, Rows: [][]Span{{Quote(hostile)}}},
		Heading{Level: 1, Text: hostile}, Paragraph{Say(hostile)}, Details{Summary: hostile, Body: Document{Code{Text: hostile}}},
	}
	for _, format := range []Format{Text, Markdown, CSV, HTML} {
		if out := rendered(t, format, 80, document...); strings.ContainsAny(out, "\x1b\u202e\u009b") || format == HTML && strings.Contains(out, "<script>") {
			t.Errorf("%s lets it through:\n%q", format, out)
		}
	}
	want := "| =a\\|b\\`c\\`\\`\\<script\\>\\\\x1b\\[31m\\\\u202e\\\\u009b\\\\n@x |\n| --- |\n| ```=a\\|b`c``<script>\\x1b[31m\\u202e\\u009b\\n@x``` |\n"
	if diff := cmp.Diff(want, rendered(t, Markdown, 80, document[0])); diff != "" {
		t.Error(diff)
	}
	records, err := csv.NewReader(strings.NewReader(rendered(t, CSV, 80, document[0]))).ReadAll()
	if err != nil || len(records) != 2 || !strings.HasPrefix(records[1][0], "'=a|b") {
		t.Errorf("got %q, %v", records, err)
	}
}

func TestTextThatStartsLikeAListStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"- a": `\- a`, "---": `\---`, "    + a": `\+ a`, "10. a": `10\. a`, "1) a": `1\) a`, "2.1.84 - a": "2.1.84 - a", "12": "12",
	} {
		if got := rendered(t, Markdown, 80, Changes{{Say(text)}}); got != "- "+want+"\n" {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestJSONKeepsTextAndEscapesControls(t *testing.T) {
	type result struct {
		Schema int    `json:"schema,omitempty"`
		Text   string `json:"text"`
	}
	var out strings.Builder
	if err := Write(Output{Writer: &out, Format: JSON}, result{Text: hostile}, nil); err != nil {
		t.Fatal(err)
	}
	var got result
	if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got != (result{1, hostile}) || strings.ContainsAny(out.String(), "\x1b\u202e\u009b") {
		t.Errorf("got %+v, %v from %q", got, err, out.String())
	}
}

func TestWideTableContinuesBelow(t *testing.T) {
	table := Table{Header: []string{"marker", "one", "two", "three"}, Rows: [][]Span{{Say("專案"), Say("1"), Say("22"), Say("333")}}, Numeric: true}
	want := "marker  one  two\n專案      1   22\n\nmarker  three\n專案      333\n"
	if diff := cmp.Diff(want, rendered(t, Text, 18, table)); diff != "" {
		t.Error(diff)
	}
}
