package extract

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// namer turns module names into distinct relative paths that are safe on every system.
type namer struct {
	// isFolder has each path given out, in lower case, since file systems can ignore case.
	isFolder map[string]bool
	// lastNumber spares many clashes on one name from each counting up from 2.
	lastNumber map[string]int
}

func newNamer() *namer { return &namer{isFolder: map[string]bool{}, lastNumber: map[string]int{}} }

func (n *namer) claim(name string) string {
	const deepest = 16
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' })
	if len(parts) == 0 {
		parts = []string{"unnamed"}
	}
	parts = parts[max(len(parts)-deepest, 0):]
	claimed := ""
	for i, part := range parts {
		wanted, folder := path.Join(claimed, safePart(part)), i < len(parts)-1
		for claimed = wanted; ; {
			wasFolder, taken := n.isFolder[strings.ToLower(claimed)]
			if !taken || wasFolder && folder {
				break
			}
			n.lastNumber[strings.ToLower(wanted)]++
			extension := path.Ext(wanted)
			claimed = strings.TrimSuffix(wanted, extension) + "~" + strconv.Itoa(n.lastNumber[strings.ToLower(wanted)]) + extension
		}
		n.isFolder[strings.ToLower(claimed)] = folder
	}
	return claimed
}

func safePart(part string) string {
	const longest = 160
	part = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == utf8.RuneError || strings.ContainsRune("<>:\"|?*`$;&", r) {
			return '_'
		}
		return r
	}, part[max(len(part)-longest, 0):])
	// This also covers "." and "..", as Windows drops a trailing dot or space.
	if trimmed := strings.TrimRight(part, ". "); trimmed != part {
		part = trimmed + "_"
	}
	stem, _, _ := strings.Cut(strings.ToLower(part), ".")
	device := slices.Contains([]string{"con", "prn", "aux", "nul"}, stem) || len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3]-'0' <= 9
	// A dash would read as an option, and other tools act on what they find in a dot folder such as .git.
	if device || part[0] == '-' || part[0] == '.' {
		part = "_" + part
	}
	return part
}
