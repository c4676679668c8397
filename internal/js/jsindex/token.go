package jsindex

import (
	"strings"
	"unsafe"
)

// Token is one token. Text points into the source: clone it to keep it.
// A fifth word would move it from registers to memory, and slow every reader.
type Token struct {
	Range
	Text string
}

func (x *Index) token(start, end int) Token {
	return Token{Range{start, end}, unsafe.String(unsafe.SliceData(x.Source[start:]), end-start)}
}

func isSpace(b byte) bool { return b <= ' ' }
func isDigit(b byte) bool { return b-'0' < 10 }

// spaceAfter skips white space and comments.
func (x *Index) spaceAfter(at int) int {
	if at == 0 && len(x.comments) > 0 && x.comments[0].Start == 0 {
		at = int(x.comments[0].End)
	}
	for at < len(x.Source) {
		if isSpace(x.Source[at]) {
			at++
			continue
		}
		if x.Source[at] != '/' {
			break
		}
		end := commentEnd(x.Source, at)
		if end <= at {
			break
		}
		at = end
	}
	return at
}

// spaceBefore skips white space and comments backwards.
func (x *Index) spaceBefore(end int) int {
	for end > 0 {
		last := x.Source[end-1]
		if last == '/' || end == len(x.Source) || x.Source[end] == '\n' || end == len(byteOrderMark) {
			if i := startingBefore(x.comments, end) - 1; i >= 0 && int(x.comments[i].End) == end {
				end = int(x.comments[i].Start)
				continue
			}
		}
		if !isSpace(last) {
			break
		}
		end--
	}
	return end
}

// Next returns the first token at or after offset, which must be between tokens.
// It skips white space and comments.
func (x *Index) Next(offset int) Token {
	source, at := x.Source, offset
	// Minified code seldom has anything between two tokens.
	if at == 0 || at >= len(source) || isSpace(source[at]) || source[at] == '/' {
		at = x.spaceAfter(at)
		if at >= len(source) {
			return x.token(len(source), len(source))
		}
	}
	switch b := source[at]; kindByFirstByte[b] {
	case Word:
		return x.token(at, wordEnd(source, at))
	case Open, Close:
		return x.token(at, at+1)
	case Number:
		return x.token(at, numberEnd(source, at))
	case String:
		return x.token(at, max(stringEnd(source, at), at+1))
	case None:
		if b == '$' {
			return x.token(at, wordEnd(source, at))
		}
		if b == '.' && at+1 < len(source) && isDigit(source[at+1]) {
			return x.token(at, numberEnd(source, at))
		}
		if b == '.' {
			break
		}
		if i := startingBefore(x.Literals, at); i < len(x.Literals) && int(x.Literals[i].Start) == at {
			return x.token(at, int(x.Literals[i].End))
		}
	}
	return x.token(at, operatorEnd(source, at))
}

func numberEnd(source []byte, start int) int {
	end := wordEnd(source, start)
	if end-start > 1 && source[start] == '0' && source[start+1]|0x20 == 'x' {
		return end
	}
	if end < len(source) && source[end] == '.' && (end == start || isDigit(source[end-1])) {
		end = wordEnd(source, end+1)
	}
	if end+1 < len(source) && source[end-1]|0x20 == 'e' && (source[end] == '+' || source[end] == '-') {
		end = wordEnd(source, end+1)
	}
	return end
}

func operatorEnd(source []byte, start int) int {
	follows := func(at int, b byte) bool { return at < len(source) && source[at] == b }
	b, end := source[start], start+1
	switch b {
	case ',', ';', ':', '~':
		return end
	case '.':
		if follows(end, '.') && follows(end+1, '.') {
			return end + 2
		}
		return end
	case '?':
		if follows(end, '.') && (end+1 == len(source) || !isDigit(source[end+1])) {
			return end + 1
		}
	case '+', '-':
		if follows(end, b) {
			return end + 1
		}
	case '=', '!':
		if b == '=' && follows(end, '>') {
			return end + 1
		}
		if follows(end, '=') && follows(end+1, '=') {
			return end + 2
		}
	}
	if strings.IndexByte("*<>&|?", b) >= 0 && follows(end, b) {
		end++
		if b == '>' && follows(end, b) {
			end++
		}
	}
	if follows(end, '=') {
		end++
	}
	return end
}

// Previous returns the last token that ends at or before offset, which must be
// between tokens. Of a number with a point or an exponent it returns the last digits.
func (x *Index) Previous(offset int) Token {
	end := x.spaceBefore(offset)
	if end == 0 {
		return Token{}
	}
	switch b := x.Source[end-1]; {
	case b == ')' || b == ']' || b == '}' && codePointStart(x.Source, end) == end:
		return x.token(end-1, end)
	case b == '(' || b == '[' || b == '{':
		if b == '{' && end > 1 && x.Source[end-2] == '$' {
			if _, slot := x.Pair(end - 2); slot {
				return x.token(end-2, end)
			}
		}
		return x.token(end-1, end)
	case IsWordByte(b) || b == '}':
		word := x.wordBefore(end)
		if word.Start == 0 || x.Source[word.Start-1] != '/' {
			return word
		}
		if literal, ok := x.LiteralAt(end - 1); ok {
			return x.token(int(literal.Start), end)
		}
		return word
	case stops[b] && b != '>':
		if literal, ok := x.LiteralAt(end - 1); ok {
			return x.token(int(literal.Start), end)
		}
	}
	return x.operatorBefore(end)
}

func (x *Index) wordBefore(end int) Token {
	start := wordStart(x.Source, end)
	if start == 0 && end > len(byteOrderMark) && string(x.Source[:len(byteOrderMark)]) == byteOrderMark {
		start = len(byteOrderMark)
	}
	return x.token(start, end)
}

// operatorBefore returns the longest operator that ends at end.
func (x *Index) operatorBefore(end int) Token {
	const longest = len(">>>=")
	for start := max(end-longest, 0); start < end-1; start++ {
		if strings.IndexByte("=!<>+-*/%&|^?.", x.Source[start]) >= 0 && operatorEnd(x.Source, start) == end {
			return x.token(start, end)
		}
	}
	return x.token(end-1, end)
}

// keywordBefore returns the word before offset, or nothing if it is a property's name.
func (x *Index) keywordBefore(offset int) string {
	word := x.wordBefore(x.spaceBefore(offset))
	if x.IsProperty(word.Start) {
		return ""
	}
	return word.Text
}

// IsProperty reports whether the word at offset follows a dot.
func (x *Index) IsProperty(offset int) bool {
	end := x.spaceBefore(offset)
	return end > 0 && x.Source[end-1] == '.' && (end < 3 || string(x.Source[end-3:end]) != "...")
}

// Step is Next, except that an opening bracket's token runs to the end of its
// pair. Its Text is still the one bracket.
func (x *Index) Step(offset int) Token {
	token := x.Next(offset)
	if token.Kind() == Open {
		if pair, ok := x.Pair(token.Start); ok {
			token.End = int(pair.Close) + 1
		}
	}
	return token
}

// StepBack is Previous, except that a closing bracket's token runs from the
// start of its pair. Its Text is still the one bracket.
func (x *Index) StepBack(offset int) Token {
	token := x.Previous(offset)
	if token.Kind() == Close {
		if pair, ok := x.Pair(token.Start); ok {
			token.Start = int(pair.Open)
		}
	}
	return token
}
