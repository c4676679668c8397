package query

import (
	"bytes"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
	"ccassay/internal/search"
)

// KeepAll asks for every match.
const KeepAll = search.KeepAll

// Match is one place where a pattern occurs.
type Match struct {
	// Location is that of the match itself or, in a compiled build, of the string that holds it.
	finders.Location
	// In is the module, asset or string that holds the match, from Start up to End.
	In         []byte
	Start, End int
}

// Excerpt copies the match with up to margin bytes on each side.
func (m Match) Excerpt(margin int) string {
	const longest = 200
	return quote.Excerpt(m.In, m.Start, min(m.End, m.Start+longest), margin)
}

// StandsAlone reports whether the match is not part of a longer name.
func (m Match) StandsAlone() bool {
	inName := func(at int) bool {
		return at >= 0 && at < len(m.In) && (jsindex.IsWordByte(m.In[at]) || m.In[at] == '-')
	}
	joins := func(at int) bool { return inName(at-1) && inName(at) }
	return !joins(m.Start) && !joins(m.End)
}

// InSentence reports whether a space stands next to the match, or next to the punctuation around it.
func (m Match) InSentence() bool {
	const punctuation = "\\`().,=1"
	return bytes.HasSuffix(bytes.TrimRight(m.In[:m.Start], punctuation), []byte(" ")) || bytes.HasPrefix(bytes.TrimLeft(m.In[m.End:], punctuation), []byte(" "))
}

// Matches is the answer to one pattern.
type Matches struct {
	Basis Basis
	Count int
	// Unknown says why Count means nothing.
	Unknown finders.Unknown
	// First is the first few matches, in order.
	First []Match
	// Pieces is the parts of templates from which a text could be put together, where that makes the count unknown.
	Pieces []Match
}

// Found reports whether the pattern is known to be there.
func (m Matches) Found() bool { return m.Unknown == "" && m.Count > 0 }

// Absent reports whether the pattern is known not to be there.
func (m Matches) Absent() bool { return m.Unknown == "" && m.Count == 0 }

// Search counts patterns on one basis, and keeps up to keep matches of each.
// A count of 0 says only that nothing matched there; Find says whether a pattern is absent.
func (b *Build) Search(basis Basis, patterns []Pattern, keep int) []Matches {
	if basis == BasisStrings {
		return b.searchTables(patterns, keep)
	}
	texts, unknown := b.haystack(basis, patterns)
	if unknown != "" {
		return allUnknown(len(patterns), basis, unknown)
	}
	return texts.search(patterns, keep)
}

// SearchEachAsset is Search with an answer for each asset, in their order.
func (b *Build) SearchEachAsset(pattern Pattern, keep int) ([]Matches, finders.Unknown) {
	assets, unknown := b.haystack(BasisAssets, []Pattern{pattern})
	all := make([]Matches, len(assets.Texts))
	parallel.Each(len(all), func(i int) {
		one := haystack{search.Corpus{Texts: assets.Texts[i : i+1]}, BasisAssets, func(_, offset int) finders.Location { return assets.locate(i, offset) }}
		all[i] = one.search([]Pattern{pattern}, keep)[0]
	})
	return all, unknown
}

// Find looks for patterns in all that the program could say. One that the
// program lacks is looked for in the text assets, since prompts move there, and
// then among the pieces of templates. The count is 0 only where a match was possible.
func (b *Build) Find(patterns []Pattern, keep int) []Matches {
	all := b.Search(b.Basis(), patterns, keep)
	// retry asks again about the patterns that are still missing and that pass a test.
	retry := func(worthwhile func(Pattern) bool, ask func([]Pattern) []Matches) {
		var asked []Pattern
		var places []int
		for i, pattern := range patterns {
			if !all[i].Found() && worthwhile(pattern) {
				asked, places = append(asked, pattern), append(places, i)
			}
		}
		if asked == nil {
			return
		}
		for i, answer := range ask(asked) {
			earlier := &all[places[i]]
			if answer.Found() && (earlier.Absent() || !b.HasSource()) {
				*earlier = answer
			} else if earlier.Absent() {
				earlier.Unknown, earlier.Pieces = answer.Unknown, answer.Pieces
			}
		}
	}
	retry(func(p Pattern) bool {
		// Code that a compiler removed did not move to the documents that happen to quote it.
		return len(b.Assets) > 0 && (b.HasSource() || !p.CouldBeCode() || strings.Contains(p.Text, " "))
	}, func(asked []Pattern) []Matches { return b.Search(BasisAssets, asked, keep) })
	retry(func(p Pattern) bool { return p.phrase() != "" }, func(asked []Pattern) []Matches { return b.assemble(asked, keep) })
	for i, pattern := range patterns {
		if all[i].Absent() {
			all[i].Unknown = b.cannotShowAbsent(pattern)
		}
	}
	return all
}

// ShowsAbsent reports whether Find would call a pattern absent if nothing matched it.
func (b *Build) ShowsAbsent(p Pattern) bool { return b.cannotShowAbsent(p) == "" }

