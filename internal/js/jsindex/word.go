package jsindex

// IsWordByte reports whether b can be part of a name, a keyword or a number.
func IsWordByte(b byte) bool { return wordBytes[b] }

var wordBytes = func() (is [256]bool) {
	for i := range is {
		b := byte(i)
		is[b] = b|0x20-'a' < 26 || b-'0' < 10 || b == '_' || b == '$' || b == '#' || b == '\\' || b >= 0x80
	}
	return is
}()

func wordEnd(source []byte, at int) int {
	for {
		for at < len(source) && IsWordByte(source[at]) {
			at++
		}
		end := codePointEnd(source, at)
		if end == at {
			return at
		}
		at = end
	}
}

func wordStart(source []byte, end int) int {
	for {
		for end > 0 && IsWordByte(source[end-1]) {
			end--
		}
		start := codePointStart(source, end)
		if start == end {
			return end
		}
		end = start
	}
}

// codePointEnd skips the braces of a \u{…} escape in a name. It returns open if none start there.
func codePointEnd(source []byte, open int) int {
	if open < 2 || open >= len(source) || source[open] != '{' || source[open-2] != '\\' || source[open-1] != 'u' {
		return open
	}
	at := open + 1
	for at < len(source) && isHexDigit(source[at]) {
		at++
	}
	if at == len(source) || source[at] != '}' {
		return open
	}
	return at + 1
}

// codePointStart is codePointEnd backwards.
func codePointStart(source []byte, end int) int {
	if end < len(`\u{}`) || source[end-1] != '}' {
		return end
	}
	open := end - 2
	for open > 0 && isHexDigit(source[open]) {
		open--
	}
	if codePointEnd(source, open) != end {
		return end
	}
	return open
}

func isHexDigit(b byte) bool { return isDigit(b) || b|0x20-'a' < 6 }
