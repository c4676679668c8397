package billing

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/attachments"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// opening is the fixed text with which a block that the release adds to a conversation starts.
type opening struct {
	// What names the block.
	What string
	Text string
}

const reminderTag = "<system-reminder>\n"

// freshOpening returns the block that comes first in the merged first message of a new conversation.
func freshOpening(b *query.Build) (opening, finders.Unknown) {
	collector, unknown := attachments.CollectorOf(b)
	if unknown != "" {
		return opening{}, unknown
	}
	if collector["skill_listing"].Value == nil {
		return opening{}, "this release adds no skill listing, so a new conversation opens with whichever attachment its first turn has, if any"
	}
	listing, unknown := findOpening(b, "the skill listing", "The following skills are")
	listing.Text = reminderTag + listing.Text
	return listing, unknown
}

// resumedOpening returns the block that comes first once the conversation has been read back from its transcript.
func resumedOpening(b *query.Build) (opening, finders.Unknown) {
	rule, unknown := attachments.SavingRuleOf(b)
	if unknown != "" {
		return opening{}, unknown
	}
	saved, unknown := rule.Saves("skill_listing")
	if unknown != "" {
		return opening{}, unknown
	}
	if saved {
		return freshOpening(b)
	}
	return findOpening(b, "the context reminder", reminderTag+"As you answer")
}

// findOpening finds the literal that starts with marker, and returns its text up to the first slot.
func findOpening(b *query.Build, what, marker string) (opening, finders.Unknown) {
	code, unknown := source.Of(b)
	if unknown != "" {
		return opening{}, unknown
	}
	hits, unknown := code.Find(strings.TrimPrefix(marker, reminderTag))
	if unknown != "" {
		return opening{}, unknown
	}
	for _, hit := range hits {
		if text := literalStart(hit); strings.HasPrefix(text, marker) {
			return opening{what, text}, ""
		}
	}
	return opening{}, finders.Unknown("the text of " + what + " was not found")
}

func literalStart(hit jsnav.Node) string {
	literal, ok := hit.Module.LiteralAt(hit.Start)
	if !ok {
		return ""
	}
	text, _, _ := strings.Cut(string(hit.Module.Value(literal)), jsindex.SlotMark)
	return text
}
