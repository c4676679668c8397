package old

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"ccassay/finders"
)

// sourceSpellings returns the marker as typed, and as bundlers escape its non-ASCII characters.
func sourceSpellings(marker string, latin1 bool) [][]byte {
	spellings := asTyped(marker)
	if finders.IsASCII(spellings[0]) {
		return spellings
	}
	if stored, ok := finders.Latin1.Encode(marker); ok && latin1 {
		spellings = append(spellings, stored)
	}
	for _, hex := range []string{"X", "x"} {
		for _, shortLatin1 := range []bool{true, false} {
			for _, braces := range []bool{false, true} {
				spellings = append(spellings, escaped(marker, hex, shortLatin1, braces))
			}
		}
	}
	slices.SortFunc(spellings, bytes.Compare)
	return slices.CompactFunc(spellings, bytes.Equal)
}

func escaped(marker, hex string, shortLatin1, braces bool) []byte {
	var text []byte
	for _, r := range marker {
		switch {
		case r < utf8.RuneSelf:
			text = append(text, byte(r))
		case r <= 0xFF && shortLatin1:
			text = fmt.Appendf(text, `\x%02`+hex, r)
		case r > 0xFFFF && braces:
			text = fmt.Appendf(text, `\u{%`+hex+`}`, r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				text = fmt.Appendf(text, `\u%04`+hex, unit)
			}
		}
	}
	return text
}
