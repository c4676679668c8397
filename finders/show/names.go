package show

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

// Lexeme is one token of a place, or one text between a template's slots.
type Lexeme struct {
	// Range is relative to the place's Text. The member {a} is read as {a:a}, with an empty key and colon.
	jsindex.Range
	// Shape is equal for tokens that differ only by renaming or by how a character is escaped.
	Shape string
	// Name is zero for a token that is never renamed.
	Name Name
}

// nameShape can be no token's text.
const nameShape = " "

// Lexemes splits a place into tokens, or into lines if it is not code.
func (p Place) Lexemes() []Lexeme {
	if !p.code.Found() {
		var lines []Lexeme
		end := 0
		for line := range strings.Lines(string(p.Text)) {
			lines = append(lines, Lexeme{Range: jsindex.Range{Start: end, End: end + len(line)}, Shape: line})
			end += len(line)
		}
		return lines
	}
	return lex(p.code, func(word jsnav.Node) (jsnav.Node, bool) {
		d, ok := word.Definition()
		return d.Name, ok
	})
}

type lexer struct {
	*jsnav.Module
	origin int
	// declaration reports whether a word in a variable's position is the program's own, and not a global.
	declaration func(word jsnav.Node) (jsnav.Node, bool)
	lexemes     []Lexeme
}

func lex(code jsnav.Node, declaration func(jsnav.Node) (jsnav.Node, bool)) []Lexeme {
	l := lexer{Module: code.Module, origin: code.Start, declaration: declaration}
	l.read(code.Range)
	return l.lexemes
}

func (l *lexer) add(at jsindex.Range, lexeme Lexeme) {
	lexeme.Range = jsindex.Range{Start: at.Start - l.origin, End: at.End - l.origin}
	if lexeme.Name.Text != "" {
		lexeme.Shape = nameShape
	}
	l.lexemes = append(l.lexemes, lexeme)
}

func (l *lexer) read(code jsindex.Range) {
	for token := l.Next(code.Start); token.Kind() != jsindex.None && token.End <= code.End; token = l.Next(token.End) {
		literal := jsindex.Literal{Start: int32(token.Start), End: int32(token.End), Kind: token.Kind()}
		switch token.Kind() {
		case jsindex.Word:
			l.add(token.Range, l.word(token))
		case jsindex.String:
			value := string(l.Value(literal))
			lexeme := Lexeme{Shape: `"` + value}
			if strings.HasPrefix(path.Base(value), "chunk-") && strings.HasSuffix(value, ".js") {
				lexeme.Name.Text = token.Text
			}
			l.add(token.Range, lexeme)
		case jsindex.Template:
			texts, slots := l.TemplateParts(literal)
			for i, text := range texts {
				l.add(text, Lexeme{Shape: "`" + string(jsindex.Unescape(l.Text(text)))})
				if i < len(slots) {
					l.read(slots[i])
				}
			}
		default:
			l.add(token.Range, Lexeme{Shape: token.Text})
		}
	}
}

func (l *lexer) word(token jsindex.Token) Lexeme {
	fixed := Lexeme{Shape: token.Text}
	if token.Text[0] == '#' {
		return Lexeme{Name: Name{Text: token.Text}}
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
		return Lexeme{Name: Name{Text: token.Text}}
	case nested && startsMember(before, after) && l.IsClassBody(pair):
		return fixed
	case nested && startsMember(before, after) && l.IsObject(pair):
		if after.Text != "," && after.Text != "}" && after.Text != "=" {
			return fixed
		}
		implied := jsindex.Range{Start: token.Start, End: token.Start}
		l.add(implied, fixed)
		l.add(implied, Lexeme{Shape: ":"})
	case after.Text == ":" && slices.Contains([]string{"for", "while", "do", "switch", "if", "try", "{"}, l.Next(after.End).Text) && startsStatement(before):
		return Lexeme{Name: Name{Text: token.Text}}
	}
	declared, ok := l.declaration(l.At(token.Range))
	if !ok {
		return fixed
	}
	return Lexeme{Name: Name{Text: token.Text, declared: declared}}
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

// Borrows reports whether a name is a variable that is declared outside the place.
func (p Place) Borrows(name Name) bool {
	return name.declared.Found() && (name.declared.Module != p.code.Module || !p.code.Contains(name.declared.Start))
}

// Fingerprint describes the definition of a name that is declared outside the
// place, with the short names in it left out. It is empty if there is no one definition.
func (p Place) Fingerprint(name Name) string {
	const longestDefinition, longestMinified = 64 << 10, 4
	if !p.Borrows(name) {
		return ""
	}
	d, ok := name.declared.Definition()
	if !ok || !d.TopLevel || !d.Value.Found() || d.Value.IsModule() || d.Value.End-d.Value.Start > longestDefinition {
		return ""
	}
	isMinified := func(word jsnav.Node) (jsnav.Node, bool) {
		return jsnav.Node{}, word.End-word.Start <= longestMinified && !slices.Contains([]string{"Map", "Set", "URL", "NaN", "Bun", "Date", "JSON", "Math"}, word.Code())
	}
	shapes := []string{d.Key}
	for _, lexeme := range lex(d.Value, isMinified) {
		shapes = append(shapes, lexeme.Shape)
	}
	return strings.Join(shapes, "\x00")
}

// Definition returns the place that declares a name, unless that is a label, a private member or a chunk.
func (e extent) Definition(name Name) (Place, bool) {
	d, ok := name.declared.Definition()
	if !ok {
		return Place{}, false
	}
	// A lazy initialiser assigns far from the declaration, and it is the value that says something.
	at := d.Name
	if d.Value.Found() && !d.Value.IsModule() && d.Kind != jsnav.Imported {
		at = d.Value
	}
	at.End = at.Start + 1
	place := e.placeAround(at, new(statement))
	if d.TopLevel && d.Kind == jsnav.Variable && at.Start != d.Name.Start && d.Value.End-d.Value.Start <= e.Size {
		place = codePlace(PlaceCode, e.item(d.Value, d.Value.End))
	}
	place.Name, place.hits = d.Name.Code(), []int{max(at.Start-place.Offset, 0)}
	return place, true
}

// Named returns the first variable of a spelling that the place uses.
func (p Place) Named(spelling string) (Name, bool) {
	if len(p.code.Find(spelling)) > 0 {
		for _, lexeme := range p.Lexemes() {
			if lexeme.Name.Text == spelling && lexeme.Name.declared.Found() {
				return lexeme.Name, true
			}
		}
	}
	return Name{}, false
}
