package npmrc

import (
	"regexp"
	"strings"
)

// PublicAddress returns the registry's address if it can be handed to anyone, and else the empty text.
// Some registries take a token as part of the path, so every word of that must look like a word or a short number.
func (s *Settings) PublicAddress() string {
	if s.Registry == nil || s.user != nil || s.Registry.RawQuery != "" {
		return ""
	}
	plainWord := regexp.MustCompile(`^([A-Z]?[a-z]{1,14}[0-9]{0,2}|[0-9]{1,9})$`)
	for word := range strings.FieldsFuncSeq(s.Registry.Path, func(r rune) bool { return strings.ContainsRune("/-_.@", r) }) {
		if !plainWord.MatchString(word) {
			return ""
		}
	}
	return s.Registry.String()
}
