package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// UnknownLabel stands for a version, model or reason that is missing, or does not look like one.
const UnknownLabel = "unknown"

func isSeparator(r rune) bool { return r == '/' || r == '\\' }

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// label lets through a name of the kind that a program gives, and no prose or path.
func label(name string) string {
	const longest = 64
	if name == "" || len(name) > longest || strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-+:@[]", r) }) {
		return UnknownLabel
	}
	return name
}

func versionLabel(version string) string {
	if version == "" || version[0]-'0' > 9 {
		return UnknownLabel
	}
	return label(version)
}

// modelLabel drops the account or folder that some providers put before a model's name.
func modelLabel(model string) string {
	return label(model[strings.LastIndexFunc(model, isSeparator)+1:])
}

// anonymous returns the last part of a path, without the name of this user or of
// one whose home holds the path or the project. Paths may be of another system.
func (h Home) anonymous(path, project string) string {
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
	if IsID(strings.TrimSuffix(name, extension)) {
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

func (h Home) withoutPaths(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", h.anonymous(failure.Path, ""), failure.Err)
	}
	return err
}
