package jsindex

import (
	"bytes"
	"iter"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/bytescan"
)

// SlotMark stands for each slot in the value of a template.
const SlotMark = "${}"

// Value returns a literal's text with its escapes resolved, and a regular
// expression as it is written. It can point into the source.
func (x *Index) Value(literal Literal) []byte {
	text := x.Text(literal.Range())
	if literal.Kind == Regexp || len(text) < len(`""`) {
		return text
	}
	if literal.Kind == String || !bytes.Contains(text, []byte("${")) {
		return Unescape(text[1 : len(text)-1])
	}
	return x.AppendValue(make([]byte, 0, min(len(text), 1024)), literal)
}

// AppendValue appends the Value of a string or a template.
func (x *Index) AppendValue(value []byte, literal Literal) []byte {
	if literal.Kind == String {
		return appendUnescaped(value, x.Source[literal.Start+1:literal.End-1])
	}
	for part, slot := range x.templateParts(literal) {
		value = appendUnescaped(value, x.Text(part))
		if slot != (Range{}) {
			value = append(value, SlotMark...)
		}
	}
	return value
}

// TemplateParts returns a template's texts, still escaped, and the code of the
// slots between them. There is one more text than there are slots.
func (x *Index) TemplateParts(template Literal) (texts, slots []Range) {
	for text, slot := range x.templateParts(template) {
		texts = append(texts, text)
		if slot != (Range{}) {
			slots = append(slots, slot)
		}
	}
	return texts, slots
}

// templateParts yields each text with the slot that follows it, and the last with the zero Range.
func (x *Index) templateParts(template Literal) iter.Seq2[Range, Range] {
	return func(yield func(text, slot Range) bool) {
		for at := int(template.Start) + 1; ; {
			end := templateTextEnd(x.Source, at)
			if x.Source[end] == '`' {
				yield(Range{at, end}, Range{})
				return
			}
			slot, _ := x.Pair(end)
			if !yield(Range{at, end}, x.Inside(slot)) {
				return
			}
			at = int(slot.Close) + 1
		}
	}
}

// Unescape resolves the escapes and line ends in the text between a literal's
// delimiters. A lone surrogate is kept. With nothing to resolve it returns raw itself.
func Unescape(raw []byte) []byte {
	if bytes.IndexByte(raw, '\\') < 0 && bytes.IndexByte(raw, '\r') < 0 {
		return raw
	}
	return appendUnescaped(make([]byte, 0, len(raw)), raw)
}

func appendUnescaped(text, raw []byte) []byte {
	if bytescan.IndexOfThree(raw, 0, '\\', '\r', '\r') == len(raw) {
		return append(text, raw...)
	}
	if bytes.IndexByte(raw, '\r') >= 0 {
		raw = bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	copied := 0
	for found := range Escapes(raw) {
		text, copied = append(text, raw[copied:found.Start]...), found.End
		if found.Character >= 0 {
			text = finders.AppendCodePoint(text, found.Character)
		}
	}
	return append(text, raw[copied:]...)
}

// Escape is a backslash with what follows it, or two that spell a surrogate pair.
type Escape struct {
	Range
	// Character is -1 for a line continuation.
	Character rune
}

// Escapes yields each escape in a text, in order.
func Escapes(raw []byte) iter.Seq[Escape] {
	return func(yield func(Escape) bool) {
		for end := 0; ; {
			skipped := bytes.IndexByte(raw[end:], '\\')
			start := end + skipped
			if skipped < 0 || start+1 == len(raw) {
				return
			}
			r, size := escape(raw[start+1:])
			end = start + 1 + size
			if utf16.IsSurrogate(r) && end+1 < len(raw) && raw[end] == '\\' {
				low, size := escape(raw[end+1:])
				if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
					r, end = pair, end+1+size
				}
			}
			if !yield(Escape{Range{start, end}, r}) {
				return
			}
		}
	}
}

// escape reads what follows a backslash. A line continuation gives -1.
func escape(rest []byte) (r rune, size int) {
	r, size = utf8.DecodeRune(rest)
	if i := bytes.IndexByte([]byte("btnvfr"), rest[0]); i >= 0 {
		return '\b' + rune(i), 1
	}
	var digits []byte
	base, length := 16, 0
	switch {
	case r == '\n' || r == '\u2028' || r == '\u2029':
		return -1, size
	case r == 'x' && len(rest) >= 3:
		digits, length = rest[1:3], 3
	case bytes.HasPrefix(rest, []byte("u{")):
		digits = rest[2:]
		digits = digits[:len(digits)-len(bytes.TrimLeft(digits, "0123456789abcdefABCDEF"))]
		length = len(digits) + len("u{}")
	case r == 'u' && len(rest) >= 5:
		digits, length = rest[1:5], 5
	case '0' <= r && r <= '7':
		for length < len(rest) && rest[length]-'0' < 8 && (length < 2 || length == 2 && r <= '3') {
			length++
		}
		digits, base = rest[:length], 8
	default:
		return r, size
	}
	if code, err := strconv.ParseUint(string(digits), base, 21); err == nil && length <= len(rest) {
		return rune(code), length
	}
	return r, size
}
