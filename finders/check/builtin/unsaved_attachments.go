package builtin

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/attachments"
	"ccassay/internal/conversation"
	"ccassay/internal/messages"
	"ccassay/internal/quote"
	"ccassay/internal/source"
)

// UnsavedAttachments is the ID of a check.
const UnsavedAttachments = "unsaved-attachments"

func unsavedAttachments() check.Check {
	return check.Check{
		ID:         UnsavedAttachments,
		Fault:      "The attachments that open a conversation, such as the skill listing, are sent in its first message but are not all saved in the transcript. A resumed conversation then starts with different text.",
		Who:        "Everyone who resumes a conversation, in the CLI (--resume, --continue) or the SDK, with an API key or OAuth, on any upstream.",
		Cost:       "The cached prefix ends at the first message, so each resume writes the whole history to the cache again, at 1.25 or 2 times the input price.",
		Workaround: "Move to a release that is clear. Until then, keep one process alive instead of resuming, or set CLAUDE_CODE_DISABLE_ATTACHMENTS=1, which also drops file mentions and the skill listing.",
		Read:       readUnsavedAttachments,
		Traces:     []string{"skill_listing", "CLAUDE_CODE_DISABLE_ATTACHMENTS"},
		Scenarios:  []string{conversation.Scenario},
		Observe:    conversation.Observer(observeUnsavedAttachments),
	}
}

func readUnsavedAttachments(b *query.Build, finding *finders.Finding) finders.Unknown {
	rule, unknown := attachments.SavingRuleOf(b)
	if unknown != "" {
		return unknown
	}
	finding.Cite(source.Cite(b, "decides what is saved", rule.Predicate.Node))
	finding.Add(finders.BoolFact("saved_by_default", rule.ByDefault))
	if !rule.ByDefault {
		finding.Add(finders.ListFact("saved", rule.Exceptions))
		finding.Conclude(finders.Affected, "Attachments are not saved, so a resumed conversation opens differently.")
		if len(rule.Exceptions) > 0 {
			finding.Reason = "Only the listed kinds of attachment are saved, so a conversation that opened with another kind resumes differently."
		}
		return ""
	}
	finding.Add(finders.ListFact("not_saved", rule.Exceptions))
	// Without the collector, the predicate was not tried on the kinds that a turn really has.
	collector, unknown := attachments.CollectorOf(b)
	if unknown != "" {
		return unknown
	}
	for _, dropped := range rule.Exceptions {
		if registration, opens := collector[dropped]; opens {
			finding.Cite(source.Cite(b, "adds it to a turn", source.Expression(b, registration.Value)))
			finding.Conclude(finders.Affected, dropped+" can open a conversation but is not saved.")
			return ""
		}
	}
	if len(rule.Exceptions) > 0 {
		return finders.Unknown(strings.Join(rule.Exceptions, ", ") + " is not saved, and may or may not open a conversation")
	}
	finding.Conclude(finders.Clear, "Every kind of attachment is saved.")
	if len(rule.Sometimes) > 0 {
		finding.Add(finders.ListFact("sometimes_not_saved", rule.Sometimes))
		finding.Reason = "Every kind of attachment that a turn collects by name is saved."
	}
	return ""
}

// observeUnsavedAttachments looks for each block that came before the first reply in the same part of the resumed request.
func observeUnsavedAttachments(c conversation.Resumed, finding *finders.Finding) finders.Unknown {
	added := slices.DeleteFunc(conversation.OpeningBlocks(c.Before), func(b messages.Block) bool { return b.Text == conversation.FirstPrompt })
	if len(added) == 0 {
		finding.Conclude(finders.Untested, "Nothing was added to the first prompt, so whether it is saved cannot be observed.")
		return ""
	}
	finding.Add(finders.NumberFact("opening_blocks", len(added)))
	resumed := conversation.OpeningBlocks(c.After)
	for _, block := range added {
		// A block that is only reworded, as with a new date, was kept; resume-prefix reports that.
		if !slices.ContainsFunc(resumed, func(b messages.Block) bool { return quote.Title(b.Text) == quote.Title(block.Text) }) {
			finding.Cite(finders.Evidence{Note: block.Place + " of the fresh request", Excerpt: conversation.Brief(block.Text)})
			finding.Conclude(finders.Affected, "A block that opened the fresh conversation is missing from the start of the resumed one.")
			return ""
		}
	}
	finding.Conclude(finders.Clear, "Every block that opened the fresh conversation opened the resumed one too.")
	return ""
}
