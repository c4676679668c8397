package finders

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// Encoding says how a JavaScript engine stored a string.
type Encoding uint8

// The encodings.
const (
	UTF8 Encoding = iota
	Latin1
	UTF16
)

// Encodings lists them all.
var Encodings = [...]Encoding{UTF8, Latin1, UTF16}

// StoredSpellings returns a text in each encoding that can hold it, without repeats.
func StoredSpellings(text string) (spellings [][]byte) {
	for _, encoding := range Encodings {
		if stored, ok := encoding.Encode(text); ok {
			spellings = append(spellings, stored)
		}
	}
	return slices.CompactFunc(spellings, bytes.Equal)
}

// Decode returns stored text as UTF-8, and stored itself where that is the
// same. A lone surrogate keeps its three-byte form (WTF-8), because JavaScript
// strings that differ only there are different strings.
func (e Encoding) Decode(stored []byte) []byte {
	switch {
	case e == UTF16:
		return appendUTF16(make([]byte, 0, len(stored)/2+len(stored)/16+8), stored)
	case e == Latin1 && !IsASCII(stored):
		return e.AppendDecoded(make([]byte, 0, len(stored)+len(stored)/8), stored)
	}
	return stored
}

// AppendDecoded is Decode into a buffer.
func (e Encoding) AppendDecoded(text, stored []byte) []byte {
	switch {
	case e == UTF16:
		return appendUTF16(text, stored)
	case e == UTF8 || IsASCII(stored):
		return append(text, stored...)
	}
	for _, b := range stored {
		text = utf8.AppendRune(text, rune(b))
	}
	return text
}

func appendUTF16(text, stored []byte) []byte {
	for len(stored) >= 2 {
		if len(stored) >= 8 {
			// One dash makes a whole prompt UTF-16, so most of such text is ASCII.
			if units := binary.LittleEndian.Uint64(stored); units&0xFF80FF80FF80FF80 == 0 {
				units |= units >> 8
				text, stored = binary.LittleEndian.AppendUint32(text, uint32(units&0xFFFF|units>>16&0xFFFF0000)), stored[8:]
				continue
			}
		}
		r := rune(binary.LittleEndian.Uint16(stored))
		if utf16.IsSurrogate(r) && len(stored) >= 4 {
			if pair := utf16.DecodeRune(r, rune(binary.LittleEndian.Uint16(stored[2:]))); pair != utf8.RuneError {
				r, stored = pair, stored[2:]
			}
		}
		text, stored = AppendCodePoint(text, r), stored[2:]
	}
	return text
}

// Encode is the inverse of Decode. It reports false if the encoding cannot hold the text.
func (e Encoding) Encode(text string) ([]byte, bool) {
	var stored []byte
	switch e {
	case UTF16:
		for _, unit := range utf16.Encode([]rune(text)) {
			stored = binary.LittleEndian.AppendUint16(stored, unit)
		}
	case Latin1:
		for _, r := range text {
			if r > 0xFF {
				return nil, false
			}
			stored = append(stored, byte(r))
		}
	default:
		stored = []byte(text)
	}
	return stored, true
}

// AppendCodePoint is utf8.AppendRune, except that it keeps a lone surrogate.
func AppendCodePoint(text []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(text, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(text, r)
}

// IsASCII reports whether no byte has its high bit set.
func IsASCII(text []byte) bool {
	var seen uint64
	if len(text) < 8 {
		for _, b := range text {
			seen |= uint64(b)
		}
	} else {
		seen = binary.LittleEndian.Uint64(text[len(text)-8:])
		for ; len(text) > 8; text = text[8:] {
			seen |= binary.LittleEndian.Uint64(text)
		}
	}
	return seen&0x8080808080808080 == 0
}
