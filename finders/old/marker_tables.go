package old

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unsafe"

	"ccassay/finders"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// countInTables counts, for each marker, the distinct strings and the constant arrays that hold it.
func (s *MarkerSet) countInTables(p *finders.Program, all []int) ([]Count, error) {
	tables, err := p.Tables()
	if errors.Is(err, parallel.ErrFileChanged) {
		return nil, err
	}
	if err != nil {
		return s.allUnknown(BasisStrings, err), nil
	}
	tally := &entryTally{markers: s.Markers, counts: make([]Count, len(s.Markers)), seen: map[string]struct{}{}}
	if err := s.tallyLiterals(tables, all, tally); err != nil {
		return nil, err
	}
	s.tallyArrays(tables, tally.counts)
	for i, marker := range s.Markers {
		count := &tally.counts[i]
		if marker.IsRegex {
			if *count, err = countMatchingEntries(tables, s.regexes[i]); err != nil {
				return nil, err
			}
		}
		if count.Basis = BasisStrings; count.Number == nil && count.Reason == "" {
			*count = miss(marker, tables)
		}
	}
	return tally.counts, nil
}

// miss is 0 only where a hit was possible.
func miss(marker Marker, tables *finders.Tables) Count {
	count := Count{Basis: BasisStrings}
	switch {
	case marker.isCode():
		count.Reason = "the build has no source, and its strings cannot show that code like this is absent"
	case !strings.ContainsFunc(marker.Text, unicode.IsLetter):
		count.Reason = "the build has no source, and its strings do not hold the numbers in its code"
	case !tables.Complete:
		count.Reason = fmt.Sprintf("the build has no source, and image format %d does not list every string", tables.Format)
	default:
		count.Number = new(0)
	}
	return count
}

// entryTally counts each distinct string once, however many lists repeat it.
type entryTally struct {
	markers []Marker
	counts  []Count
	seen    map[string]struct{}
}

// record takes the markers that an entry holds, each once.
func (t *entryTally) record(list *finders.StringList, index int, markers []int) {
	text, before := list.Text(index), len(t.seen)
	if t.seen[unsafe.String(unsafe.SliceData(text), len(text))] = struct{}{}; len(t.seen) == before {
		return
	}
	for _, i := range markers {
		var first *Sighting
		if t.counts[i].First == nil {
			at := max(bytes.Index(text, []byte(t.markers[i].Text)), 0)
			first = sighting(finders.Location{Module: list.Name, Offset: index}, text, at, at+len(t.markers[i].Text))
		}
		t.counts[i].add(1, first)
	}
}

// tallyLiterals searches each pool as it is stored, then gives each occurrence to the strings that wholly contain it.
func (s *MarkerSet) tallyLiterals(tables *finders.Tables, all []int, tally *entryTally) error {
	needles, owners := s.needles(all, finders.StoredSpellings)
	if needles == nil {
		return nil
	}
	validIn := make([][len(finders.Encodings)]bool, len(needles))
	for i, needle := range needles {
		for _, encoding := range finders.Encodings {
			stored, _ := encoding.Encode(s.Markers[owners[i]].Text)
			validIn[i][encoding] = bytes.Equal(stored, needle)
		}
	}
	literals := search.NewLiterals(needles)
	var pool poolOccurrences
	var held []int
	for l := range tables.Lists {
		list := &tables.Lists[l]
		if err := pool.search(literals, list.Pool); err != nil {
			return err
		}
		for index, span := range list.Spans {
			near := pool.near(span)
			if len(near) == 0 {
				continue
			}
			held = held[:0]
			for _, at := range near {
				inside := at.Start >= int32(span.Start) && int(at.Start)+len(needles[at.Needle]) <= int(span.End)
				aligned := span.Encoding != finders.UTF16 || (uint32(at.Start)-span.Start)%2 == 0
				if inside && aligned && validIn[at.Needle][span.Encoding] {
					held = append(held, owners[at.Needle])
				}
			}
			if len(held) > 0 {
				slices.Sort(held)
				tally.record(list, index, slices.Compact(held))
			}
		}
	}
	return nil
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
func (p *poolOccurrences) search(literals *search.Literals, pool []byte) (err error) {
	if p.before != nil && samePool(pool, p.pool) {
		return nil
	}
	p.pool, p.before = pool, make([]int32, len(pool)/poolBlock+2)
	p.occurrences, err = literals.Occurrences(pool)
	for _, at := range p.occurrences {
		p.before[at.Start/poolBlock+1]++
	}
	for i := 1; i < len(p.before); i++ {
		p.before[i] += p.before[i-1]
	}
	return err
}

func (p *poolOccurrences) near(span finders.Span) []search.Occurrence {
	return p.occurrences[p.before[span.Start/poolBlock]:p.before[span.End/poolBlock+1]]
}

// tallyArrays finds the markers that are written as an array of constants.
func (s *MarkerSet) tallyArrays(tables *finders.Tables, counts []Count) {
	spelled := map[int][]byte{}
	for i, marker := range s.Markers {
		if !marker.IsRegex && strings.HasPrefix(marker.Text, "[") && len(marker.Text) > 1 {
			spelled[i] = arraySpelling(marker.Text)
		}
	}
	if len(spelled) == 0 {
		return
	}
	for array := range tables.Arrays(slices.Collect(maps.Values(spelled))...) {
		for i, spelling := range spelled {
			if bytes.HasPrefix(array.Text, spelling) {
				counts[i].add(1, sighting(finders.Location{Module: arraysList, Offset: array.Index}, array.Text, 0, len(spelling)))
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

// countMatchingEntries tries an expression by itself on each string that could match.
func countMatchingEntries(tables *finders.Tables, regex *search.Regex) (Count, error) {
	const turn = 4096
	tally := &entryTally{markers: []Marker{{}}, counts: make([]Count, 1), seen: map[string]struct{}{}}
	started := time.Now()
	var sieve search.Sieve
	for l := range tables.Lists {
		list := &tables.Lists[l]
		var err error
		if l == 0 || !samePool(list.Pool, tables.Lists[l-1].Pool) {
			if sieve, err = regex.Sieve(list.Pool); err != nil {
				return Count{}, err
			}
		}
		matched := make([]bool, len(list.Spans))
		err = parallel.For((len(matched)+turn-1)/turn, func(n int) (err error) {
			matcher := regex.Matcher(started)
			var text []byte
			for i := n * turn; i < min((n+1)*turn, len(matched)) && err == nil; i++ {
				if span := list.Spans[i]; sieve.MayMatch(span) {
					text = span.Encoding.AppendDecoded(text[:0], list.Pool[span.Start:span.End])
					matched[i], err = matcher.Matches(text)
				}
			}
			return err
		})
		if errors.Is(err, search.ErrGaveUp) {
			return Count{Reason: err.Error()}, nil
		}
		if err != nil {
			return Count{}, err
		}
		for i := range matched {
			if matched[i] {
				tally.record(list, i, []int{0})
			}
		}
	}
	return tally.counts[0], nil
}

func samePool(a, b []byte) bool {
	return len(a) == len(b) && unsafe.SliceData(a) == unsafe.SliceData(b)
}
