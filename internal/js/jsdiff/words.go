package jsdiff

import (
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsindex"
)

// roleOfWord tells a keyword, a key, a label and a variable apart by what stands around the word.
func (w *walker) roleOfWord(before, word jsindex.Token) role {
	switch {
	case word.Text[0] == '#':
		return tag
	case word.End < len(w.Source) && w.Source[word.End] == '#':
		return keyword
	case strings.HasSuffix(before.Text, ".") && w.IsProperty(word.Start):
		return key
	}
	holds := other
	if startsMember(before) {
		holds = w.innermost()
	}
	if holds == other && !mayBeKeyword(word.Text) && (word.End == len(w.Source) || w.Source[word.End] > ' ' && w.Source[word.End] != ':') {
		return variableOrLabel(before)
	}
	if holds == other && isCommonKeyword(word.Text) {
		return keyword
	}
	if holds == objectMembers && w.Source[word.End] == ':' {
		return key
	}
	before, after := w.Previous(word.Start), w.Next(word.End)
	if after.Text == "=>" {
		holds = other
	}
	switch isShorthand := after.Text == "," || after.Text == "}" || after.Text == "="; {
	case holds == classMembers, holds == objectMembers && !isShorthand:
		return key
	case mayBeKeyword(word.Text) && isKeyword(word.Text, before, after):
		return keyword
	case holds == objectMembers:
		implied := jsindex.Range{Start: word.Start, End: word.Start}
		w.visit(implied, key, word.Text)
		w.visit(implied, punctuation, ":")
	case after.Text == ":" && startsStatement(before) && takesLabel(w.Next(after.End)):
		return tag
	}
	return variableOrLabel(before)
}

func variableOrLabel(before jsindex.Token) role {
	if before.Text == "break" || before.Text == "continue" {
		return tag
	}
	return variable
}

func mayBeKeyword(word string) bool { return len(word) >= 2 && word[0]-'a' < 26 && word[1]-'a' < 26 }

func (w *walker) innermost() contents {
	around := &w.open[len(w.open)-1]
	if around.holds != undecided {
		return around.holds
	}
	around.holds = other
	if w.Source[around.at] == '{' {
		pair := jsindex.Bracket{Open: int32(around.at)} // both tests look only at what is around its start
		if w.IsClassBody(pair) {
			around.holds = classMembers
		} else if w.IsObject(pair) {
			around.holds = objectMembers
		}
	}
	return around.holds
}

// isCommonKeyword spares most words a map.
func isCommonKeyword(word string) bool {
	switch word {
	case "if", "let", "return", "function", "void", "await", "else", "async", "for", "new", "null", "this", "var", "typeof", "case", "try", "catch":
		return true
	}
	return false
}

// isKeyword tells the words that are keywords only in some places from the variables that a minifier calls the same.
func isKeyword(word string, before, after jsindex.Token) bool {
	switch word {
	case "of", "as", "from":
		_, afterKeyword := js.Keywords[before.Text]
		return before.Kind() == jsindex.Word && (!afterKeyword || before.Text == word && after.Kind() == jsindex.Word) ||
			before.Kind() == jsindex.Close && before.Text != ")" && after.Text != "(" && (after.Kind() != jsindex.Operator || after.Text == "!")
	case "get", "set":
		return after.Kind() == jsindex.Word && after.Text != "in" && after.Text != "instanceof" && after.Text != "of"
	}
	_, ok := js.Keywords[word]
	return ok
}

// startsMember reports whether a word after a token would be a key, if it were directly in an object or a class.
func startsMember(before jsindex.Token) bool {
	if before.Text == "" {
		return false
	}
	switch before.Text[len(before.Text)-1] {
	case '{', '}', ',', ';':
		return true
	case 't', 'c':
		return before.Text == "get" || before.Text == "set" || before.Text == "static" || before.Text == "async"
	}
	return false
}

func startsStatement(before jsindex.Token) bool {
	switch before.Text {
	case "", "{", "}", ";", ")", "else", ":":
		return true
	}
	return false
}

func takesLabel(statement jsindex.Token) bool {
	switch statement.Text {
	case "for", "while", "do", "switch", "if", "try", "{":
		return true
	}
	return false
}
