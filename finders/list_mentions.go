package finders

import (
	"slices"
	"strings"

	"ccassay/internal/jsindex"
	"ccassay/internal/search"
)

// Mentions reports which names the program still spells somewhere, in any role.
// Of a name with slots it looks for the longest piece. In source it passes
// over sentences, such as documentation, unless inProse is set.
func (in *Inventory) Mentions(names []string, inProse bool) (map[string]bool, error) {
	if len(names) == 0 {
		return nil, nil
	}
	pieces := make([]string, len(names))
	for i, name := range names {
		pieces[i] = slices.MaxFunc(strings.Split(name, jsindex.SlotMark), func(a, b string) int { return len(a) - len(b) })
	}
	// Minified code spells every very short name.
	isShort := func(piece string) bool { return len(piece) < 4 }
	found, err := in.findWords(slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(pieces))), isShort), inProse)
	mentioned := map[string]bool{}
	for i, name := range names {
		mentioned[name] = found[pieces[i]] || isShort(pieces[i])
	}
	return mentioned, err
}

func (in *Inventory) findWords(words []string, inProse bool) (map[string]bool, error) {
	needles := make([][]byte, len(words))
	for i, word := range words {
		needles[i] = []byte(word)
	}
	corpus, err := in.searchable(inProse)
	if err != nil {
		return nil, err
	}
	results, err := search.NewLiterals(needles).Search(corpus, search.KeepAll)
	found := map[string]bool{}
	for i, result := range results {
		found[words[i]] = slices.ContainsFunc(result.Matches, func(hit search.Match) bool {
			return standsAlone(borrowed(corpus.Texts[hit.Text]), hit.Start, hit.End) && (inProse || !in.isInSentence(hit))
		})
	}
	return found, err
}

// searchable returns the modules, or else one text with a line for each string.
func (in *Inventory) searchable(withSentences bool) (search.Corpus, error) {
	var corpus search.Corpus
	if in.Program.HasSource() {
		for _, module := range in.Program.Modules {
			corpus.Texts = append(corpus.Texts, module.Source)
		}
		return corpus, nil
	}
	entries, err := in.entries()
	var lines []byte
	for _, entry := range entries {
		if withSentences || !strings.Contains(entry.Text, " ") {
			lines = append(append(lines, entry.Text...), '\n')
		}
	}
	return search.Corpus{Texts: [][]byte{lines}}, err
}

func (in *Inventory) isInSentence(hit search.Match) bool {
	if !in.Program.HasSource() {
		return false
	}
	m, err := in.code.Module(hit.Text)
	if err != nil {
		return false
	}
	literal, quoted := m.LiteralAt(hit.Start)
	return quoted && strings.Contains(rawText(m, literal), " ")
}

// standsAlone reports whether text[start:end] is not part of a longer name.
func standsAlone(text string, start, end int) bool {
	joins := func(at int) bool {
		return at > 0 && at < len(text) && consistsOf(text[at-1:at+1], lowerCase+upperCase+digits+"_-")
	}
	return !joins(start) && !joins(end)
}
