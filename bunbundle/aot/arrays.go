package aot

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"

	"ccassay/finders"
)

// arrays spells an array only as far as it can still begin with one of the prefixes.
func (t constantTable) arrays(literals *finders.StringList, prefixes [][]byte) iter.Seq[finders.ConstantArray] {
	if len(prefixes) == 0 {
		prefixes = [][]byte{{'['}}
	}
	return func(yield func(finders.ConstantArray) bool) {
		var text []byte
		index := -1
		t.walk(func(_ int, header constantHeader, body []byte) bool {
			if header.kind() != constantArray {
				return true
			}
			index++
			text = append(text[:0], '[')
			for elements := body[wordSize:]; len(elements) > 0; elements = elements[wordSize:] {
				element, spelled := boxed(le.Uint64(elements)), true
				switch {
				case header.holdsDoubles():
					text = appendNumber(text, math.Float64frombits(uint64(element)))
				case element.isReference() && !agreesWithAny(append(text, '"'), prefixes):
					return true
				default:
					text, spelled = appendElement(text, element, literals)
				}
				if !spelled || !agreesWithAny(text, prefixes) {
					return true
				}
				if len(elements) > wordSize {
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

// appendElement reports false for what no marker would spell: a nested constant or a very long string.
func appendElement(text []byte, element boxed, literals *finders.StringList) ([]byte, bool) {
	const longestString = 256
	switch {
	case element >= boxedInt32:
		return strconv.AppendInt(text, int64(int32(element)), 10), true
	case element.isNumber():
		return appendNumber(text, element.number()), true
	case !element.isReference():
		names := [...]string{boxedNull: "null", boxedFalse: "false", boxedTrue: "true", boxedUndefined: "undefined"}
		return append(text, names[element]...), element == boxedHole || names[element] != ""
	}
	tag, number := element.reference()
	if tag != referenceToLiteral || number >= len(literals.Spans) {
		return text, false
	}
	if span := literals.Spans[number]; span.End-span.Start > longestString {
		return text, false
	}
	value := literals.Text(number)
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
