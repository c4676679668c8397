package quote

import (
	"encoding/binary"
	"fmt"
	"unicode"
	"unicode/utf8"

	"ccassay/internal/bytescan"
)

// SteersDisplay reports a character that a terminal or an editor obeys instead of showing.
func SteersDisplay(r rune) bool {
	return unicode.IsControl(r) || r >= 0x061C && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// AppendJSONString differs from encoding/json in keeping a lone surrogate, as
// an escape. Strings that differ only there would otherwise become the same.
func AppendJSONString(out []byte, text string) []byte {
	out = append(out, '"')
	for {
		plain := 0
		for plain+8 <= len(text) && isPlainWord(binary.LittleEndian.Uint64([]byte(text[plain:plain+8]))) {
			plain += 8
		}
		for plain < len(text) && text[plain]-' ' <= '~'-' ' && text[plain] != '"' && text[plain] != '\\' {
			plain++
		}
		out, text = append(out, text[:plain]...), text[plain:]
		if text == "" {
			return append(out, '"')
		}
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 && len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80 {
			r, size = 0xD000|rune(text[1]&0x3F)<<6|rune(text[2]&0x3F), 3
		}
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case SteersDisplay(r) || !utf8.ValidRune(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
		text = text[size:]
	}
}

// isPlainWord reports whether eight bytes are all printable ASCII other than " and \.
func isPlainWord(word uint64) bool {
	const each = bytescan.EachByte
	// Each term sets the high bit of a byte that is, in turn: too high, too low, a quote, a backslash.
	return (word|(word+each)|(word-' '*each)|((word^'"'*each)-each)|((word^'\\'*each)-each))&(0x80*each) == 0
}
