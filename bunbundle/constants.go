package bunbundle

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"

	"ccassay/finders"
)

// constantTable is the image's constant arrays and objects, as u64 words.
type constantTable []byte

func (m *image) constants() (constantTable, error) {
	const pointerAt = 0x20C
	section := m.section(sectionProgram)
	if len(section) < pointerAt+8 || !bytes.HasPrefix(section, []byte("CYPD")) {
		return nil, imageError("its program tables have an unknown header")
	}
	at := readPointer(section[pointerAt:])
	if at.length *= 8; !at.inside(section) {
		return nil, imageError("its constants run past their section")
	}
	table := constantTable(at.slice(section))
	if !table.walk(func(uint64, []byte) bool { return true }) {
		return nil, imageError("the self-check failed: its constants do not end where their count says")
	}
	return table, nil
}

// walk visits each array, and reports whether the nodes fill the table exactly.
func (t constantTable) walk(visit func(header uint64, elements []byte) bool) bool {
	for rest := t[min(8, len(t)):]; len(rest) > 0; {
		header := le.Uint64(rest)
		count, kind := int(uint32(header)), header>>32&7
		quarter, half := (count+3)/4, (count+1)/2
		overhead := [...]int{2, 1 + quarter, 2 + quarter, 1 + half, 1, 1 + half}
		if kind >= uint64(len(overhead)) || 8*(overhead[kind]+count) > len(rest) {
			return false
		}
		size := 8 * (overhead[kind] + count)
		if kind == 0 && !visit(header, rest[16:size]) {
			break
		}
		rest = rest[size:]
	}
	return true
}

// arrays spells an array only as far as it can still begin with one of the prefixes.
func (t constantTable) arrays(literals *finders.StringList, prefixes [][]byte) iter.Seq[finders.ConstantArray] {
	if len(prefixes) == 0 {
		prefixes = [][]byte{{'['}}
	}
	return func(yield func(finders.ConstantArray) bool) {
		var text []byte
		index := -1
		t.walk(func(header uint64, elements []byte) bool {
			index++
			text = append(text[:0], '[')
			for ; len(elements) > 0; elements = elements[8:] {
				element, spelled := le.Uint64(elements), true
				switch rawFloats := header>>35&15 == 7; {
				case rawFloats:
					text = appendNumber(text, math.Float64frombits(element))
				case isReference(element) && !agreesWithAny(append(text, '"'), prefixes):
					return true
				default:
					text, spelled = appendElement(text, element, literals)
				}
				if !spelled || !agreesWithAny(text, prefixes) {
					return true
				}
				if len(elements) > 8 {
					text = append(text, ',')
				}
			}
			text = append(text, ']')
			begins := slices.ContainsFunc(prefixes, func(prefix []byte) bool { return bytes.HasPrefix(text, prefix) })
			return !begins || yield(finders.ConstantArray{Index: index, Text: text})
		})
	}
}

func agreesWithAny(text []byte, prefixes [][]byte) bool {
	return slices.ContainsFunc(prefixes, func(prefix []byte) bool {
		return bytes.HasPrefix(text, prefix) || bytes.HasPrefix(prefix, text)
	})
}

// isReference tells a string or a nested node from a scalar.
func isReference(element uint64) bool { return element>>49 == 0 && (element > 10 || element == 8) }

// appendElement reports false for what no marker would spell: a nested node or a very long string.
func appendElement(text []byte, element uint64, literals *finders.StringList) ([]byte, bool) {
	const longestString = 256
	switch {
	case element>>48 == 0xFFFE:
		return strconv.AppendInt(text, int64(int32(element)), 10), true
	case element>>49 != 0:
		return appendNumber(text, math.Float64frombits(element-1<<49)), true
	case !isReference(element):
		names := [11]string{2: "null", 6: "false", 7: "true", 10: "undefined"}
		return append(text, names[element]...), element == 0 || names[element] != ""
	}
	number := element>>3 - 1
	if element&7 != 0 || number >= uint64(len(literals.Spans)) {
		return text, false
	}
	if span := literals.Spans[number]; span.End-span.Start > longestString {
		return text, false
	}
	value := literals.Text(int(number))
	for _, b := range value {
		if b < ' ' || b == '"' || b == '\\' {
			return strconv.AppendQuote(text, string(value)), true
		}
	}
	// Nearly every string needs no escape, and AppendQuote is slow to find that out.
	return append(append(append(text, '"'), value...), '"'), true
}

func appendNumber(text []byte, number float64) []byte {
	switch {
	case math.IsInf(number, 1):
		return append(text, "Infinity"...)
	case math.IsInf(number, -1):
		return append(text, "-Infinity"...)
	}
	return strconv.AppendFloat(text, number, 'f', -1, 64)
}
