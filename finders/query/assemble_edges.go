package query

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
)

// placeEntry lays a compiled build's string over a phrase so that it covers the seed at an offset.
// The string must lie inside the phrase, or hang over one of its ends.
func placeEntry(phrase string, seedAt int, entry []byte) (piece, bool) {
	text, seed := bytescan.String(entry), phrase[seedAt:seedAt+seedLength]
	// A seed further inside the string than the phrase is long cannot be near either of its edges.
	for _, zone := range [][2]int{{0, min(len(text), len(phrase))}, {max(len(text)-len(phrase), 0), len(text)}} {
		for at := zone[0]; ; at++ {
			skipped := strings.Index(text[at:zone[1]], seed)
			if skipped < 0 {
				break
			}
			at += skipped
			before, after := min(at, seedAt), min(len(text)-at, len(phrase)-seedAt)
			if text[at-before:at+after] == phrase[seedAt-before:seedAt+after] {
				found := piece{start: seedAt - before, end: seedAt + after, in: Match{In: entry, Start: at - before, End: at + after}}
				found.openStart = found.start > 0 && !jsindex.IsWordByte(text[0])
				found.openEnd = found.end < len(phrase) && !jsindex.IsWordByte(text[len(text)-1])
				return found, true
			}
		}
	}
	return piece{}, false
}

// reading is how a text is laid beside a phrase.
type reading struct {
	// isSource takes quotes for the edges of literals.
	isSource bool
	// isVerbatim takes a backslash for itself, and never for the start of an escape.
	isVerbatim bool
}

// readingsOf tries both meanings of a backslash where the phrase has one, since a text can hold its escapes or have them resolved.
func readingsOf(phrase string, basis Basis) []reading {
	readings := []reading{{isSource: basis == BasisSource}}
	if strings.Contains(phrase, `\`) {
		readings = append(readings, reading{isSource: basis == BasisSource, isVerbatim: true})
	}
	return readings
}

// grow extends a seed both ways in source or in a document, as far as the last edge of a literal or of the phrase that it reaches.
func grow(phrase string, seedAt int, text []byte, at int, how reading) (piece, bool) {
	end, textEnd, ok := growForwards(phrase, seedAt+seedLength, text, at+seedLength, how)
	if !ok {
		return piece{}, false
	}
	start, textStart, ok := growBackwards(phrase, seedAt, text, at, how)
	if !ok {
		return piece{}, false
	}
	return piece{
		start: start, end: end, in: Match{In: text, Start: textStart, End: textEnd},
		openStart: start > 0 && (phrase[start] == ' ' || textStart > 0 && text[textStart-1] == '}'),
		openEnd:   end < len(phrase) && (phrase[end-1] == ' ' || startsSlot(text[textEnd:])),
	}, true
}

// longestEscape is the length of \uD83D\uDE00.
const longestEscape = 12

func growForwards(phrase string, at int, source []byte, sourceAt int, how reading) (end, sourceEnd int, ok bool) {
	for at < len(phrase) {
		if sourceAt == len(source) {
			return at, sourceAt, true
		}
		if startsSlot(source[sourceAt:]) || how.isSource && closesLiteral(source, sourceAt) {
			end, sourceEnd, ok = at, sourceAt, true
		}
		wanted, size := utf8.DecodeRuneInString(phrase[at:])
		if written := escapeLength(source[sourceAt:min(sourceAt+longestEscape, len(source))], wanted); written > 0 && !how.isVerbatim {
			at, sourceAt = at+size, sourceAt+written
		} else if source[sourceAt] == phrase[at] {
			at, sourceAt = at+1, sourceAt+1
		} else {
			return end, sourceEnd, ok
		}
	}
	return at, sourceAt, true
}

func growBackwards(phrase string, at int, source []byte, sourceAt int, how reading) (start, sourceStart int, ok bool) {
	for at > 0 {
		if sourceAt == 0 {
			return at, sourceAt, true
		}
		if source[sourceAt-1] == '}' || how.isSource && opensLiteral(source, sourceAt-1) {
			start, sourceStart, ok = at, sourceAt, true
		}
		wanted, size := utf8.DecodeLastRuneInString(phrase[:at])
		if written := escapeLengthBefore(source[:sourceAt], wanted); written > 0 && !how.isVerbatim {
			at, sourceAt = at-size, sourceAt-written
		} else if source[sourceAt-1] == phrase[at-1] {
			at, sourceAt = at-1, sourceAt-1
		} else {
			return start, sourceStart, ok
		}
	}
	return at, sourceAt, true
}

// startsSlot recognises a template's slot, and the placeholder of a document.
func startsSlot(rest []byte) bool {
	return len(rest) > 1 && rest[1] == '{' && (rest[0] == '$' || rest[0] == '{')
}

const quotes = "\"'`"

// closesLiteral tells a quote that ends a literal from one inside it by what follows, which spares reading the whole module.
func closesLiteral(source []byte, at int) bool {
	if strings.IndexByte(quotes, source[at]) < 0 {
		return false
	}
	rest := bytes.TrimLeft(source[at+1:], " \r\n")
	return len(rest) == 0 || strings.IndexByte(",;:+)]}.?", rest[0]) >= 0
}

// opensLiteral is closesLiteral for the quote that starts one.
func opensLiteral(source []byte, at int) bool {
	if strings.IndexByte(quotes, source[at]) < 0 {
		return false
	}
	head := bytes.TrimRight(source[:at], " \r\n")
	return len(head) == 0 || strings.IndexByte(",:+([=?>|&", head[len(head)-1]) >= 0 || bytes.HasSuffix(head, []byte("return"))
}

// escapeLength returns the length of the escape that text starts with, if that spells the character.
func escapeLength(text []byte, character rune) int {
	if text[0] != '\\' {
		return 0
	}
	for escape := range jsindex.Escapes(text) {
		if escape.Character == character {
			return escape.End
		}
		break
	}
	return 0
}

// escapeLengthBefore is escapeLength for the escape that text ends with.
func escapeLengthBefore(text []byte, character rune) int {
	if ' ' <= character && character <= '~' && !strings.ContainsRune("\"'`\\$", character) {
		return 0
	}
	for length := 2; length <= min(longestEscape, len(text)); length++ {
		if escapeLength(text[len(text)-length:], character) == length {
			return length
		}
	}
	return 0
}
