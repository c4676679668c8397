package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// Anonymous returns the last part of a path, without the name of this user or of
// one whose home holds the path or the project. Paths may be of another system.
func (h Home) Anonymous(path, project string) string {
	parts := strings.FieldsFunc(path, isSeparator)
	if len(parts) == 0 {
		return path
	}
	users := slices.Clone(h.users)
	for _, parts := range [][]string{parts, strings.FieldsFunc(project, isSeparator)} {
		for i := 1; i < len(parts); i++ {
			if strings.EqualFold(parts[i-1], "home") || strings.EqualFold(parts[i-1], "Users") {
				users = append(users, parts[i])
			}
		}
	}
	name := parts[len(parts)-1]
	if strings.HasPrefix(name, "-") || strings.Index(name, "--") == 1 {
		return "PROJECT" // a whole path, encoded
	}
	if IsID(strings.TrimSuffix(name, Extension)) {
		return name
	}
	for _, user := range users {
		name = maskWord(maskWord(name, user), dashed(user))
	}
	return name
}

// maskWord replaces word in any letter case. One too short to be told from chance must stand alone.
func maskWord(text, word string) string {
	const distinctive = 4
	var masked strings.Builder
	for at := 0; at < len(text); {
		end := at + len(word)
		found := word != "" && end <= len(text) && strings.EqualFold(text[at:end], word)
		if found && len(word) < distinctive {
			found = (at == 0 || !isAlphanumeric(rune(text[at-1]))) && (end == len(text) || !isAlphanumeric(rune(text[end])))
		}
		if found {
			masked.WriteString("***")
			at = end
		} else {
			masked.WriteByte(text[at])
			at++
		}
	}
	return masked.String()
}

// WithoutPaths reduces the path in an error to its anonymous name.
func (h Home) WithoutPaths(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", h.Anonymous(failure.Path, ""), failure.Err)
	}
	return err
}
