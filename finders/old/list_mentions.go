package old

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/search"
)

// Mentions reports which names the program still spells somewhere, in any role.
// Of a name with slots it looks for the longest piece. In source it passes
// over sentences, such as documentation, unless inProse is set.
func (in *Inventory) Mentions(names []string, inProse bool) (map[string]bool, error) {
	if len(names) == 0 {
		return nil, nil
	}
	corpus, err := in.searchable(inProse)
	if err != nil {
		return nil, err
	}
	return mentions(corpus, names, func(hit search.Match) bool { return inProse || !in.isInSentence(hit) })
}

// RuntimeMentions is Mentions for the runtime that an executable is built on.
func RuntimeMentions(p *finders.Program, names []string) (map[string]bool, error) {
	if len(names) == 0 || p.Layout == finders.Script {
		return nil, nil
	}
	return mentions(search.Corpus{Texts: p.Bytes(finders.RegionRuntime), Discard: p.Discard}, names, func(search.Match) bool { return true })
}

func mentions(corpus search.Corpus, names []string, counts func(search.Match) bool) (map[string]bool, error) {
	const shortest = 4 // minified code spells every shorter name
	mentioned := map[string]bool{}
	var sought []string
	var needles [][]byte
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		piece := slices.MaxFunc(strings.Split(name, jsindex.SlotMark), func(a, b string) int { return len(a) - len(b) })
		if mentioned[name] = len(piece) < shortest; !mentioned[name] {
			sought, needles = append(sought, name), append(needles, []byte(piece))
		}
	}
	results, err := search.NewLiterals(needles).Search(corpus, search.KeepAll)
	for i, result := range results {
		mentioned[sought[i]] = slices.ContainsFunc(result.Matches, func(hit search.Match) bool {
			return standsAlone(borrowed(corpus.Texts[hit.Text]), hit.Start, hit.End) && counts(hit)
		})
	}
	return mentioned, err
}

// searchable returns the modules, or else one text with a line for each string.
func (in *Inventory) searchable(withSentences bool) (search.Corpus, error) {
	if in.Program.HasSource() {
		return search.Corpus{Texts: in.Program.Sources()}, nil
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
