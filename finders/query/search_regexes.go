package query

import (
	"time"

	"ccassay/finders"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// regexesOf has nil for a pattern that is a text.
func regexesOf(patterns []Pattern) []*search.Regex {
	regexes := make([]*search.Regex, len(patterns))
	for i, pattern := range patterns {
		regexes[i] = pattern.regex
	}
	return regexes
}

// matchEntries answers in all for the patterns that are expressions. Many of them share a pass that finds the strings worth trying.
func matchEntries(tables *finders.Tables, patterns []Pattern, all []Matches, keep int) {
	var texts []string
	var owners []int
	anchors := search.Anchors(regexesOf(patterns))
	for i, pattern := range patterns {
		if pattern.IsRegex && anchors[i] == nil {
			all[i] = entriesMatching(tables, pattern.regex, keep)
		}
		for _, anchor := range anchors[i] {
			texts, owners = append(texts, string(anchor)), append(owners, i)
		}
	}
	var entries []Match
	// candidates indexes entries, for each pattern.
	candidates := make([][]int32, len(patterns))
	eachEntryHolding(tables, texts, func(at finders.Location, entry []byte, held []int) {
		for i, text := range held {
			if i == 0 || owners[held[i-1]] != owners[text] {
				candidates[owners[text]] = append(candidates[owners[text]], int32(len(entries)))
			}
		}
		entries = append(entries, Match{Location: at, In: entry})
	})
	parallel.Each(len(patterns), func(i int) {
		if candidates[i] == nil {
			return
		}
		matcher := patterns[i].regex.Matcher(time.Now())
		for _, at := range candidates[i] {
			first, unknown := matcher.First(entries[at].In)
			if unknown != "" {
				all[i] = Matches{Basis: BasisStrings, Unknown: unknown}
				return
			}
			if first.End > 0 {
				all[i].add(Match{entries[at].Location, entries[at].In, first.Start, first.End}, keep)
			}
		}
	})
}
