package texts

import (
	"strings"

	"ccassay/internal/js/jsindex"
)

// A long text is kept as pages, so that an edit of a document adds a page to the
// index and not the whole of it. Where a page ends depends only on the bytes
// just before, so the pages after an edit stay what they were.
const (
	// longestWhole is the longest text that is not cut.
	longestWhole = 8 << 10
	// A page that ends with a line has at least shortestPage bytes, and then ends at one line in 1<<lineBits.
	shortestPage, lineBits = 768, 4
	// A line is cut only after LongestLine bytes, and then at one gap between words in 1<<gapBits, or at longestPage.
	gapBits, longestPage = 11, 48 << 10

	// LongestLine is the longest part of one line that is sure to lie within a page.
	LongestLine = 4096
	// LongestLines is the same for a part that has a line break.
	LongestLines = 256

	// Cut marks the ends at which a page was cut, so that they do not pass for the text's own. It is not UTF-8.
	Cut = "\xFF"
)

// IsPage reports whether a text is a part of a longer one.
func IsPage(text string) bool { return strings.HasPrefix(text, Cut) || strings.HasSuffix(text, Cut) }

// Uncut takes the marks off a page.
func Uncut(page string) string { return strings.TrimSuffix(strings.TrimPrefix(page, Cut), Cut) }

func appendPages(pages []string, text string) []string {
	if len(text) <= longestWhole {
		return append(pages, text)
	}
	opening := ""
	for {
		next, end := endOfPage(text)
		if end == len(text) {
			return append(pages, opening+text)
		}
		pages, text, opening = append(pages, opening+text[:end]+Cut), text[next:], Cut
	}
}

// endOfPage returns where the second page of a text starts, and where the first ends. The two overlap.
func endOfPage(text string) (next, end int) {
	const spread, window = 0x9E3779B97F4A7C15, 2 // a shift of two forgets a byte after 32 more
	var hash uint64
	lineStart := 0
	for at := 1; at < len(text); at++ {
		last := text[at-1]
		hash = hash<<window + uint64(last)*spread
		if last == '\n' {
			lineStart = at
		}
		switch {
		case last == '\n' && at >= shortestPage && hash*spread>>(64-lineBits) == 0:
			return at, endOfLine(text, at+LongestLines)
		case at >= longestPage, at-lineStart >= LongestLine && !jsindex.IsWordByte(last) && hash*spread>>(64-gapBits) == 0:
			return at, endOfWord(text, at+LongestLine)
		}
	}
	return len(text), len(text)
}

func endOfLine(text string, at int) int {
	at = min(at, len(text))
	if length := strings.IndexByte(text[at:min(at+LongestLines, len(text))], '\n'); length >= 0 {
		return at + length + 1
	}
	return endOfWord(text, at)
}

// endOfWord keeps a cut from making a word, or a character, look shorter than it is.
func endOfWord(text string, at int) int {
	limit := min(at+LongestLines, len(text))
	for at < limit && jsindex.IsWordByte(text[at]) {
		at++
	}
	return min(at, len(text))
}
