// Package quote carries text from a release or a user into excerpts, commands and JSON, where it must stay text.
package quote

import (
	"strings"
	"unicode/utf8"
)

// Excerpt copies text[start:end] with up to margin bytes on each side, cut between characters.
func Excerpt(text []byte, start, end, margin int) string {
	start, end = max(start-margin, 0), min(end+margin, len(text))
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return string(text[start:end])
}

// Shorten copies the first width bytes of a text, and marks a cut with an ellipsis.
func Shorten(text string, width int) string {
	if len(text) <= width {
		return strings.Clone(text)
	}
	return Excerpt([]byte(text[:width+1]), 0, width, 0) + "…"
}

// Title names a text by its first words.
func Title(text string) string {
	const longest = 80
	var title []byte
	for word := range strings.FieldsSeq(text) {
		title = append(append(title, word[:min(len(word), 2*longest)]...), ' ')
		if len(title) > longest+1 {
			return strings.TrimSpace(Excerpt(title, 0, longest, 0)) + "…"
		}
	}
	return strings.TrimSpace(string(title))
}

// Capitalised makes the start of a sentence of a clause in English.
func Capitalised(clause string) string {
	if clause == "" {
		return ""
	}
	return strings.ToUpper(clause[:1]) + clause[1:]
}
