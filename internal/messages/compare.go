package messages

import (
	"cmp"
	"strings"

	"ccassay/internal/quote"
)

// Change is the first block at which a later request departs from an earlier one.
type Change struct {
	// Either is the zero Block where that request has nothing in the place.
	Before, After Block
}

// Shared counts the blocks with which both lists start.
func Shared(earlier, later []Block) int {
	for i, before := range earlier[:min(len(earlier), len(later))] {
		if after := later[i]; before.JSON != after.JSON || before.Role != after.Role || before.Settings != after.Settings || before.Message != after.Message {
			return i
		}
	}
	return min(len(earlier), len(later))
}

// FirstChange returns nil if later starts with all of earlier.
func FirstChange(earlier, later []Block) *Change {
	switch shared := Shared(earlier, later); shared {
	case len(earlier):
		return nil
	case len(later):
		return &Change{Before: earlier[shared]}
	default:
		return &Change{Before: earlier[shared], After: later[shared]}
	}
}

// Diff shows the start of the difference, in a few short lines.
func (c *Change) Diff() string {
	// Two blocks with the same words differ in something that only their JSON shows.
	asJSON := c.Before.Text == c.After.Text
	before, after := c.Before.lines(asJSON), c.After.lines(asJSON)
	shared := 0
	for shared < min(len(before), len(after)) && before[shared] == after[shared] {
		shared++
	}
	const context, linesEachSide, width = 2, 4, 110
	var diff []string
	add := func(sign string, lines []string, from int) {
		for _, line := range lines[:min(len(lines), linesEachSide)] {
			from = min(from, len(line))
			excerpt := quote.Excerpt([]byte(line), from, from+width, 0)
			if from > 0 {
				excerpt = "…" + excerpt
			}
			if from+width < len(line) {
				excerpt += "…"
			}
			diff, from = append(diff, sign+excerpt), 0
		}
		if len(lines) > linesEachSide {
			diff = append(diff, sign+"…")
		}
	}
	add(" ", before[max(shared-context, 0):shared], 0)
	before, after = before[shared:], after[shared:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	column := 0
	for len(before) > 0 && len(after) > 0 && column < min(len(before[0]), len(after[0])) && before[0][column] == after[0][column] {
		column++
	}
	if column -= width / 2; column < width/4 {
		column = 0
	}
	add("-", before, column)
	add("+", after, column)
	return strings.Join(diff, "\n")
}

// lines spells a block for a diff, starting with where it is and whose.
func (b Block) lines(asJSON bool) []string {
	if b.Place == "" {
		return nil
	}
	content := cmp.Or(b.Text, b.JSON)
	if asJSON {
		content = b.JSON
	}
	heading := strings.Join(strings.Fields(b.Place+" "+b.Role+" "+b.Name+" "+strings.TrimPrefix(b.Settings, "{}")), " ")
	return append([]string{heading}, strings.Split(content, "\n")...)
}

// ModifiedNotices returns each line in which the release tells the model that
// the file at path was changed behind its back.
func (r Request) ModifiedNotices(path string) []string {
	var notices []string
	for _, block := range r.Messages {
		if block.Role == "assistant" {
			continue
		}
		for line := range strings.Lines(block.Text) {
			if _, rest, ok := strings.Cut(line, path+" "); ok && (strings.HasPrefix(rest, "was modified") || strings.HasPrefix(rest, "changed on disk")) {
				notices = append(notices, strings.TrimSpace(line))
			}
		}
	}
	return notices
}

// AnnouncedTools returns the names of the deferred tools that a block lists, one to a line after its heading.
func (b Block) AnnouncedTools() (names []string) {
	isListing := false
	for line := range strings.Lines(b.Text) {
		line = strings.TrimSpace(line)
		isListing = isListing && line != "" && !strings.ContainsAny(line, " <")
		if isListing {
			names = append(names, line)
		}
		isListing = isListing || strings.Contains(line, DeferredToolsHeading) || line == "<available-deferred-tools>"
	}
	return names
}

// DeferredToolsHeading is part of the sentence with which a release announces deferred tools.
const DeferredToolsHeading = "deferred tools are now available"
