package finders

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccassay/internal/quote"
)

func TestTextSurvivesEachEncodingAndJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []string{"a", "plain words", " ", "~", "\x7f", "\x00", "\x1f", "\n", `"`, `\`, "!", "#", "[", "]", "é", "\u0100", "\u202e", "😀"}
	for range 5000 {
		var built strings.Builder
		for range random.IntN(12) {
			built.WriteString(alphabet[random.IntN(len(alphabet))])
		}
		text := built.String()
		for _, encoding := range []Encoding{UTF8, Latin1, UTF16} {
			stored, fits := encoding.Encode(text)
			if fits && (string(encoding.Decode(stored)) != text || string(encoding.AppendDecoded([]byte("x"), stored)) != "x"+text) {
				t.Fatalf("encoding %d changes %q", encoding, text)
			}
		}
		quoted, back := quote.AppendJSONString(nil, text), ""
		if err := json.Unmarshal(quoted, &back); err != nil || back != text || strings.ContainsFunc(string(quoted), quote.SteersDisplay) {
			t.Fatalf("%q is quoted as %q: %v", text, quoted, err)
		}
	}
}

func TestDistinctKeepsTheFirstOfEachTextInAnyEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tables := &Tables{Lists: []StringList{{Name: "a"}, {Name: "empty"}, {Name: "b"}}}
	var want []Entry
	seen := map[string]bool{"": true}
	for _, list := range []*StringList{&tables.Lists[0], &tables.Lists[2]} {
		for i := range 3000 {
			text, encoding := strings.Repeat("é"+strconv.Itoa(random.IntN(1500)), random.IntN(3)), Encoding(random.IntN(3))
			stored, _ := encoding.Encode(text)
			list.Spans = append(list.Spans, Span{uint32(len(list.Pool)), uint32(len(list.Pool) + len(stored)), encoding})
			list.Pool = append(list.Pool, stored...)
			if !seen[text] {
				seen[text], want = true, append(want, Entry{list.Name, i, text})
			}
		}
	}
	if got := slices.Collect(tables.Distinct()); !slices.Equal(got, want) {
		t.Errorf("got %d entries, want %d", len(got), len(want))
	}
}

func TestLoneSurrogateIsKept(t *testing.T) {
	text := UTF16.Decode([]byte("a\x00\x00\xd8b\x00"))
	if got := string(quote.AppendJSONString(nil, string(text))); got != `"a\ud800b"` {
		t.Errorf("got %s", got)
	}
}
