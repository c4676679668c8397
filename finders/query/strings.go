package query

import (
	"iter"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
)

// Slot stands for a part of a text that is filled in at run time.
const Slot = jsindex.SlotMark

// String is one of a program's strings or templates, with its escapes resolved.
type String struct {
	Text string
	finders.Location
	// Follows is the literal that this one is added to, as in "a" + "b". Only MapStrings sets it.
	Follows string
}

// DistinctStrings yields each string once, at its first place. It holds no list of them.
func (b *Build) DistinctStrings() (iter.Seq[String], finders.Unknown) {
	if !b.HasSource() {
		tables, unknown := b.tables()
		return func(yield func(String) bool) {
			for entry := range tables.Distinct() {
				if !yield(String{Text: entry.Text, Location: finders.Location{Module: entry.List, Offset: entry.Index}}) {
					return
				}
			}
		}, unknown
	}
	modules, unknown := jsnav.Gather(b.resolver(), func(m *jsnav.Module) []*jsnav.Module { return []*jsnav.Module{m} })
	return func(yield func(String) bool) { yieldDistinctLiterals(modules, yield) }, unknown
}

func yieldDistinctLiterals(modules []*jsnav.Module, yield func(String) bool) {
	literals := 0
	for _, m := range modules {
		literals += len(m.Literals)
	}
	// About one literal in three is the first with its text.
	seen := make(firstTimes, literals/3)
	seen.isNew(nil)
	for _, m := range modules {
		for _, literal := range m.Literals {
			if literal.Kind == jsindex.Regexp {
				continue
			}
			value := m.Value(literal)
			if seen.isNew(value) && !yield(String{Text: bytescan.String(value), Location: finders.Location{Module: m.Name, Offset: int(literal.Start)}}) {
				return
			}
		}
	}
}

// MapStrings shows every string to pick, repeats included, on every processor, and returns in order
// what pick keeps. A text is valid only during the call. The names of chunks and assets are left out,
// since each build spells them anew, and so are a compiled build's spellings of minified callees.
func MapStrings[T any](b *Build, pick func(String) (T, bool)) ([]T, finders.Unknown) {
	if b.HasSource() {
		return jsnav.Gather(b.resolver(), func(m *jsnav.Module) (kept []T) {
			var value []byte
			for _, literal := range m.Literals {
				if literal.Kind == jsindex.Regexp || literal.End-literal.Start == int32(len(`""`)) || NamesBundledFile(rawText(m, literal)) {
					continue
				}
				value = m.AppendValue(value[:0], literal)
				s := String{Text: bytescan.String(value), Location: finders.Location{Module: m.Name, Offset: int(literal.Start)}}
				if literal.Start > 1 && m.Source[literal.Start-1] == '+' {
					if previous, ok := m.LiteralAt(int(literal.Start) - len(`"+`)); ok {
						s.Follows = bytescan.String(m.Value(previous))
					}
				}
				if result, ok := pick(s); ok {
					kept = append(kept, result)
				}
			}
			return kept
		})
	}
	tables, unknown := b.tables()
	if unknown != "" {
		return nil, unknown
	}
	var all []T
	for _, list := range tables.Lists {
		if list.Name != finders.ListCoded {
			all = append(all, mapList(list, pick)...)
		}
	}
	return all, ""
}

func mapList[T any](list finders.StringList, pick func(String) (T, bool)) []T {
	const turn = 8192
	kept := make([][]T, (len(list.Spans)+turn-1)/turn)
	parallel.Each(len(kept), func(n int) {
		var value []byte
		for i := n * turn; i < min((n+1)*turn, len(list.Spans)); i++ {
			span := list.Spans[i]
			value = span.Encoding.AppendDecoded(value[:0], list.Pool[span.Start:span.End])
			if len(value) == 0 || NamesBundledFile(bytescan.String(value)) {
				continue
			}
			if result, ok := pick(String{Text: bytescan.String(value), Location: finders.Location{Module: list.Name, Offset: i}}); ok {
				kept[n] = append(kept[n], result)
			}
		}
	})
	return slices.Concat(kept...)
}

// Strings returns a copy of each string that keep accepts, repeats included, as MapStrings finds them.
func (b *Build) Strings(keep func(text string) bool) ([]String, finders.Unknown) {
	return MapStrings(b, func(s String) (String, bool) {
		if !keep(s.Text) {
			return String{}, false
		}
		return String{Text: strings.Clone(s.Text), Location: s.Location}, true
	})
}

// NamesBundledFile recognises the names of chunks and assets.
func NamesBundledFile(text string) bool {
	return strings.HasPrefix(text, "/$bunfs/") || strings.HasPrefix(text, "B:/~BUN/") || strings.HasPrefix(text, "chunk-")
}

// rawText returns what stands between a literal's delimiters.
func rawText(m *jsnav.Module, literal jsindex.Literal) string {
	return bytescan.String(m.Source[literal.Start+1 : literal.End-1])
}
