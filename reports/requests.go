package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders/check"
	"ccassay/finders/requests"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// requestLines says in a few lines for each release how its first request differs from the baseline's.
func requestLines(result check.Result) (document doc.Document) {
	const mostLines = 12
	if result.Baseline == nil {
		return nil
	}
	for _, sent := range result.Baseline.Requests {
		if len(sent.Changes) > 0 {
			lead := doc.Paragraph{{Text: "First request of " + sent.Release, Style: doc.Strong}, doc.Say(": " + RequestSize(sent.Difference))}
			document = append(document, lead, RequestOutline(sent.Changes, mostLines))
		}
	}
	return document
}

// RequestSize spells the change of size as a sentence.
func RequestSize(d requests.Difference) string {
	before, after := humanize.Comma(int64(d.BytesBefore)), humanize.Comma(int64(d.BytesAfter))
	if before == after {
		return after + " bytes, as before."
	}
	return fmt.Sprintf("%s bytes before, now %s (%+.2f%%).", before, after, 100*d.Growth())
}

// IsText reports a change that is best shown as a diff of words.
func IsText(c requests.Change) bool {
	return c.Part == requests.Message || c.Part == requests.System && c.Name == "prompt" || c.Aspect == "description" || c.Aspect == "schema"
}

// RequestOutline has a line for each value that changed, and one for all the names of a part that came, went or were reworded.
// It keeps to mostLines, and then shortens long values and lists, unless that is 0.
func RequestOutline(changes []requests.Change, mostLines int) doc.Changes {
	const longestValue, mostNames = 150, 12
	value := func(text string) doc.Span {
		if mostLines > 0 {
			text = quote.Shorten(text, longestValue)
		}
		return doc.Quote(text)
	}
	var lines doc.Changes
	for _, group := range groupChanges(changes) {
		c := group[0]
		line := doc.Paragraph{{Text: strings.ReplaceAll(string(c.Part), "_", " "), Style: doc.Strong}}
		if isListed(c) {
			line = append(line, doc.Say(" "+listTitle(c)+": "))
			for i, member := range group {
				if mostLines > 0 && i == mostNames {
					line = append(line, doc.Say(fmt.Sprintf("and %d more", len(group)-i)), doc.Say(""))
					break
				}
				line = append(line, value(member.Name), doc.Say(", "))
			}
			lines = append(lines, line[:len(line)-1])
			continue
		}
		if c.Part != requests.Model && c.Part != requests.Marks && c.Part != requests.Endpoint {
			line = append(line, doc.Say(" "), value(strings.TrimSpace(c.Name+" "+c.Aspect)))
		}
		lines = append(lines, append(line, map[requests.Kind]doc.Paragraph{
			requests.Added:   {doc.Say(" added: "), value(c.After)},
			requests.Removed: {doc.Say(" removed: "), value(c.Before)},
			requests.Changed: {doc.Say(": "), value(cmp.Or(c.Before, "none")), doc.Say(" before, now "), value(cmp.Or(c.After, "none"))},
		}[c.Change]...))
	}
	if mostLines > 0 && len(lines) > mostLines {
		lines = append(lines[:mostLines-1], doc.Paragraph{doc.Say(fmt.Sprintf("and %d more lines", len(lines)-mostLines+1))})
	}
	return lines
}

func listTitle(c requests.Change) string {
	if c.Aspect == "loading" {
		return "now " + c.After
	}
	return strings.TrimSpace(c.Aspect + " " + string(c.Change))
}

// isListed reports a change of which the name says enough.
func isListed(c requests.Change) bool {
	named := []requests.Part{requests.Beta, requests.Role, requests.BlockType, requests.ToolType, requests.SchemaKeyword}
	return IsText(c) || slices.Contains(named, c.Part) || c.Part == requests.ToolPart && (c.Aspect == "" || c.Aspect == "loading")
}

func groupChanges(changes []requests.Change) (groups [][]requests.Change) {
	places := map[string]int{}
	for _, c := range changes {
		kind := string(c.Part) + " " + listTitle(c)
		at, isKnown := places[kind]
		if !isKnown || !isListed(c) {
			at, groups = len(groups), append(groups, nil)
		}
		if isListed(c) {
			places[kind] = at
		}
		groups[at] = append(groups[at], c)
	}
	return groups
}
