package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
)

// MayBeCode is the reason given for a pattern that no string or name holds, but that source could.
const MayBeCode finders.Unknown = "it is in no string or name, but could be code, which compare counts in a release with source"

// doubt is why a pattern that no text holds could still be in the source around the texts.
type doubt struct {
	reason finders.Unknown
	// signs limits the doubt to a build that shows each of them.
	signs []sign
}

// sign is shown by a text that holds any one of these.
type sign [][]byte

func (p Pattern) doubt() doubt {
	switch {
	case p.IsRegex:
		return p.regexDoubt()
	case p.mayBeOnlyCode():
		return doubt{reason: MayBeCode}
	case !mayBeCodeAroundProse(p.Text):
		return doubt{}
	}
	// Its stretches of prose lie in texts, whatever is around them.
	var signs []sign
	for _, stretch := range strings.FieldsFunc(plainSpaces(string(jsindex.Unescape([]byte(p.Text)))), func(r rune) bool { return strings.ContainsRune("\"'`\\/{}$", r) }) {
		if hasWordsInARow(stretch) {
			signs = append(signs, sign{[]byte(stretch)})
		}
	}
	return doubt{MayBeCode, signs}
}

// regexDoubt knows that a match holds one of the anchors, and that one made of a name's characters lies in one text.
func (p Pattern) regexDoubt() doubt {
	anchors := p.regex.Anchors()
	switch {
	case anchors == nil || slices.ContainsFunc(anchors, func(anchor []byte) bool { return Literal(string(anchor)).doubt().reason != "" }):
		return doubt{reason: MayBeCode}
	case p.regex.ReadsOnly(func(b byte) bool { return jsindex.IsWordByte(b) && b != '\\' || b == '-' }):
		return doubt{}
	}
	return doubt{MayBeCode, []sign{anchors}}
}

// mayBeOnlyCode adds to CouldBeCode the texts in which a keyword accounts for every space, as in new Map.
// Source has such words side by side, and its names do not.
func (p Pattern) mayBeOnlyCode() bool {
	words := strings.Split(plainSpaces(p.Text), " ")
	for i := 1; i < len(words); i++ {
		// At an end of the text, the keyword can lie outside it.
		atAnEnd := i == 1 && words[0] == "" || i == len(words)-1 && words[i] == ""
		if !atAnEnd && !precedesWord(lastWord(words[i-1])) && !followsWord(firstWord(words[i])) {
			return p.CouldBeCode()
		}
	}
	return len(words) > 1 || p.CouldBeCode()
}

func isOutsideWord(r rune) bool { return r < utf8.RuneSelf && !jsindex.IsWordByte(byte(r)) }

func firstWord(text string) string {
	if end := strings.IndexFunc(text, isOutsideWord); end >= 0 {
		return text[:end]
	}
	return text
}

func lastWord(text string) string { return text[strings.LastIndexFunc(text, isOutsideWord)+1:] }

// mayBeCodeAroundProse recognises a sentence that was copied from source with its escapes, its slots or its quotes.
func mayBeCodeAroundProse(text string) bool {
	const quotes, beforeLiteral, afterLiteral = "\"'`/", "([{,:;=+?|&>!", ")]},:;=+?|&.![<>"
	for at := range len(text) {
		if strings.IndexByte(quotes, text[at]) < 0 {
			continue
		}
		opens := at == 0 || strings.IndexByte(beforeLiteral, text[at-1]) >= 0 || precedesWord(lastWord(text[:at]))
		// In a sentence, the punctuation after a quote is its full stop or has a space after it.
		rest := text[at+1:]
		closes := rest == "" || strings.IndexByte(afterLiteral, rest[0]) >= 0 && rest != "." && !strings.HasPrefix(rest[1:], " ")
		if opens || closes {
			return true
		}
	}
	return strings.ContainsAny(text, `\{}`)
}
