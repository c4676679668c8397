package query

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/search"
)

// A program says much that it holds in no one piece: a template's slots are
// filled and literals are joined as it runs. This file decides whether a text
// that was not found could come about that way. It could if pieces of it, each
// reaching to the edge of a literal or to the edge of the text, cover enough of it.

// seedLength is the fewest bytes of a piece. Shorter ones count as part of a gap.
const seedLength = 9

// InPieces is the reason given for a text that could be put together at run time.
const InPieces finders.Unknown = "it is in no one string, but could be put together from the pieces of a template"

// phrase returns the text of several words that every match of the pattern holds, if there is one.
func (p Pattern) phrase() string {
	text := plainSpaces(p.Text)
	if p.IsRegex {
		required := p.regex.Required()
		if len(required) != 1 {
			return ""
		}
		text = string(required[0])
	}
	if len(text) <= seedLength || !strings.ContainsAny(strings.TrimSpace(text), " \n") {
		return ""
	}
	return text
}

// piece is a part of a phrase, from start up to end, and where the program has it.
type piece struct {
	phrase, start, end int
	in                 Match
	// openStart and openEnd mark the edges to which the program can add words, such as a template's slot.
	openStart, openEnd bool
}

// assemble answers for each pattern's phrase: found where constants fill a template's
// slots to give it, unknown where its pieces are there, and else absent.
func (b *Build) assemble(patterns []Pattern, keep int) []Matches {
	phrases := make([]string, len(patterns))
	for i, pattern := range patterns {
		phrases[i] = pattern.phrase()
	}
	byPhrase := make([][]piece, len(phrases))
	for _, found := range b.findPieces(newSeeds(phrases)) {
		byPhrase[found.phrase] = append(byPhrase[found.phrase], found)
	}
	all := make([]Matches, len(patterns))
	for i, pieces := range byPhrase {
		all[i].Basis = b.Basis()
		cover := bestCover(phrases[i], pieces)
		if cover == nil {
			continue
		}
		b.countFilledTemplates(patterns[i], pieces, &all[i], keep)
		if all[i].Count == 0 {
			all[i].Unknown = InPieces
			for _, used := range cover {
				all[i].Pieces = append(all[i].Pieces, used.in)
			}
		}
	}
	return all
}

// countFilledTemplates counts the templates around the longest pieces that match once their constant slots are filled.
func (b *Build) countFilledTemplates(pattern Pattern, pieces []piece, matches *Matches, keep int) {
	const mostTried = 16
	if !b.HasSource() {
		return // a compiler has filled those slots already
	}
	code, _ := b.Code()
	slices.SortStableFunc(pieces, func(a, b piece) int { return (b.end - b.start) - (a.end - a.start) })
	holds, tried := pattern.Matcher(), map[finders.Location]bool{}
	for _, candidate := range pieces[:min(len(pieces), mostTried)] {
		for _, template := range code.UsesOf(String{Location: candidate.in.Location}) {
			if !template.Found() || tried[template.Location()] {
				continue
			}
			tried[template.Location()] = true
			if found, _ := holds(template.Template()); found {
				matches.add(candidate.in, keep)
			}
		}
	}
}

// seeds is short parts of phrases, of which any piece long enough to count holds one.
type seeds struct {
	phrases []string
	texts   []string
	// places holds, for each of texts, the phrases that have it and where.
	places [][]seedPlace
}

type seedPlace struct{ phrase, offset int }

// newSeeds starts one at each end of a phrase and at each word, wherever no character could be escaped.
func newSeeds(phrases []string) *seeds {
	s, numbers := &seeds{phrases: phrases}, map[string]int{}
	for i, phrase := range phrases {
		for _, part := range spell(phrase) {
			run := string(part.ways[0])
			for at := 0; len(part.ways) == 1 && at+seedLength <= len(run); at++ {
				if at > 0 && run[at] != ' ' && run[at-1] != ' ' && at+seedLength < len(run) {
					continue
				}
				seed := run[at : at+seedLength]
				number, known := numbers[seed]
				if !known {
					number, numbers[seed] = len(s.texts), len(s.texts)
					s.texts, s.places = append(s.texts, seed), append(s.places, nil)
				}
				s.places[number] = append(s.places[number], seedPlace{i, part.start + at})
			}
		}
	}
	return s
}

// findPieces returns the pieces in the program and in its assets, in an order that does not vary.
func (b *Build) findPieces(s *seeds) []piece {
	var pieces []piece
	bases := []Basis{BasisAssets}
	if b.HasSource() {
		bases = append(bases, BasisSource)
	} else if tables, unknown := b.tables(); unknown == "" {
		pieces = s.inTables(tables)
	}
	wanted := make([]Pattern, len(s.texts))
	for i, text := range s.texts {
		wanted[i].Text = text
	}
	for _, basis := range bases {
		if texts, unknown := b.haystack(basis, wanted); unknown == "" {
			pieces = append(pieces, s.inTexts(texts)...)
		}
	}
	slices.SortFunc(pieces, comparePieces)
	return slices.CompactFunc(pieces, func(a, b piece) bool { return comparePieces(a, b) == 0 })
}

func (s *seeds) inTexts(h haystack) []piece {
	needles := make([][]byte, len(s.texts))
	for i, text := range s.texts {
		needles[i] = []byte(text)
	}
	readings := make([][]reading, len(s.phrases))
	for i, phrase := range s.phrases {
		readings[i] = readingsOf(phrase, h.basis)
	}
	return slices.Concat(search.Visit(search.NewLiterals(needles), h.Corpus, func(pieces *[]piece, seed, text, start int) {
		for _, place := range s.places[seed] {
			for _, how := range readings[place.phrase] {
				if found, ok := grow(s.phrases[place.phrase], place.offset, h.Texts[text], start, how); ok {
					found.phrase, found.in.Location = place.phrase, h.locate(text, found.in.Start)
					*pieces = append(*pieces, found)
				}
			}
		}
	})...)
}

func (s *seeds) inTables(tables *finders.Tables) (pieces []piece) {
	eachEntryHolding(tables, s.texts, func(at finders.Location, entry []byte, held []int) {
		for _, seed := range held {
			for _, place := range s.places[seed] {
				if found, ok := placeEntry(s.phrases[place.phrase], place.offset, entry); ok {
					found.phrase, found.in.Location = place.phrase, at
					pieces = append(pieces, found)
				}
			}
		}
	})
	return pieces
}

// couldFill reports whether one template could give one of the phrases.
func (s *seeds) couldFill(template string) bool {
	if len(s.texts) == 0 || !strings.Contains(template, Slot) {
		return false
	}
	byPhrase := make([][]piece, len(s.phrases))
	for part := range strings.SplitSeq(template, Slot) {
		for _, place := range slices.Concat(s.places...) {
			if found, ok := placeEntry(s.phrases[place.phrase], place.offset, bytescan.Bytes(part)); ok {
				byPhrase[place.phrase] = append(byPhrase[place.phrase], found)
			}
		}
	}
	for i, pieces := range byPhrase {
		slices.SortFunc(pieces, comparePieces)
		if bestCover(s.phrases[i], pieces) != nil {
			return true
		}
	}
	return false
}

func comparePieces(a, b piece) int {
	return cmp.Or(a.phrase-b.phrase, a.start-b.start, b.end-a.end, strings.Compare(a.in.Module, b.in.Module), a.in.Offset-b.in.Offset)
}
