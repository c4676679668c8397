package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/internal/history/diff"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// The size of a release note, in text and in Markdown.
const (
	noteLines = 300
	// noteWidth leaves room for a line's mark within 400.
	noteWidth = 380
)

// noteSection is one subject of a release note, with the most important entry first.
type noteSection struct {
	title string
	lead  doc.Paragraph
	// entries are cut to their first lines, and then left out from the end, to keep within quota lines.
	entries []doc.Delta
	quota   int
	// unlisted counts the changes that have no entry.
	unlisted int
	// tail is shown only where nothing had to shrink.
	tail doc.Document
}

func (s noteSection) whole() doc.Document {
	if len(s.entries) == 0 {
		return nil
	}
	return doc.Document{doc.Section{Heading: doc.Heading{Level: 2, Text: s.title}, Body: doc.Document{slices.Concat(s.entries...)}}}
}

// fit gives every entry one line before any gets a second, and returns how many lines it left out.
func (s noteSection) fit(quota int) (lines doc.Delta, left int) {
	taken := make([]int, len(s.entries))
	for _, entry := range s.entries {
		left += len(entry)
	}
	for round := 0; quota > 0 && left > 0; round++ {
		for i, entry := range s.entries {
			if quota > 0 && round < len(entry) {
				taken[i], quota, left = round+1, quota-1, left-1
			}
		}
	}
	for i, entry := range s.entries {
		for _, line := range entry[:taken[i]] {
			line.Text = line.Text.Within(noteWidth)
			// A prompt often comes in several variants, which get the same edit.
			if !slices.ContainsFunc(lines, func(shown doc.Line) bool { return slices.Equal(shown.Text, line.Text) }) {
				lines = append(lines, line)
			}
		}
	}
	return lines, left
}

// note shrinks every section's quota alike until the whole fits.
func (l DiffLayout) note(head doc.Document, result diff.Result, kinds []string) doc.Document {
	const shrinking = 0.9
	sections := noteSections(result)
	for share := 1.0; ; share *= shrinking {
		document := slices.Clone(head)
		var leftOut []string
		for _, s := range sections {
			lines, left := s.fit(int(math.Ceil(float64(s.quota) * share)))
			if left+s.unlisted > 0 {
				leftOut = append(leftOut, fmt.Sprintf("%s (%d)", strings.ToLower(s.title), left+s.unlisted))
			}
			if lines == nil {
				continue
			}
			body := doc.Document{lines}
			if s.lead != nil {
				body = doc.Document{s.lead, lines}
			}
			if share == 1 {
				body = append(body, s.tail...)
			}
			document = append(document, doc.Section{Heading: doc.Heading{Level: 2, Text: s.title}, Body: body})
		}
		document = append(document, l.closing(result, kinds, leftOut)...)
		if document.Lines() <= noteLines || share*noteLines < 1 {
			return document
		}
	}
}

// closing says what did not change, what could not be told, and what was left out.
func (l DiffLayout) closing(result diff.Result, kinds, leftOut []string) doc.Document {
	var same []string
	unconfirmed := 0
	for _, kind := range kinds {
		d := result.Kinds[kind]
		if d.Unknown == "" && d.Count() == 0 {
			same = append(same, kind)
		} else if kind == list.Strings && len(d.Added)+len(d.Removed) > 0 {
			leftOut = append(leftOut, fmt.Sprintf("strings (%d)", len(d.Added)+len(d.Removed)))
		}
		unconfirmed += len(d.MaybeAdded) + len(d.MaybeRemoved)
	}
	changed, undecided := checkLines(result)
	if result.Checked && len(changed)+len(undecided) == 0 {
		same = append([]string{"checks as read"}, same...)
	}
	if unconfirmed > 0 {
		leftOut = append(leftOut, fmt.Sprintf("unconfirmed (%d)", unconfirmed))
	}
	lines := unknownKinds(result, kinds)
	if undecided != nil {
		lines = append(lines, doc.Paragraph{doc.Say("Reading cannot compare " + strings.Join(undecided, ", ") + ". To run both: "),
			doc.Quote(quote.Command("check", result.Releases[1].Argument, "--baseline", result.Releases[0].Argument, "--probe"))})
	}
	if same != nil && l.Filter != nil {
		lines = append(lines, doc.Paragraph{doc.Say("No change that matches in: " + strings.Join(same, ", ") + ".")})
	} else if same != nil {
		lines = append(lines, doc.Paragraph{doc.Say("No change in: " + strings.Join(same, ", ") + ".")})
	}
	const subjectsInALine = 10
	for subjects := range slices.Chunk(leftOut, subjectsInALine) {
		lines = append(lines, doc.Paragraph{doc.Say("Left out: " + strings.Join(subjects, ", ") + ".")})
	}
	if leftOut != nil {
		lines = append(lines, doc.Paragraph{doc.Say("To see it: "), l.command(result, "--all"), doc.Say(", or one kind with "), doc.Quote("--kind"), doc.Say(", or a subject with "), doc.Quote("-m TEXT")})
	}
	for i, line := range lines {
		lines[i] = line.Within(noteWidth)
	}
	return doc.Document{doc.Section{Heading: doc.Heading{Level: 2, Text: "The rest"}, Body: doc.Document{lines}}}
}
