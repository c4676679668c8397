package jsdiff

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// Name is something that a minifier or bundler names anew in each build: a
// variable, a label, a private member or a chunk. Equal Names mean the same thing.
type Name struct {
	Text string
	// declared tells apart variables of one spelling.
	declared jsnav.Node
}

// Definition says where the name is declared, unless it is a label, a private member or a chunk.
func (n Name) Definition() (jsnav.Definition, bool) { return n.declared.Definition() }

// lexeme is one token, or one text between a template's slots.
type lexeme struct {
	// Range is relative to the piece's text. The member {a} is read as {a:a}, with an empty key and colon.
	jsindex.Range
	// Shape is equal for tokens that differ only by renaming or by how a character is escaped.
	Shape string
	// Name is zero for a token that is never renamed.
	Name Name
}

// nameShape can be no token's text.
const nameShape = " "

type lexer struct {
	*jsnav.Module
	origin int
	// declaration reports whether a word in a variable's position is the program's own, and not a global.
	declaration func(word jsnav.Node) (jsnav.Node, bool)
	lexemes     []lexeme
}

func lex(code jsnav.Node, declaration func(jsnav.Node) (jsnav.Node, bool)) []lexeme {
	l := lexer{Module: code.Module, origin: code.Start, declaration: declaration}
	l.read(code.Range)
	return l.lexemes
}

func (l *lexer) add(at jsindex.Range, next lexeme) {
	next.Range = jsindex.Range{Start: at.Start - l.origin, End: at.End - l.origin}
	if next.Name.Text != "" {
		next.Shape = nameShape
	}
	l.lexemes = append(l.lexemes, next)
}

func (l *lexer) read(code jsindex.Range) {
	for token := l.Next(code.Start); token.Kind() != jsindex.None && token.End <= code.End; token = l.Next(token.End) {
		literal := jsindex.Literal{Start: int32(token.Start), End: int32(token.End), Kind: token.Kind()}
		switch token.Kind() {
		case jsindex.Word:
			l.add(token.Range, l.word(token))
		case jsindex.String:
			value := string(l.Value(literal))
			next := lexeme{Shape: `"` + value}
			if strings.HasPrefix(path.Base(value), "chunk-") && strings.HasSuffix(value, ".js") {
				next.Name.Text = token.Text
			}
			l.add(token.Range, next)
		case jsindex.Template:
			texts, slots := l.TemplateParts(literal)
			for i, text := range texts {
				l.add(text, lexeme{Shape: "`" + string(jsindex.Unescape(l.Text(text)))})
				if i < len(slots) {
					l.read(slots[i])
				}
			}
		default:
			l.add(token.Range, lexeme{Shape: token.Text})
		}
	}
}

func (l *lexer) word(token jsindex.Token) lexeme {
	fixed := lexeme{Shape: token.Text}
	if token.Text[0] == '#' {
		return lexeme{Name: Name{Text: token.Text}}
	}
	if l.IsProperty(token.Start) {
		return fixed
	}
	before, after := l.Previous(token.Start), l.Next(token.End)
	if isKeyword(token.Text, before, after) {
		return fixed
	}
	pair, nested := l.Enclosing(token.Start)
	switch {
	case before.Text == "break" || before.Text == "continue":
		return lexeme{Name: Name{Text: token.Text}}
	case nested && startsMember(before, after) && l.IsClassBody(pair):
		return fixed
	case nested && startsMember(before, after) && l.IsObject(pair):
		if after.Text != "," && after.Text != "}" && after.Text != "=" {
			return fixed
		}
		implied := jsindex.Range{Start: token.Start, End: token.Start}
		l.add(implied, fixed)
		l.add(implied, lexeme{Shape: ":"})
	case after.Text == ":" && slices.Contains([]string{"for", "while", "do", "switch", "if", "try", "{"}, l.Next(after.End).Text) && startsStatement(before):
		return lexeme{Name: Name{Text: token.Text}}
	}
	declared, ok := l.declaration(l.At(token.Range))
	if !ok {
		return fixed
	}
	return lexeme{Name: Name{Text: token.Text, declared: declared}}
}

// isKeyword tells the words that are keywords only in some places from the variables that a minifier calls the same.
func isKeyword(word string, before, after jsindex.Token) bool {
	switch word {
	case "of", "as", "from":
		_, afterKeyword := js.Keywords[before.Text]
		return before.Kind() == jsindex.Word && (!afterKeyword || before.Text == word && after.Kind() == jsindex.Word) ||
			before.Kind() == jsindex.Close && before.Text != ")" && after.Kind() != jsindex.Operator && after.Text != "("
	case "get", "set":
		return after.Kind() == jsindex.Word && after.Text != "in" && after.Text != "instanceof" && after.Text != "of"
	}
	_, ok := js.Keywords[word]
	return ok
}

// startsMember reports whether a word between two tokens would be a key, if it were directly in an object or a class.
func startsMember(before, after jsindex.Token) bool {
	switch before.Text {
	case "{", "}", ",", ";", "get", "set", "static", "async":
		return after.Text != "=>"
	}
	return false
}

func startsStatement(before jsindex.Token) bool {
	return slices.Contains([]string{"", "{", "}", ";", ")", "else", ":"}, before.Text)
}
