package document

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"ccassay/internal/quote"
)

// Visible returns text as one line that cannot steer a terminal: controls,
// direction overrides and invalid bytes are spelled as escapes.
func Visible(text string) string {
	if printablePrefix(text) == len(text) {
		return text
	}
	return string(appendVisible(nil, text))
}

// VisibleLines is Visible for text whose line breaks and tabs are layout.
func VisibleLines(text string) []string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		if printablePrefix(line) == len(line) {
			continue
		}
		cells := strings.Split(line, "\t")
		for j := range cells {
			cells[j] = Visible(cells[j])
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return lines
}

func appendVisible(out []byte, text string) []byte {
	for {
		n := printablePrefix(text)
		out, text = append(out, text[:n]...), text[n:]
		if text == "" {
			return out
		}
		r, size := utf8.DecodeRuneInString(text)
		if quote.SteersDisplay(r) || size == 1 {
			quoted := strconv.QuoteToASCII(text[:size])
			out = append(out, quoted[1:len(quoted)-1]...)
		} else {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
}

func printablePrefix(text string) int {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return i
		}
	}
	return len(text)
}
