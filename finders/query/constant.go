package query

import (
	"slices"
	"strconv"
	"strings"
)

// TextOf returns a constant string, or nothing.
func TextOf(v Value) string {
	text, _ := v.Text()
	return text
}

// Texts returns the strings in an array or a Set. It reports false, with the rest, if an element is not a constant string.
func Texts(v Value) ([]string, bool) {
	elements, complete := v.Elements()
	texts := make([]string, 0, len(elements))
	for _, element := range elements {
		text, ok := element.Text()
		if ok {
			texts = append(texts, text)
		}
		complete = complete && ok
	}
	return texts, complete
}

// Has reports whether an object has a key, even one whose value cannot be followed.
func Has(object Value, key string) bool {
	members, _ := object.Members()
	return slices.ContainsFunc(members, func(m Member) bool { return m.Key == key }) || object.Member(key).Found()
}

// Constant writes a value without the names and shorthands of one build. It returns nothing unless the whole value is constant.
func Constant(v Value) string { return new(constantWriter).write(v) }

type constantWriter struct{ parts int }

func (w *constantWriter) write(v Value) string {
	const mostParts = 1000 // also ends a value that holds itself
	w.parts++
	if w.parts > mostParts {
		return ""
	}
	if scalar, ok := v.Scalar(); ok {
		return scalar
	}
	if text, ok := v.Text(); ok {
		return strconv.Quote(text)
	}
	var parts []string
	if members, ok := v.Members(); ok {
		for _, member := range members {
			value := w.write(member.Value)
			if value == "" || member.Key == "" {
				return ""
			}
			parts = append(parts, member.Key+":"+value)
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	elements, ok := v.Elements()
	for _, element := range elements {
		parts = append(parts, w.write(element))
	}
	if !ok || slices.Contains(parts, "") {
		return ""
	}
	return "[" + strings.Join(parts, ",") + "]"
}
