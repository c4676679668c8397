package jsdiff

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// role is what a token is to a minifier.
type role uint8

const (
	keyword      role = iota
	punctuation       // one or more operators and brackets in a row
	constant          // a number or a regular expression
	key               // the name of a property
	stringValue       // a string; its text has the escapes resolved
	templateText      // the same, for the text between a template's slots
	variable          // renamed, unless it turns out to be a global
	tag               // renamed, and declared nowhere: a label, a private member or a chunk
)

// Mask rewrites the text of a literal that differs in every build, such as one that holds the version. It can be nil.
type Mask func(text string) string

// walker gives each token of some code its role, in one pass. It reads the member {a} as {a:a}, with an empty key and colon.
type walker struct {
	*jsnav.Module
	mask  Mask
	visit func(at jsindex.Range, role role, text string)
	// open holds the brackets around the current token.
	open []bracket
}

type bracket struct {
	at int
	// holds is worked out for a brace when it is first needed.
	holds contents
}

type contents uint8

const (
	undecided contents = iota
	other
	objectMembers
	classMembers
)

func (w *walker) walk(code jsindex.Range) {
	w.open = append(w.open[:0], bracket{holds: other})
	if pair, ok := w.Enclosing(code.Start); ok {
		w.open[0] = bracket{at: int(pair.Open)}
	}
	w.read(code)
}

// read runs over whole programs, so it takes names and punctuation by their bytes and asks the index only for the rest.
func (w *walker) read(code jsindex.Range) {
	source := bytescan.String(w.Source[:code.End])
	before := w.Previous(code.Start)
	for at := code.Start; at < len(source); {
		var token jsindex.Token
		end := at
		switch byteClasses[source[at]] {
		case opening, closing, operator:
			end = w.punctuationEnd(source, at)
		case letter, hash:
			end++
			for end < len(source) && byteClasses[source[end]] >= letter {
				end++
			}
			if end < len(source) && byteClasses[source[end]] == rare {
				end = at
			}
		}
		if end > at {
			token = jsindex.Token{Range: jsindex.Range{Start: at, End: end}, Text: source[at:end]}
		} else if token = w.Next(at); token.Text == "" || token.End > code.End {
			return
		} else if token.Start > at {
			at = token.Start
			continue
		}
		w.take(before, token)
		before, at = token, token.End
	}
}

func (w *walker) take(before, token jsindex.Token) {
	switch token.Kind() {
	case jsindex.Word:
		w.visit(token.Range, w.roleOfWord(before, token), token.Text)
	case jsindex.String:
		w.literal(token.Range, stringValue, jsindex.Range{Start: token.Start + 1, End: token.End - 1})
	case jsindex.Template:
		w.template(token)
	case jsindex.Number:
		w.visit(token.Range, constant, plainNumber(token.Text))
	case jsindex.Regexp:
		w.visit(token.Range, constant, token.Text)
	default:
		w.visit(token.Range, punctuation, token.Text)
	}
}

// The classes of bytes. Those from letter on can go on a name.
const (
	unclassed = iota
	opening
	closing
	operator
	rare // can be part of a name, as an escape or beyond ASCII
	hash // starts a private name, also right after a keyword
	letter
	digit
)

// byteClasses leaves out the slash and the dot, which can start a literal or a comment.
var byteClasses = func() (classes [256]uint8) {
	for b := range classes {
		switch c := rune(b); {
		case b == '\\' || b >= utf8.RuneSelf:
			classes[b] = rare
		case b == '#':
			classes[b] = hash
		case '0' <= b && b <= '9':
			classes[b] = digit
		case jsindex.IsWordByte(byte(b)):
			classes[b] = letter
		case strings.ContainsRune("([{", c):
			classes[b] = opening
		case strings.ContainsRune(")]}", c):
			classes[b] = closing
		case strings.ContainsRune(",;:=!&|?<>+-*%^~", c):
			classes[b] = operator
		}
	}
	return classes
}()

// punctuationEnd also keeps track of the brackets.
func (w *walker) punctuationEnd(source string, at int) int {
	for ; at < len(source); at++ {
		switch byteClasses[source[at]] {
		case opening:
			w.open = append(w.open, bracket{at: at})
		case closing:
			w.open = w.open[:max(len(w.open)-1, 1)]
		case operator:
		default:
			if source[at] != '.' || at+1 == len(source) || byteClasses[source[at+1]] != letter && byteClasses[source[at+1]] != hash {
				return at
			}
		}
	}
	return at
}

// plainNumber writes 6e5 and 0x10 in plain digits.
func plainNumber(literal string) string {
	if len(literal) > 1 && strings.ContainsAny(literal, "eExXbBoO_.") {
		if number, ok := jsnav.ParseNumber(literal); ok {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return literal
}

func (w *walker) template(token jsindex.Token) {
	texts, slots := w.TemplateParts(jsindex.Literal{Start: int32(token.Start), End: int32(token.End), Kind: jsindex.Template})
	if len(slots) == 0 {
		w.literal(token.Range, stringValue, texts[0])
		return
	}
	w.open = append(w.open, bracket{holds: other})
	for i, text := range texts {
		w.literal(text, templateText, text)
		if i < len(slots) {
			w.read(slots[i])
		}
	}
	w.open = w.open[:max(len(w.open)-1, 1)]
}

func (w *walker) literal(at jsindex.Range, role role, inside jsindex.Range) {
	text := bytescan.String(jsindex.Unescape(w.Text(inside)))
	if strings.HasSuffix(text, ".js") && strings.HasPrefix(text[strings.LastIndexByte(text, '/')+1:], "chunk-") {
		w.visit(at, tag, bytescan.String(w.Text(at)))
		return
	}
	if w.mask != nil {
		text = w.mask(text)
	}
	w.visit(at, role, text)
}
