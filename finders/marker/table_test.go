package marker

import (
	"strconv"
	"strings"
	"testing"

	"ccassay/finders/query"
)

// parseCount reads "5", "1/strings" or "?".
func parseCount(text string) Count {
	number, basis, named := strings.Cut(text, "/")
	count := Count{Basis: query.BasisSource}
	if named {
		count.Basis = query.Basis(basis)
	}
	if n, err := strconv.Atoi(number); err == nil {
		count.Number = &n
	}
	return count
}

func TestOnlyComparableCountsChange(t *testing.T) {
	for counts, want := range map[string]string{
		"0 5 5 7 3 0":                     ",added,,more,fewer,removed",
		"5 ? 5 ? 6":                       ",,,,more",
		"47 1/strings 2/strings":          ",,more",
		"3 0/strings 1/strings 0/strings": ",,added,removed",
		"2 1/assets 0 1/assets":           ",,removed,added",
	} {
		var releases []Column
		for text := range strings.FieldsSeq(counts) {
			releases = append(releases, Column{Counts: []Count{parseCount(text)}})
		}
		var got []string
		for _, cell := range Compare(&Set{Markers: []query.Pattern{{Text: "m"}}}, releases).Rows[0].Cells {
			got = append(got, string(cell.Change))
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%s: got %q, want %s", counts, got, want)
		}
	}
}
