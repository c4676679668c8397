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
	// lastNumber spares many clashes on one name from each counting up from 1.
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
		claimed = wanted
		for !n.isFree(claimed, folder) {
			n.lastNumber[strings.ToLower(wanted)]++
			extension := path.Ext(wanted)
			claimed = strings.TrimSuffix(wanted, extension) + "~" + strconv.Itoa(n.lastNumber[strings.ToLower(wanted)]) + extension
		}
		n.isFolder[strings.ToLower(claimed)] = folder
	}
	return claimed
}

// isFree lets many files share a folder, and nothing else share a path.
func (n *namer) isFree(path string, asFolder bool) bool {
	wasFolder, taken := n.isFolder[strings.ToLower(path)]
	return !taken || wasFolder && asFolder
}

// isDevice recognises the names that Windows reserves, whatever their extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	port := strings.TrimRight(stem, "0123456789")
	isNumberedPort := len(stem) == len(port)+1 && (port == "com" || port == "lpt")
	return isNumberedPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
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
	// A dash would read as an option, and other tools act on what they find in a dot folder such as .git.
	if isDevice(part) || part[0] == '-' || part[0] == '.' {
		part = "_" + part
	}
	return part
}
