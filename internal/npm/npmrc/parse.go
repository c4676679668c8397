package npmrc

import (
	"encoding/json"
	"strings"
)

// assignment is one KEY=VALUE, before its variables are expanded.
type assignment struct{ key, value string }

// listSuffix ends a key whose values add up, as in ca[]=.
const listSuffix = "[]"

// parse reads npm's dialect of INI. No setting that matters here is in a section, so it stops at the first.
func parse(text string) (assignments []assignment) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == ';' || line[0] == '#' {
			continue
		}
		if line[0] == '[' && line[len(line)-1] == ']' {
			break
		}
		key, value, hasValue := strings.Cut(line, "=")
		if !hasValue {
			value = "true"
		}
		assignments = append(assignments, assignment{unquote(key), unquote(value)})
	}
	return assignments
}

// unquote takes off the quotes or, where there are none, a trailing comment.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) < len(`""`) || text[0] != text[len(text)-1] || text[0] != '"' && text[0] != '\'' {
		return withoutComment(text)
	}
	// Double quotes hold JSON, which is how a certificate fits on one line.
	var decoded string
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		decoded = text[1 : len(text)-1]
	}
	return strings.TrimSpace(decoded)
}

func withoutComment(text string) string {
	var kept strings.Builder
	for i := 0; i < len(text) && text[i] != ';' && text[i] != '#'; i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(`\;#`, text[i+1]) >= 0 {
			i++
		}
		kept.WriteByte(text[i])
	}
	return strings.TrimSpace(kept.String())
}

// expand replaces ${NAME} and ${NAME?}. If the variable is not set, the first stays and the
// second becomes empty. A backslash before the dollar sign keeps it, and two stand for one.
func expand(text string, lookUp func(name string) (string, bool)) string {
	var expanded strings.Builder
	for {
		before, rest, opens := strings.Cut(text, "${")
		if !opens {
			return expanded.String() + text
		}
		name, after, optional := cutVariable(rest)
		if name == "" {
			expanded.WriteString(before + "${")
			text = rest
			continue
		}
		backslashes := len(before) - len(strings.TrimRight(before, `\`))
		expanded.WriteString(before[:len(before)-(backslashes+1)/2])
		value, isSet := lookUp(name)
		if backslashes%2 == 1 || !isSet && !optional {
			value = text[len(before) : len(text)-len(after)]
		}
		expanded.WriteString(value)
		text = after
	}
}

// cutVariable reads the NAME} or NAME?} at the start of text. The name is empty if neither is there.
func cutVariable(text string) (name, after string, optional bool) {
	end := max(strings.IndexAny(text, "${}?"), 0)
	rest, optional := strings.CutPrefix(text[end:], "?")
	after, closes := strings.CutPrefix(rest, "}")
	if !closes {
		return "", text, false
	}
	return text[:end], after, optional
}

func hasVariable(text string) bool { return strings.Contains(text, "${") }
