package rows

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ccassay/internal/bytescan"
)

// Placeholder is the text that executables replace in the billing header as they send it.
const Placeholder = "cch=00000"

// countPlaceholders looks at every fifth byte, since one of the five zeros must fall there.
func countPlaceholders(text []byte) (n int) {
	const zeros, lead = 5, len(Placeholder) - 5
	for at := len(Placeholder) - 1; at < len(text); at += zeros {
		if text[at] != '0' || text[at-1] != '0' && text[at-1] != '=' {
			continue
		}
		if bytes.Contains(text[at-lead-zeros+1:min(at+zeros, len(text))], []byte(Placeholder)) {
			n++
		}
	}
	return n
}

// isBlank reports whether the inside of a JSON string is only white space.
func isBlank(escaped []byte) bool {
	for len(escaped) > 0 {
		char, size := utf8.DecodeRune(escaped)
		switch {
		case bytes.HasPrefix(escaped, []byte(`\u`)):
			char, size = escapedUnit(escaped), escapeLength
		case char == '\\' && len(escaped) > 1 && strings.IndexByte("ntrf", escaped[1]) >= 0:
			char, size = ' ', len(`\n`)
		}
		if !unicode.IsSpace(char) {
			return false
		}
		escaped = escaped[size:]
	}
	return true
}

const escapeLength = len(`\ud83d`)

// hasLoneSurrogate reports whether JSON text has half of a UTF-16 pair without
// the other half. JavaScript leaves one when it cuts a text inside an emoji.
func hasLoneSurrogate(text []byte) bool {
	for at := nextUnicodeEscape(text, 0); at < len(text); at = nextUnicodeEscape(text, at+1) {
		unit := escapedUnit(text[at:])
		if !utf16.IsSurrogate(unit) {
			continue
		}
		backslashesBefore := at - len(bytes.TrimRight(text[:at], `\`))
		if backslashesBefore%2 == 1 {
			continue // the text speaks of an escape, and is none
		}
		at += escapeLength
		if utf16.DecodeRune(unit, escapedUnit(text[at:])) == utf8.RuneError {
			return true
		}
	}
	return false
}

// nextUnicodeEscape returns where \u next stands, or len(text). Source code in
// JSON is so full of backslashes that bytes.Index takes several times as long.
func nextUnicodeEscape(text []byte, at int) int {
	const stride = 4 * wordSize
	hasEscape := func(text []byte) uint64 {
		firsts, seconds := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[1:])
		return bytescan.FirstZero((firsts ^ '\\'*bytescan.EachByte) | (seconds ^ 'u'*bytescan.EachByte))
	}
	for ; at+stride < len(text); at += stride {
		next := (*[stride + 1]byte)(text[at:])
		if hasEscape(next[:])|hasEscape(next[wordSize:])|hasEscape(next[2*wordSize:])|hasEscape(next[3*wordSize:]) != 0 {
			break
		}
	}
	for ; at+1 < len(text); at++ {
		if text[at] == '\\' && text[at+1] == 'u' {
			return at
		}
	}
	return len(text)
}

// escapedUnit decodes the \uXXXX that text starts with, or returns 0.
func escapedUnit(text []byte) rune {
	var unit [2]byte
	digits, found := bytes.CutPrefix(text, []byte(`\u`))
	if !found || len(digits) < hex.EncodedLen(len(unit)) {
		return 0
	}
	_, err := hex.Decode(unit[:], digits[:hex.EncodedLen(len(unit))])
	if err != nil {
		return 0
	}
	return rune(binary.BigEndian.Uint16(unit[:]))
}
