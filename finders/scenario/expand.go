package scenario

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxExpansion is the most bytes that the placeholders of one text can add up to.
const maxExpansion = 1 << 20

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{(?:(\w+)|(\d{1,7}) x ([^{}]+))\}\}`) })

// Expand replaces each {{3 x ab}} by ababab, and each {{name}} by its value.
// It leaves as they are the names that it has no value for, and whatever would pass 1 MiB.
func Expand(text string, values map[string]string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	room := maxExpansion
	return placeholder().ReplaceAllStringFunc(text, func(whole string) string {
		parts := placeholder().FindStringSubmatch(whole)
		piece, known := values[parts[1]]
		times := 1
		if parts[2] != "" {
			times, _ = strconv.Atoi(parts[2]) // it is a few digits
			piece, known = parts[3], true
		}
		if !known || times*len(piece) > room {
			return whole
		}
		room -= times * len(piece)
		return strings.Repeat(piece, times)
	})
}
