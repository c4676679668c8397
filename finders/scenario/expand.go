package scenario

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// maxExpansion is the most bytes that the repeats of one text can add up to.
const maxExpansion = 1 << 20

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{(?:(\w+)|(\d{1,7}) x ([^{}]+))\}\}`) })

// Expand replaces each {{3 x ab}} by ababab, and each {{name}} by its value.
// It leaves as they are the names that it has no value for, and the repeats that pass 1 MiB.
func Expand(text string, values map[string]string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	room := maxExpansion
	return placeholder().ReplaceAllStringFunc(text, func(whole string) string {
		parts := placeholder().FindStringSubmatch(whole)
		name, piece := parts[1], parts[3]
		if value, known := values[name]; known {
			return value
		}
		times, err := strconv.Atoi(parts[2])
		if err != nil || times*len(piece) > room {
			return whole
		}
		room -= times * len(piece)
		return strings.Repeat(piece, times)
	})
}
