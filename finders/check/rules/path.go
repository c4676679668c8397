package rules

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/internal/quote"
)

// checkPath leaves out the parts of gjson's syntax that can make a value larger, since
// a few of them in a row fill the memory. It also catches JSONPath, which would match nothing.
func checkPath(path string) error {
	const maxPathBytes = 256
	modifiers := []string{"this", "keys", "values", "flatten", "reverse", "fromstr"}
	switch {
	case len(path) > maxPathBytes:
		return fmt.Errorf("a path is limited to %d bytes", maxPathBytes)
	case strings.ContainsAny(path, "[]{}") || strings.HasPrefix(path, "$.") || strings.ContainsAny(path[:min(len(path), 1)], "./!"):
		return errors.New("a path is keys and numbers with dots between them, such as tools.0.name; tools.#.name is that of every tool")
	case strings.Count(path, "(") != strings.Count(path, ")") || strings.Count(path, `"`)%2 != 0:
		return errors.New("the path leaves a bracket or a quote open")
	}
	for _, after := range strings.Split(path, "@")[1:] {
		if end := strings.IndexAny(after+".", ".|"); !slices.Contains(modifiers, after[:end]) {
			return fmt.Errorf("a path can use only @%s", strings.Join(modifiers, ", @"))
		}
	}
	return nil
}

// valuesAt returns what a path leads to. A list stands for its elements, however deep they are.
func valuesAt(body, path string) (whole gjson.Result, values []gjson.Result) {
	whole = gjson.Get(body, path)
	if whole.Exists() {
		values = appendElements(nil, whole)
	}
	// A # gives a list even where no element has what follows it.
	if values == nil && whole.IsArray() && !strings.Contains(path, "#") {
		values = []gjson.Result{whole}
	}
	return whole, values
}

func appendElements(values []gjson.Result, v gjson.Result) []gjson.Result {
	if !v.IsArray() {
		return append(values, v)
	}
	for _, element := range v.Array() {
		values = appendElements(values, element)
	}
	return values
}

// verb spells the test, as in: it has a value that contains "x".
func (t sentTest) verb() string {
	switch {
	case t.Contains != "":
		return " that contains " + quoted(t.Contains)
	case t.Equals != nil:
		return " that equals " + quoted(*t.Equals)
	case t.Over != nil:
		return " over " + strconv.FormatFloat(*t.Over, 'f', -1, 64)
	}
	return ""
}

const excerptMargin = 80

// try returns an excerpt of a value that passes the test. It is in doubt if the test cannot be put to such a value.
func (t sentTest) try(v gjson.Result) (excerpt string, passes truth) {
	text := either(v.Type == gjson.String, v.Str, v.Raw)
	excerpt = quote.Shorten(text, 2*excerptMargin)
	switch {
	case t.Contains != "":
		excerpt = excerptAround(v, string(t.Contains))
		return excerpt, truthOf(excerpt != "")
	case t.Equals != nil:
		return excerpt, truthOf(sameValue(text, *t.Equals))
	case t.Over == nil:
		return excerpt, holds
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return excerpt, inDoubt
	}
	return excerpt, truthOf(number > *t.Over)
}

// excerptAround looks in a value's JSON as it was sent, and then in each of its strings without their escapes.
func excerptAround(v gjson.Result, wanted string) (excerpt string) {
	text := either(v.Type == gjson.String, v.Str, v.Raw)
	if at := strings.Index(text, wanted); at >= 0 {
		return quote.Excerpt([]byte(text), at, at+min(len(wanted), longestQuote), excerptMargin)
	}
	if v.Type == gjson.JSON && strings.Contains(text, `\`) {
		v.ForEach(func(_, inner gjson.Result) bool {
			excerpt = excerptAround(inner, wanted)
			return excerpt == ""
		})
	}
	return excerpt
}

// sameValue compares numbers by their value, so that 1 equals 1.0.
func sameValue(text string, wanted value) bool {
	a, b := gjson.Parse(text), gjson.Parse(string(wanted))
	return text == string(wanted) || a.Type == gjson.Number && b.Type == gjson.Number && gjson.Valid(text) && gjson.Valid(string(wanted)) && a.Num == b.Num
}
