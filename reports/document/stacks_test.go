package document

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func renderStacks(t *testing.T, format Format, chart Stacks) string {
	t.Helper()
	var out strings.Builder
	err := Output{Writer: &out, Format: format}.Render(Document{chart})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestStacksAreDrawnToScaleAndTextStaysText(t *testing.T) {
	const markup = `"><script>`
	page := renderStacks(t, HTML, Stacks{Caption: markup, Series: [3]string{"a", "b", markup}, Stacks: []Stack{
		{Label: markup, Values: [3]int64{200, 0, 200}, Event: markup, Note: markup},
		{Label: "second", Values: [3]int64{0, 100, 0}},
	}})
	if strings.Contains(page, "<script") {
		t.Errorf("markup got through:\n%s", page)
	}
	want := []string{
		`<rect class="series0" x="69.60" y="143.0" width="44.80" height="103.0"/>`,
		`<rect class="series2" x="69.60" y="40.0" width="44.80" height="103.0"/>`,
		`<rect class="series1" x="125.60" y="194.5" width="44.80" height="51.5"/>`,
	}
	if got := regexp.MustCompile(`<rect[^>]*>`).FindAllString(page, -1); !slices.Equal(got, want) {
		t.Errorf("got the bars %q", got)
	}
}

func TestThinningKeepsASpikeAndItsMarks(t *testing.T) {
	chart := Stacks{Caption: "Chart", Unit: "bar", Series: [3]string{"a", "b", "c"}, Stacks: slices.Repeat([]Stack{{Values: [3]int64{1, 0, 0}}}, 6400)}
	chart.Stacks[250] = Stack{Values: [3]int64{0, 0, 100}, Note: "spike"}
	chart.Stacks[399].Event = "upgrade"
	want := "Chart (of every 100 bars, the one with the most b and c):\n\na\nb\nc               █\n                A\n                 ^\n█ 100   A spike   ^ upgrade\n"
	if got := renderStacks(t, Text, chart); got != want {
		t.Errorf("got:\n%s", got)
	}
}
