package query

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
)

// searchArrays finds the patterns that are written as the start of an array of constants.
func searchArrays(tables *finders.Tables, patterns []Pattern, all []Matches, keep int) {
	spelled := map[int][]byte{}
	for i, pattern := range patterns {
		if !pattern.IsRegex && strings.HasPrefix(pattern.Text, "[") && len(pattern.Text) > 1 {
			spelled[i] = arraySpelling(pattern.Text)
		}
	}
	if len(spelled) == 0 {
		return
	}
	for array := range tables.Arrays(slices.Collect(maps.Values(spelled))...) {
		for i, spelling := range spelled {
			if bytes.HasPrefix(array.Text, spelling) {
				all[i].add(Match{finders.Location{Module: ListArrays, Offset: array.Index}, slices.Clone(array.Text), 0, len(spelling)}, keep)
			}
		}
	}
}

// arraySpelling writes an array as the table does: double quotes, no spaces, and true for !0.
func arraySpelling(marker string) []byte {
	if !strings.Contains(marker, `"`) {
		marker = strings.ReplaceAll(marker, "'", `"`)
	}
	pieces, plain := strings.Split(marker, `"`), strings.NewReplacer(" ", "", "!0", "true", "!1", "false")
	for outside := 0; outside < len(pieces); outside += 2 {
		pieces[outside] = plain.Replace(pieces[outside])
	}
	return []byte(strings.Join(pieces, `"`))
}
