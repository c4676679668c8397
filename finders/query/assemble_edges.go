package query

import (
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
				return piece{start: seedAt - before, end: seedAt + after, in: Match{In: entry, Start: at - before, End: at + after}}, true
			}
		}
	}
	return piece{}, false
}

// growInSource extends a seed both ways, as far as the last edge of a literal or of the phrase that it reaches.
func growInSource(phrase string, seedAt int, source []byte, at int) (piece, bool) {
	end, sourceEnd, ok := growForwards(phrase, seedAt+seedLength, source, at+seedLength)
	if !ok {
		return piece{}, false
	}
	start, sourceStart, ok := growBackwards(phrase, seedAt, source, at)
	return piece{start: start, end: end, in: Match{In: source, Start: sourceStart, End: sourceEnd}}, ok
}

// longestEscape is the length of \uD83D\uDE00.
const longestEscape = 12

func growForwards(phrase string, at int, source []byte, sourceAt int) (end, sourceEnd int, ok bool) {
	for at < len(phrase) {
		if sourceAt == len(source) {
			return at, sourceAt, true
		}
		if endsPiece(source[sourceAt:]) {
			end, sourceEnd, ok = at, sourceAt, true
		}
		wanted, size := utf8.DecodeRuneInString(phrase[at:])
		if written := escapeLength(source[sourceAt:min(sourceAt+longestEscape, len(source))], wanted); written > 0 {
			at, sourceAt = at+size, sourceAt+written
		} else if source[sourceAt] == phrase[at] {
			at, sourceAt = at+1, sourceAt+1
		} else {
			return end, sourceEnd, ok
		}
	}
	return at, sourceAt, true
}

func growBackwards(phrase string, at int, source []byte, sourceAt int) (start, sourceStart int, ok bool) {
	for at > 0 {
		if sourceAt == 0 {
			return at, sourceAt, true
		}
		if strings.IndexByte("\"'`}", source[sourceAt-1]) >= 0 && (sourceAt == 1 || source[sourceAt-2] != '\\') {
			start, sourceStart, ok = at, sourceAt, true
		}
		wanted, size := utf8.DecodeLastRuneInString(phrase[:at])
		if written := escapeLengthBefore(source[:sourceAt], wanted); written > 0 {
			at, sourceAt = at-size, sourceAt-written
		} else if source[sourceAt-1] == phrase[at-1] {
			at, sourceAt = at-1, sourceAt-1
		} else {
			return start, sourceStart, ok
		}
	}
	return at, sourceAt, true
}

// endsPiece recognises a closing quote, a template's slot, and the placeholder of a document.
func endsPiece(rest []byte) bool {
	return rest[0] == '"' || rest[0] == '\'' || rest[0] == '`' || len(rest) > 1 && rest[1] == '{' && (rest[0] == '$' || rest[0] == '{')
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
