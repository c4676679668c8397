package quote

import (
	"fmt"
	"unicode"
	"unicode/utf8"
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
