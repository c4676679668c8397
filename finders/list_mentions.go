package finders

import (
	"slices"
	"strings"

	"github.com/coregx/ahocorasick"

	"ccassay/internal/jsindex"
	"ccassay/internal/jsnav"
	"ccassay/internal/program"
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
	found, err := in.findWords(slices.Compact(slices.Sorted(slices.Values(pieces))), inProse)
	mentioned := map[string]bool{}
	for i, name := range names {
		mentioned[name] = found[pieces[i]]
	}
	return mentioned, err
}

func (in *Inventory) findWords(words []string, inProse bool) (map[string]bool, error) {
	automaton, err := ahocorasick.NewBuilder().AddStrings(words).Build()
	if err != nil {
		return nil, err
	}
	var hits []string
	if in.Program.HasSource() {
		hits, err = jsnav.Gather(in.code, func(m *jsnav.Module) (hits []string) {
			for _, hit := range automaton.FindAllOverlapping(m.Source) {
				if standsAlone(borrowed(m.Source), hit.Start, hit.End) && (inProse || !isInSentence(m, hit.Start)) {
					hits = append(hits, words[hit.PatternID])
				}
			}
			return hits
		})
	} else {
		var entries []program.Entry
		entries, err = in.entries()
		for _, entry := range entries {
			for _, hit := range automaton.FindAllOverlapping([]byte(entry.Text)) {
				if standsAlone(entry.Text, hit.Start, hit.End) && (inProse || !strings.Contains(entry.Text, " ")) {
					hits = append(hits, words[hit.PatternID])
				}
			}
		}
	}
	found := map[string]bool{}
	for _, word := range hits {
		found[word] = true
	}
	return found, err
}

func isInSentence(m *jsnav.Module, offset int) bool {
	literal, quoted := m.LiteralAt(offset)
	return quoted && strings.Contains(rawText(m, literal), " ")
}

// standsAlone reports whether text[start:end] is not part of a longer name.
func standsAlone(text string, start, end int) bool {
	joins := func(at int) bool {
		return at > 0 && at < len(text) && consistsOf(text[at-1:at+1], lowerCase+upperCase+digits+"_-")
	}
	return !joins(start) && !joins(end)
}
