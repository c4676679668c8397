package old

import (
	"iter"

	"ccassay/internal/search"
)

// Pattern is a text or a regular expression, which matches as the same marker would.
type Pattern struct {
	text  string
	regex *search.Regex
}

// NewPattern checks a pattern against the limits of a marker.
func NewPattern(text string, isRegex bool) (Pattern, error) {
	set, err := NewMarkerSet([]Marker{{Text: text, IsRegex: isRegex}}, ScopeProgram)
	if err != nil {
		return Pattern{}, err
	}
	return Pattern{text: text, regex: set.regexes[0]}, nil
}

// find counts the matches of any spelling, and keeps the first of them in order.
func (p Pattern) find(texts [][]byte, spell func(string) [][]byte, keep int) (search.Result, error) {
	corpus := search.Corpus{Texts: texts}
	if p.regex != nil {
		return p.regex.Search(corpus, keep)
	}
	return search.NewLiterals(spell(p.text)).SearchAny(corpus, keep)
}

// byText groups matches that are in order by the text that they are in.
func byText(matches []search.Match) iter.Seq[[]search.Match] {
	return func(yield func([]search.Match) bool) {
		for start, end := 0, 1; end <= len(matches); end++ {
			if end == len(matches) || matches[end].Text != matches[start].Text {
				if !yield(matches[start:end]) {
					return
				}
				start = end
			}
		}
	}
}
