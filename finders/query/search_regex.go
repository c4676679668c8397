package query

import (
	"slices"
	"sort"
	"strings"
	"time"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

// escapeReach is how far from an escape a match that needs it can extend.
const escapeReach = 2048

// searchRegex counts the matches in the texts as they are written. In source it
// adds those that appear only once the escapes of literals are resolved.
func (h haystack) searchRegex(p Pattern, keep int) (search.Result, finders.Unknown) {
	written, unknown := p.regex.Search(h.Corpus, keep)
	if unknown != "" || h.basis != BasisSource || !h.mayMatchEscapes(p, written.Count) {
		return written, unknown
	}
	passages := resolvedPassages(h.Texts, func(r rune) bool { return written.Count == 0 || p.regex.Names(r) })
	texts := make([][]byte, len(passages))
	for i, passage := range passages {
		texts[i] = passage.text
	}
	resolved, unknown := p.regex.Search(search.Corpus{Texts: texts}, KeepAll)
	var added search.Result
	matcher := p.regex.Matcher(time.Now())
	for _, match := range resolved.Matches {
		passage := passages[match.Text]
		original := search.Match{Text: passage.module, Start: passage.original(match.Start), End: passage.original(match.End)}
		if original.End-original.Start == match.End-match.Start {
			continue
		}
		// A match that the text as written has too is counted already.
		if counted, _ := matcher.First(h.Texts[original.Text][original.Start:original.End]); counted.End == 0 {
			added.Count, added.Matches = added.Count+1, append(added.Matches, original)
		}
	}
	written.Merge(added, keep)
	return written, unknown
}

// mayMatchEscapes spares the second search where the expression cannot gain from it.
func (h haystack) mayMatchEscapes(p Pattern, count int) bool {
	if !finders.IsASCII([]byte(p.Text)) || strings.Contains(p.Text, `\u`) || strings.Contains(p.Text, `\x`) || strings.Contains(p.Text, `\p`) {
		return true
	}
	if slices.ContainsFunc([]rune("\"'`\n\t"), p.regex.Names) {
		return true
	}
	if count > 0 {
		return false
	}
	// A dot can stand for an escaped character, but only next to the text that the expression requires.
	required := p.regex.Required()
	return required == nil || search.NewLiterals(required).SearchAny(h.Corpus, 0).Count > 0
}

// resolvedPassage is a part of a module with some of its escapes resolved.
type resolvedPassage struct {
	module int
	text   []byte
	// marks pairs offsets in text with those in the module: at the start, and after each escape.
	marks [][2]int
}

func (p resolvedPassage) original(offset int) int {
	mark := p.marks[sort.Search(len(p.marks), func(i int) bool { return p.marks[i][0] > offset })-1]
	return mark[1] + offset - mark[0]
}

// resolvedPassages returns the surroundings of each escape of a wanted character.
func resolvedPassages(modules [][]byte, wanted func(rune) bool) []resolvedPassage {
	all := make([][]resolvedPassage, len(modules))
	parallel.Each(len(modules), func(module int) {
		source, copied := modules[module], 0
		var open *resolvedPassage
		copyTo := func(end int) { open.text, copied = append(open.text, source[copied:end]...), end }
		for at := range jsindex.Escapes(source) {
			if at.Character < 0 || !wanted(at.Character) {
				continue
			}
			if open == nil || at.Start-copied > 2*escapeReach {
				if open != nil {
					copyTo(copied + escapeReach)
				}
				copied = max(at.Start-escapeReach, 0)
				all[module] = append(all[module], resolvedPassage{module: module, marks: [][2]int{{0, copied}}})
				open = &all[module][len(all[module])-1]
			}
			copyTo(at.Start)
			open.text, copied = finders.AppendCodePoint(open.text, at.Character), at.End
			open.marks = append(open.marks, [2]int{len(open.text), copied})
		}
		if open != nil {
			copyTo(min(copied+escapeReach, len(source)))
		}
	})
	return slices.Concat(all...)
}
