package jsnav

import (
	"bytes"
	"strings"
)

// commonBytes is the bytes of minified JavaScript, most frequent first.
const commonBytes = `etrni oasl(),u.c="dfphm:g{};0y_vbwESkCTA!-\1[]xI4&ROD?P|N>M2$L3UFB/jH+qz`

// occurrences returns where text starts in source, by looking for its rarest byte. It serves
// minified names and small ranges, on which the search package's filter is several times slower.
func occurrences(source []byte, text string) []int {
	if text == "" || len(text) > len(source) {
		return nil
	}
	rarest := 0
	for i := range len(text) {
		if uint(strings.IndexByte(commonBytes, text[i])) > uint(strings.IndexByte(commonBytes, text[rarest])) {
			rarest = i
		}
	}
	var offsets []int
	candidates := source[rarest : len(source)-len(text)+rarest+1]
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(candidates[at:], text[rarest])
		if skipped < 0 {
			return offsets
		}
		at += skipped
		if source[at] == text[0] && string(source[at:at+len(text)]) == text {
			offsets = append(offsets, at)
		}
	}
}
