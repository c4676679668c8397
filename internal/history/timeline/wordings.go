package timeline

import (
	"fmt"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/bytescan"
	"ccassay/internal/history/texts"
	"ccassay/internal/quote"
)

const mostWordings = 5000

// gatherWordings makes an item of each string that matches or, for prompts, of each line of a string or an asset.
// Such texts have no name that outlasts an edit, so each wording is an item of its own.
func (s shelf) gatherWordings(c *catalogue, filter []query.Pattern) error {
	err := s.scan(query.NewInquiry(filter), func(b batch) {
		if b.kind == texts.Name || b.kind == texts.Asset && c.kind.Name == list.Strings {
			return
		}
		matches := query.AnyOf(filter)
		for i := 0; i < len(b.texts) && c.count() <= mostWordings; i++ {
			for _, wording := range wordingsOf(bytescan.String(b.texts[i]), c.kind) {
				isWanted, unknown := matches(wording)
				if unknown != "" {
					c.stop(unknown)
					return
				}
				if isWanted {
					c.add(aroundMatch(wording, filter), form{number: b.numbers[i]})
				}
			}
		}
	})
	if err == nil && c.count() > mostWordings {
		return fmt.Errorf("the markers match over the limit of %d %s; make them longer", mostWordings, c.kind.Name)
	}
	return err
}

func wordingsOf(text string, kind list.Kind) []string {
	if kind.Name == list.Strings && !texts.IsPage(text) {
		return []string{text}
	}
	lines := strings.Split(texts.Uncut(text), "\n")
	// The line at which a page is cut is whole in the next.
	if strings.HasSuffix(text, texts.Cut) && len(lines) > 1 {
		lines = lines[:len(lines)-1]
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

// aroundMatch shortens a line of minified code, which is no wording, to the surroundings of its first match.
func aroundMatch(wording string, filter []query.Pattern) string {
	const margin = 200
	if len(wording) <= texts.LongestLine || strings.Contains(wording, "\n") {
		return wording
	}
	for _, pattern := range filter {
		if match, found := pattern.Locate(bytescan.Bytes(wording)); found {
			return quote.Excerpt(match.In, match.Start, match.End, margin)
		}
	}
	return wording
}
