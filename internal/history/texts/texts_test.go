package texts

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
)

func TestSourceIsTakenApart(t *testing.T) {
	const source = "/* a note */var a=\"x\\ny\"+`b ${env.KEY+'c'} d`;/e+/.test(a,0x1F)"
	got, incomplete := Of(&finders.Program{
		Modules: []finders.Module{{Source: []byte(source)}, {Name: "/root/broken.js", Source: []byte("f(")}},
		Assets:  []finders.Asset{{Text: func() ([]byte, error) { return []byte("a guide"), nil }}},
	})
	want := Texts{
		Literal: {"x\ny", "b ${} d", "c", "/e+/", "/* a note */"},
		Name:    {"var", "a", "$", "env", "KEY", "test", "0x1F"},
		Asset:   {"a guide"},
	}
	if diff := cmp.Diff(want, got); diff != "" || !strings.HasPrefix(string(incomplete), "broken.js cannot be read") {
		t.Error(diff, incomplete)
	}
}

// document has lines of up to so many words.
func document(random *rand.Rand, size, mostWords int) string {
	var text strings.Builder
	for text.Len() < size {
		for range random.IntN(mostWords) {
			for range 1 + random.IntN(9) {
				text.WriteRune([]rune("abcdefghijklmné")[random.IntN(15)])
			}
			text.WriteByte(' ')
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func TestEveryMarkerOfAllowedLengthLiesInOnePage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, text := range []string{document(random, 100_000, 20), document(random, 100_000, 900), document(random, 200_000, 50_000), strings.Repeat("x", 200_000)} {
		pages := appendPages(nil, text)
		if len(pages) < 3 || slices.ContainsFunc(pages, func(page string) bool { return !IsPage(page) }) {
			t.Fatalf("%d pages, or one that is not marked", len(pages))
		}
		for range 300 {
			rest := text[random.IntN(len(text)-LongestLine):]
			line, _, _ := strings.Cut(rest[:LongestLine], "\n")
			for _, marker := range []string{line, rest[:LongestLines]} {
				if !slices.ContainsFunc(pages, func(page string) bool { return strings.Contains(page, marker) }) {
					t.Fatalf("no page has %.40q, of %d bytes", marker, len(marker))
				}
			}
		}
	}
}

func TestAnEditChangesFewPages(t *testing.T) {
	text := document(rand.New(rand.NewPCG(2, 2)), 400_000, 20)
	before, after := appendPages(nil, text), appendPages(nil, text[:1000]+"a new line\n"+text[1000:])
	if changed := slices.DeleteFunc(after, func(page string) bool { return slices.Contains(before, page) }); len(changed) == 0 || len(changed) > 3 {
		t.Errorf("%d of %d pages changed", len(changed), len(before))
	}
}

func FuzzPages(f *testing.F) {
	f.Add("a line\n", 3000)
	f.Fuzz(func(t *testing.T, part string, times int) {
		text := strings.Repeat(strings.ReplaceAll(part, Cut, ""), min(max(times, 0), 100_000/(len(part)+1)))
		pages := appendPages(nil, text)
		if !strings.HasPrefix(text, Uncut(pages[0])) || !strings.HasSuffix(text, Uncut(pages[len(pages)-1])) {
			t.Error("the pages do not reach both ends")
		}
	})
}
