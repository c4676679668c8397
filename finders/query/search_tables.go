package query

import (
	"bytes"
	"slices"
	"time"
	"unsafe"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// ListArrays names a compiled build's constant arrays where a list of strings could be named.
const ListArrays = "arrays"

// searchTables counts, for each pattern, the distinct strings and the constant arrays that hold it.
func (b *Build) searchTables(patterns []Pattern, keep int) []Matches {
	tables, unknown := b.tables()
	if unknown != "" {
		return allUnknown(len(patterns), BasisStrings, unknown)
	}
	all := slices.Repeat([]Matches{{Basis: BasisStrings}}, len(patterns))
	var texts []string
	var owners []int
	for i, pattern := range patterns {
		for _, reading := range pattern.Readings() {
			texts, owners = append(texts, reading), append(owners, i)
		}
	}
	matchEntries(tables, patterns, all, keep)
	eachEntryHolding(tables, texts, func(at finders.Location, entry []byte, held []int) {
		for i, text := range held {
			owner := &all[owners[text]]
			switch {
			case i > 0 && owners[held[i-1]] == owners[text]: // another reading of the same pattern
			case len(owner.First) < keep:
				start := bytes.Index(entry, []byte(texts[text]))
				owner.add(Match{at, entry, start, start + len(texts[text])}, keep)
			default:
				owner.Count++
			}
		}
	})
	searchArrays(tables, patterns, all, keep)
	return all
}

func (m *Matches) add(match Match, keep int) {
	m.Count++
	if len(m.First) < keep {
		m.First = append(m.First, match)
	}
}

// firstTimes tells whether a text is new, so that a string counts once however many lists repeat it.
type firstTimes map[string]struct{}

func (seen firstTimes) isNew(text []byte) bool {
	before := len(seen)
	seen[bytescan.String(text)] = struct{}{}
	return len(seen) > before
}

// eachEntryHolding visits each distinct string that holds any of the texts, with the indexes of those in order.
// It searches each pool as it is stored, and gives an occurrence to the strings that wholly contain it.
func eachEntryHolding(tables *finders.Tables, texts []string, visit func(at finders.Location, entry []byte, held []int)) {
	if len(texts) == 0 {
		return
	}
	stored, seen := storedTextsOf(texts), firstTimes{}
	var pool poolOccurrences
	var held []int
	for _, list := range tables.Lists {
		pool.search(stored.literals, list.Pool)
		if len(pool.occurrences) == 0 {
			continue
		}
		for index, span := range list.Spans {
			near := pool.near(span)
			if len(near) == 0 {
				continue
			}
			held = stored.appendHeld(held[:0], span, near)
			if len(held) == 0 {
				continue
			}
			if entry := list.Text(index); seen.isNew(entry) {
				slices.Sort(held)
				visit(finders.Location{Module: list.Name, Offset: index}, entry, slices.Compact(held))
			}
		}
	}
}

// storedTexts is some texts in each encoding that a pool can hold them in.
type storedTexts struct {
	literals *search.Literals
	needles  []storedText
}

type storedText struct {
	text, length int
	validIn      [len(finders.Encodings)]bool
}

func storedTextsOf(texts []string) storedTexts {
	var stored storedTexts
	var needles [][]byte
	for i, text := range texts {
		for _, needle := range finders.StoredSpellings(text) {
			spelling := storedText{text: i, length: len(needle)}
			for _, encoding := range finders.Encodings {
				encoded, _ := encoding.Encode(text)
				spelling.validIn[encoding] = bytes.Equal(encoded, needle)
			}
			needles, stored.needles = append(needles, needle), append(stored.needles, spelling)
		}
	}
	stored.literals = search.NewLiterals(needles)
	return stored
}

func (s storedTexts) appendHeld(held []int, span finders.Span, near []search.Occurrence) []int {
	for _, at := range near {
		needle := &s.needles[at.Needle]
		inside := at.Start >= int32(span.Start) && int(at.Start)+needle.length <= int(span.End)
		aligned := span.Encoding != finders.UTF16 || (uint32(at.Start)-span.Start)%2 == 0
		if inside && aligned && needle.validIn[span.Encoding] {
			held = append(held, needle.text)
		}
	}
	return held
}

// poolOccurrences indexes the occurrences in one pool by block.
type poolOccurrences struct {
	pool        []byte
	occurrences []search.Occurrence
	// before counts the occurrences that start before each block.
	before []int32
}

const poolBlock = 256

// search keeps its result when the next list shares the pool.
func (p *poolOccurrences) search(literals *search.Literals, pool []byte) {
	if p.before != nil && samePool(pool, p.pool) {
		return
	}
	p.pool, p.before, p.occurrences = pool, make([]int32, len(pool)/poolBlock+2), literals.Occurrences(pool)
	for _, at := range p.occurrences {
		p.before[at.Start/poolBlock+1]++
	}
	for i := 1; i < len(p.before); i++ {
		p.before[i] += p.before[i-1]
	}
}

func (p *poolOccurrences) near(span finders.Span) []search.Occurrence {
	return p.occurrences[p.before[span.Start/poolBlock]:p.before[span.End/poolBlock+1]]
}

func samePool(a, b []byte) bool {
	return len(a) == len(b) && unsafe.SliceData(a) == unsafe.SliceData(b)
}

// entriesMatching tries an expression by itself on each string that could match.
func entriesMatching(tables *finders.Tables, regex *search.Regex, keep int) Matches {
	const turn = 4096
	matches, seen, started := Matches{Basis: BasisStrings}, firstTimes{}, time.Now()
	var sieve search.Sieve
	for l, list := range tables.Lists {
		if l == 0 || !samePool(list.Pool, tables.Lists[l-1].Pool) {
			sieve = regex.Sieve(list.Pool)
		}
		turns := make([]Matches, (len(list.Spans)+turn-1)/turn)
		parallel.Each(len(turns), func(n int) {
			matcher, found := regex.Matcher(started), &turns[n]
			var text []byte
			for i := n * turn; i < min((n+1)*turn, len(list.Spans)) && found.Unknown == ""; i++ {
				span := list.Spans[i]
				if !sieve.MayMatch(span) {
					continue
				}
				text = span.Encoding.AppendDecoded(text[:0], list.Pool[span.Start:span.End])
				first, unknown := matcher.First(text)
				if first.End > 0 {
					found.add(Match{finders.Location{Module: list.Name, Offset: i}, list.Text(i), first.Start, first.End}, KeepAll)
				}
				found.Unknown = unknown
			}
		})
		for _, found := range turns {
			if found.Unknown != "" {
				return Matches{Basis: BasisStrings, Unknown: found.Unknown}
			}
			for _, match := range found.First {
				if seen.isNew(match.In) {
					matches.add(match, keep)
				}
			}
		}
	}
	return matches
}

// Entry returns the string or constant array at a location in a compiled build's lists.
func (b *Build) Entry(at finders.Location) ([]byte, finders.Unknown) {
	if b.HasSource() {
		return nil, ""
	}
	tables, unknown := b.tables()
	if unknown != "" {
		return nil, unknown
	}
	for _, list := range tables.Lists {
		if list.Name == at.Module && at.Offset < len(list.Spans) {
			return list.Text(at.Offset), ""
		}
	}
	if at.Module == ListArrays {
		for array := range tables.Arrays() {
			if array.Index == at.Offset {
				return slices.Clone(array.Text), ""
			}
		}
	}
	return nil, ""
}
