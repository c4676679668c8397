package quote

import "strings"

// Command spells a ccassay command for a POSIX shell, quoting each argument that needs it.
func Command(arguments ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:/@+="
	words := []string{"ccassay"}
	for _, argument := range arguments {
		if argument == "" || strings.Trim(argument, plain) != "" {
			argument = "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
		}
		words = append(words, argument)
	}
	return strings.Join(words, " ")
}
