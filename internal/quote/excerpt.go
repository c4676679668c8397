// Package quote carries text from a release or a user into excerpts, commands and JSON, where it must stay text.
package quote

import "unicode/utf8"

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