func (b *Build) cannotShowAbsent(p Pattern) finders.Unknown {
	switch {
	case b.HasSource():
		return ""
	case !p.IsRegex && strings.Trim(p.Text, "0123456789_- ") == "":
		return NoSource + ", and its strings do not hold the numbers in its code"
	case p.CouldBeCode():
		return NoSource + ", and its strings cannot show that code like this is absent"
	}
	return b.Incomplete()
}

func allUnknown(count int, basis Basis, reason finders.Unknown) []Matches {
	return slices.Repeat([]Matches{{Basis: basis, Unknown: reason}}, count)
}

// haystack is the texts of one basis.
type haystack struct {
	search.Corpus
	basis Basis
	// locate names a place in one of the texts.
	locate func(text, offset int) finders.Location
}

// haystack can leave out the texts in which none of the patterns is.
func (b *Build) haystack(basis Basis, patterns []Pattern) (haystack, finders.Unknown) {
	var parts [][]byte
	switch basis {
	case BasisSource:
		modules, _ := Shared(b, func(b *Build) (search.Corpus, finders.Unknown) { return search.SourceOf(b.Program), "" })
		return haystack{modules, basis, func(text, offset int) finders.Location {
			return finders.Location{Module: b.Modules[text].Name, Offset: offset}
		}}, ""
	case BasisAssets:
		texts, unknown := b.assetsThatCanHold(patterns)
		return haystack{search.Corpus{Texts: texts}, basis, func(text, offset int) finders.Location {
			return finders.Location{Module: b.Assets[text].Name, Offset: offset}
		}}, unknown
	case BasisBytecode:
		parts = b.Bytes(finders.RegionBytecode)
	case BasisRuntime:
		parts = b.Bytes(finders.RegionRuntime)
	default:
		parts = [][]byte{b.File}
	}
	if b.File == nil {
		return haystack{}, "an extracted folder holds only the modules and the assets"
	}
	return haystack{search.Corpus{Texts: parts, Discard: b.Discard}, basis, func(text, offset int) finders.Location {
		// Each part is a slice of the file, so the capacities differ by where it starts.
		return finders.Location{Module: string(BasisFile), Offset: cap(b.File) - cap(parts[text]) + offset}
	}}, ""
}

func (h haystack) match(found search.Match) Match {
	return Match{Location: h.locate(found.Text, found.Start), In: h.Texts[found.Text], Start: found.Start, End: found.End}
}

func (h haystack) search(patterns []Pattern, keep int) []Matches {
	results, all := h.searchLiterals(patterns, keep), make([]Matches, len(patterns))
	narrowed := h.Narrow(regexesOf(patterns))
	for i, pattern := range patterns {
		all[i].Basis = h.basis
		if pattern.IsRegex {
			results[i], all[i].Unknown = haystack{narrowed[i], h.basis, h.locate}.searchRegex(pattern, keep)
		}
		all[i].Count = results[i].Count
		for _, found := range results[i].Matches {
			all[i].First = append(all[i].First, h.match(found))
		}
	}
	return all
}

// searchLiterals finds all the literal patterns in one pass. In source, a text matches however a literal spells it.
func (h haystack) searchLiterals(patterns []Pattern, keep int) []search.Result {
	var needles [][]byte
	var confirms []search.Confirm
	var owners []int
	results := make([]search.Result, len(patterns))
	for i, pattern := range patterns {
		for _, text := range pattern.Readings() {
			anchors, confirm := [][]byte{[]byte(text)}, search.Confirm(nil)
			if h.basis == BasisSource {
				anchors, confirm = spell(text).anchors()
			}
			if confirm != nil && search.OverlapsItself([]byte(text)) {
				results[i].Merge(h.searchWithoutOverlap(anchors, confirm), keep)
				continue
			}
			for _, anchor := range anchors {
				needles, confirms, owners = append(needles, anchor), append(confirms, confirm), append(owners, i)
			}
		}
	}
	if needles != nil {
		for needle, result := range search.NewLiterals(needles).SearchConfirmed(h.Corpus, keep, confirms) {
			results[owners[needle]].Merge(result, keep)
		}
	}
	return results
}

// searchWithoutOverlap has to keep every match, so it serves only the texts whose matches can overlap.
func (h haystack) searchWithoutOverlap(anchors [][]byte, confirm search.Confirm) search.Result {
	var all search.Result
	for _, result := range search.NewLiterals(anchors).SearchConfirmed(h.Corpus, KeepAll, slices.Repeat([]search.Confirm{confirm}, len(anchors))) {
		all.Merge(result, KeepAll)
	}
	apart := all.Matches[:0]
	for _, match := range all.Matches {
		if last := len(apart) - 1; last < 0 || apart[last].Text != match.Text || apart[last].End <= match.Start {
			apart = append(apart, match)
		}
	}
	return search.Result{Count: len(apart), Matches: apart}
}
