package query

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/search"
)

// spelledText is a text as the ways in which a JavaScript literal can write each part of it.
type spelledText []spelledPart

// spelledPart is one character that can be escaped, or a run of those that never are.
type spelledPart struct {
	// start is the part's offset in the text.
	start int
	// ways has the part as it is first.
	ways [][]byte
}

func spell(text string) spelledText {
	var parts spelledText
	plainFrom := 0
	endRun := func(at int) {
		if at > plainFrom {
			parts = append(parts, spelledPart{plainFrom, [][]byte{[]byte(text[plainFrom:at])}})
		}
	}
	for at, r := range text {
		if mayBeEscaped(text, at, r) {
			endRun(at)
			parts, plainFrom = append(parts, spelledPart{at, waysToWrite(r)}), at+utf8.RuneLen(r)
		}
	}
	endRun(len(text))
	return parts
}

// mayBeEscaped reports the characters that bundlers write with a backslash in some kind of literal.
func mayBeEscaped(text string, at int, r rune) bool {
	switch r {
	case '"', '\'', '`', '\\':
		return true
	case '$':
		return strings.HasPrefix(text[at:], "${")
	case '/':
		return strings.HasSuffix(text[:at], "<")
	}
	return r < ' ' || r > '~'
}

func waysToWrite(r rune) [][]byte {
	ways := [][]byte{[]byte(string(r))}
	if ' ' <= r && r <= '~' {
		return append(ways, []byte{'\\', byte(r)})
	}
	add := func(way []byte) {
		if !slices.ContainsFunc(ways, func(known []byte) bool { return bytes.Equal(known, way) }) {
			ways = append(ways, way)
		}
	}
	if i := strings.IndexRune("\x00\b\t\n\v\f\r", r); i >= 0 {
		add([]byte{'\\', "0btnvfr"[i]})
	}
	if r == '\n' {
		add([]byte("\r\n"))
	}
	if stored, ok := finders.Latin1.Encode(string(r)); ok && r >= utf8.RuneSelf {
		add(stored)
	}
	for _, hex := range []string{"X", "x"} {
		var units []byte
		for _, unit := range utf16.AppendRune(nil, r) {
			units = fmt.Appendf(units, `\u%04`+hex, unit)
		}
		add(units)
		add(fmt.Appendf(nil, `\u{%`+hex+`}`, r))
		if r <= unicode.MaxLatin1 {
			add(fmt.Appendf(nil, `\x%02`+hex, r))
		}
	}
	return ways
}

// anchors returns what to search for. For a text with one spelling that is the
// text, and confirm is nil. Otherwise it is the part that is likely to be rarest.
func (s spelledText) anchors() (needles [][]byte, confirm search.Confirm) {
	if len(s) == 1 && len(s[0].ways) == 1 {
		return s[0].ways, nil
	}
	best := 0
	for i, part := range s {
		if part.rarity() > s[best].rarity() {
			best = i
		}
	}
	needles = s[best].ways
	if first := needles[0]; len(first) == 1 && first[0] >= ' ' {
		needles = needles[:1] // a quote is there whether or not a backslash comes before it
	} else if first[0] == '\n' {
		needles = slices.DeleteFunc(slices.Clone(needles), func(way []byte) bool { return way[0] == '\r' })
	}
	return needles, func(text []byte, start int) (from, to int, ok bool) {
		to, ok = s[best:].endOfMatch(text, start)
		if !ok {
			return 0, 0, false
		}
		from, ok = s[:best].startOfMatch(text, start, s[best].ways)
		return from, to, ok
	}
}

// rarity is how many plain bytes a part is worth as an anchor.
func (p spelledPart) rarity() int {
	const ofNonASCII = 6
	switch {
	case len(p.ways) == 1:
		return len(p.ways[0])
	case len(p.ways[0]) > 1:
		return ofNonASCII
	}
	return 0
}

// endOfMatch follows every reading at once, since a backslash can be itself or the start of an escape.
func (s spelledText) endOfMatch(text []byte, start int) (int, bool) {
	var buffers [2][4]int
	ends := append(buffers[0][:0], start)
	for i, part := range s {
		next := buffers[(i+1)%2][:0]
		for _, end := range ends {
			for _, way := range part.ways {
				if bytes.HasPrefix(text[end:], way) && !slices.Contains(next, end+len(way)) {
					next = append(next, end+len(way))
				}
			}
		}
		if len(next) == 0 {
			return 0, false
		}
		ends = next
	}
	return ends[0], true
}

// startOfMatch is endOfMatch backwards, from an anchor that can be written in the given ways.
func (s spelledText) startOfMatch(text []byte, anchor int, anchorWays [][]byte) (int, bool) {
	var buffers [2][4]int
	starts := append(buffers[len(s)%2][:0], anchor)
	for _, way := range anchorWays {
		// An anchor of one byte can be the end of a longer way to write it.
		if len(way) == 2 && anchor > 0 && bytes.HasPrefix(text[anchor-1:], way) {
			starts = append(starts, anchor-1)
		}
	}
	for i, part := range slices.Backward(s) {
		next := buffers[i%2][:0]
		for _, start := range starts {
			for _, way := range part.ways {
				if bytes.HasSuffix(text[:start], way) && !slices.Contains(next, start-len(way)) {
					next = append(next, start-len(way))
				}
			}
		}
		if len(next) == 0 {
			return 0, false
		}
		starts = next
	}
	return starts[0], true
}
