package layout

import (
	"strconv"
	"strings"
	"testing"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/internal/assay"
	"ccassay/internal/history/diff"
	doc "ccassay/reports/document"
)

func TestANoteKeepsToItsSizeWhateverChanged(t *testing.T) {
	result := diff.Result{Releases: make([]finders.Identity, 2), Kinds: map[string]*diff.KindDiff{}}
	for _, kind := range diff.KindNames() {
		d := &diff.KindDiff{}
		for i := range 200 {
			// Each of these characters grows when it is escaped.
			name := strconv.Itoa(i) + strings.Repeat("<#*\x1b`é", i*i/20)
			item := list.Item{Name: name, Text: name, Facts: finders.Facts{finders.TextFact(list.FactFor, string(list.ForModel)), finders.TextFact(diff.FactTopic, "caching")}}
			d.Added, d.AddedItems = append(d.Added, name), append(d.AddedItems, item)
			change := &diff.FunctionChange{Gained: []string{name}, Topic: "caching"}
			d.Changed = append(d.Changed, diff.ChangedItem{Name: name, For: list.ForModel, Edits: []diff.Edit{{Before: name, Deleted: name, Inserted: name}}, FunctionChange: change})
			result.ReleaseNotes = append(result.ReleaseNotes, diff.ReleaseNote{Text: name, Late: i%2 == 0})
		}
		result.Kinds[kind] = d
	}
	for _, format := range []doc.Format{doc.Text, doc.Markdown} {
		var out strings.Builder
		if err := (doc.Output{Writer: &out, Format: format}).Render(DiffLayout{}.Document(assay.Diff{Result: result})); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
		if len(lines) > noteLines || len(lines) < noteLines/2 || !strings.Contains(lines[len(lines)-1], "--all") {
			t.Errorf("%s: %d lines, ending in %q", format, len(lines), lines[len(lines)-1])
		}
		for _, line := range lines {
			if len(line) > 400 {
				t.Fatalf("%s: a line of %d bytes: %s", format, len(line), line)
			}
		}
	}
}
