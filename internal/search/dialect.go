package search

import (
	"fmt"
	"strings"
)

// posixClass gives the ranges that grep means by [:name:] inside brackets.
func posixClass(name string) (string, bool) {
	ranges, ok := map[string]string{
		"alnum": `a-zA-Z0-9`, "alpha": `a-zA-Z`, "ascii": `\x00-\x7F`, "blank": ` \t`, "cntrl": `\x00-\x1F\x7F`, "digit": `0-9`, "graph": `\x21-\x7E`,
		"lower": `a-z`, "print": `\x20-\x7E`, "punct": `\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E`, "space": ` \t-\r`, "upper": `A-Z`, "word": `a-zA-Z0-9_`, "xdigit": `0-9a-fA-F`,
	}[name]
	return ranges, ok
}

// fromGrep deals with the syntax of grep that the engine would silently read as something else.
// It spells out POSIX classes, and refuses what has two possible meanings.
func fromGrep(expression string) (string, error) {
	var out strings.Builder
	classStart := -1 // where the members of the open class start
	for at := 0; at < len(expression); {
		rest := expression[at:]
		read, written := rest[:1], rest[:1]
		name, isPOSIX := posixName(rest)
		switch {
		case classStart < 0 && (strings.HasPrefix(rest, `\<`) || strings.HasPrefix(rest, `\>`)):
			return "", fmt.Errorf(`in the regular expression %s, write \b for the edge of a word, or %c for the character`, expression, rest[1])
		case rest[0] == '\\':
			read = rest[:min(len(rest), 2)]
			written = read
		case isPOSIX:
			ranges, known := posixClass(name)
			if !known || classStart < 0 {
				return "", fmt.Errorf("in the regular expression %s, a POSIX class is written like [[:alnum:]], and cannot be negated inside its colons", expression)
			}
			read, written = "[:"+name+":]", ranges
		case rest[0] == '[' && classStart < 0:
			classStart = at + 1
			if strings.HasPrefix(rest, "[^") {
				classStart++
			}
		case rest[0] == ']' && at > classStart:
			classStart = -1
		}
		out.WriteString(written)
		at += len(read)
	}
	return out.String(), nil
}

func posixName(text string) (string, bool) {
	rest, opens := strings.CutPrefix(text, "[:")
	name, _, closes := strings.Cut(rest, ":]")
	return name, opens && closes && name != "" && strings.Trim(name, "^abcdefghijklmnopqrstuvwxyz") == ""
}
