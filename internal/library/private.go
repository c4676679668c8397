package library

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ccassay/internal/npm"
)

// namesUser reports whether a file's name holds the user's, or a part of it such as the doe of jane.doe.
func namesUser(path string, getenv func(string) string) bool {
	// A shorter part counts only as a word of its own, since it is inside many others.
	const shortestInsideAWord = 3
	name := strings.ToLower(filepath.Base(path))
	if slices.Contains(npm.ProgramFiles, name) {
		return false
	}
	user := []string{getenv("USER"), getenv("LOGNAME"), getenv("USERNAME"), getenv("SUDO_USER"), filepath.Base(homeOf(getenv))}
	return slices.ContainsFunc(wordsOf(strings.ToLower(strings.Join(user, " "))), func(part string) bool {
		return slices.Contains(wordsOf(name), part) || len(part) >= shortestInsideAWord && strings.Contains(name, part)
	}) || slices.ContainsFunc(user, func(whole string) bool { return isStaffNumber(whole) && strings.Contains(name, whole) })
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isStaffNumber recognises a user name that has no letters, and is too long to be part of a version.
func isStaffNumber(user string) bool {
	const fewestDigits = 4
	return len(user) >= fewestDigits && len(wordsOf(user)) == 0
}
