package jsindex

import (
	"bytes"

	"ccassay/internal/bytescan"
)

// The functions below return the offset after what they skip, or -1 if it does not end.

func stringEnd(source []byte, start int) int {
	quote := source[start]
	for at := start + 1; ; at++ {
		at = bytescan.IndexOfThree(source, at, quote, '\\', '\n')
		if at == len(source) {
			return -1
		}
		switch source[at] {
		case quote:
			return at + 1
		case '\\':
			at++
			if at+1 < len(source) && source[at] == '\r' && source[at+1] == '\n' {
				at++
			}
		case '\n':
			return -1
		}
	}
}

// templateTextEnd stops on the closing backtick or on the $ of a slot.
func templateTextEnd(source []byte, start int) int {
	for at := start; ; at++ {
		at = bytescan.IndexOfThree(source, at, '`', '\\', '$')
		if at == len(source) {
			return -1
		}
		switch source[at] {
		case '`':
			return at
		case '\\':
			at++
		case '$':
			if at+1 < len(source) && source[at+1] == '{' {
				return at
			}
		}
	}
}

func regexpEnd(source []byte, start int) int {
	inClass := false
	for at := start + 1; at < len(source) && source[at] != '\n'; at++ {
		switch source[at] {
		case '\\':
			at++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return wordEnd(source, at+1)
			}
		}
	}
	return -1
}

// commentEnd returns start if no comment begins there.
func commentEnd(source []byte, start int) int {
	switch {
	case start+1 >= len(source):
	case source[start+1] == '/':
		return lineEnd(source, start)
	case source[start+1] == '*':
		if length := bytes.Index(source[start+2:], []byte("*/")); length >= 0 {
			return start + length + len("/**/")
		}
		return -1
	}
	return start
}

func lineEnd(source []byte, start int) int {
	if length := bytes.IndexByte(source[start:], '\n'); length >= 0 {
		return start + length
	}
	return len(source)
}
