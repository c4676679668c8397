package old

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/quote"
	"ccassay/internal/search"
)

// Basis says what was counted. Counts on different bases cannot be compared.
type Basis string

// The bases.
const (
	BasisSource  Basis = "source"  // occurrences in the JavaScript
	BasisStrings Basis = "strings" // a compiled build's distinct strings and constant arrays that hold the marker
	BasisAssets  Basis = "assets"  // occurrences in the decoded text assets
	BasisRuntime Basis = "runtime" // occurrences in the native code outside the payload
	BasisFile    Basis = "file"    // occurrences in the raw bytes
)

// Count is one marker in one release.
type Count struct {
	// Number is nil when it is unknown, and then Reason says why.
	Number *int   `json:"count"`
	Basis  Basis  `json:"basis"`
	Reason string `json:"reason,omitempty"`
	// First is the first match, if there is one.
	First *Sighting `json:"first,omitempty"`
}

// Sighting is a match with the text around it.
type Sighting struct {
	finders.Location
	Excerpt string `json:"excerpt"`
}

const excerptMargin, longestExcerptedMatch = 40, 200

func sighting(where finders.Location, text []byte, start, end int) *Sighting {
	return &Sighting{Location: where, Excerpt: quote.Excerpt(text, start, min(end, start+longestExcerptedMatch), excerptMargin)}
}

// Found reports whether the marker is known to be there.
func (c Count) Found() bool { return c.Number != nil && *c.Number > 0 }

// String is the number, or ? for unknown.
func (c Count) String() string {
	if c.Number == nil {
		return "?"
	}
	return strconv.Itoa(*c.Number)
}

func (c *Count) add(number int, first *Sighting) {
	if c.Number == nil {
		c.Number = new(int)
	}
	if *c.Number += number; c.First == nil {
		c.First = first
	}
}

// Basis is what the set's counts in a program rest on, unless a count names another.
func (s *MarkerSet) Basis(p *finders.Program) Basis {
	switch {
	case s.Scope != ScopeProgram:
		return Basis(s.Scope)
	case p.HasSource():
		return BasisSource
	}
	return BasisStrings
}

// Count gives a count for each marker.
func (s *MarkerSet) Count(p *finders.Program) ([]Count, error) {
	all := make([]int, len(s.Markers))
	for i := range all {
		all[i] = i
	}
	var counts []Count
	var err error
	switch basis := s.Basis(p); basis {
	case BasisAssets:
		return s.countInAssets(p, all)
	case BasisFile:
		return s.countIn(rawBytes(p, basis, [][]byte{p.File}), all)
	case BasisRuntime:
		return s.countIn(rawBytes(p, basis, p.Bytes(finders.RegionRuntime)), all)
	case BasisStrings:
		counts, err = s.countInTables(p, all)
	case BasisSource:
		counts, err = s.countIn(sourceOf(p), all)
	}
	if err != nil {
		return nil, err
	}
	return counts, s.lookInAssets(p, counts, slices.DeleteFunc(all, func(i int) bool {
		// Code that a compiler removed did not move to the documents that happen to quote it.
		return counts[i].Found() || !p.HasSource() && s.Markers[i].isCode() && !strings.Contains(s.Markers[i].Text, " ")
	}))
}

// haystack is texts of one basis.
type haystack struct {
	search.Corpus
	basis Basis
	spell func(marker string) [][]byte
	// locate names a place in one of the texts.
	locate func(text, offset int) finders.Location
}

func sourceOf(p *finders.Program) haystack {
	return haystack{
		Corpus: search.Corpus{Texts: p.Sources()},
		basis:  BasisSource,
		spell:  func(marker string) [][]byte { return sourceSpellings(marker, p.Layout != finders.Script) },
		locate: func(text, offset int) finders.Location {
			return finders.Location{Module: p.Modules[text].Name, Offset: offset}
		},
	}
}

// rawBytes takes parts of the file, and locates matches by their offset in it.
func rawBytes(p *finders.Program, basis Basis, parts [][]byte) haystack {
	return haystack{
		Corpus: search.Corpus{Texts: parts, Discard: p.Discard},
		basis:  basis,
		spell:  asTyped,
		locate: func(text, offset int) finders.Location {
			return finders.Location{Module: string(BasisFile), Offset: cap(p.File) - cap(parts[text]) + offset}
		},
	}
}

func asTyped(marker string) [][]byte { return [][]byte{[]byte(marker)} }

// needles spells the literal markers among those wanted, and says whose each needle is.
func (s *MarkerSet) needles(wanted []int, spell func(string) [][]byte) (needles [][]byte, owners []int) {
	for _, i := range wanted {
		if s.Markers[i].IsRegex {
			continue
		}
		for _, needle := range spell(s.Markers[i].Text) {
			needles, owners = append(needles, needle), append(owners, i)
		}
	}
	return needles, owners
}

// countIn fills in the counts of the wanted markers, and leaves the others unknown.
func (s *MarkerSet) countIn(h haystack, wanted []int) ([]Count, error) {
	counts := make([]Count, len(s.Markers))
	record := func(i int, result search.Result) {
		var first *Sighting
		for _, match := range result.Matches {
			first = sighting(h.locate(match.Text, match.Start), h.Texts[match.Text], match.Start, match.End)
		}
		counts[i].add(result.Count, first)
	}
	if needles, owners := s.needles(wanted, h.spell); needles != nil {
		results, err := search.NewLiterals(needles).Search(h.Corpus, 1)
		if err != nil {
			return nil, err
		}
		for needle, result := range results {
			record(owners[needle], result)
		}
	}
	for _, i := range wanted {
		if counts[i].Basis = h.basis; s.regexes[i] == nil {
			continue
		}
		switch result, err := s.regexes[i].Search(h.Corpus, 1); {
		case errors.Is(err, search.ErrGaveUp):
			counts[i].Reason = err.Error()
		case err != nil:
			return nil, err
		case result.Count == 0 && h.basis == BasisSource && !finders.IsASCII([]byte(s.Markers[i].Text)):
			counts[i].Reason = `source can spell non-ASCII text as \u escapes, which a regular expression does not see through`
		default:
			record(i, result)
		}
	}
	return counts, nil
}
