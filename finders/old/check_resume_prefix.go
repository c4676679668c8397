package old

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
)

func resumePrefixCheck() Check {
	return Check{
		ID: finders.CheckResumePrefix,
		Fault: "The attachments that open a conversation, such as the skill listing, are sent in its first message but are not all saved in the transcript. A resumed conversation then starts with different text. " +
			"Reading finds only this cause; --probe finds any. One that only --probe finds, seen from 2.1.150 to 2.1.263, is that a resume restores the default model without its [1m] suffix, and the tools and the system prompt name the model.",
		Who:        "Everyone who resumes a conversation, in the CLI (--resume, --continue) or the SDK, with an API key or OAuth, on any upstream. The lost [1m] affects those who leave the model at a default that has it.",
		Cost:       "The cached prefix ends at the first message or, with the lost [1m], in the tools, so each resume writes the whole history to the cache again: 1.25 or 2 times the input price instead of 0.1.",
		Workaround: "Move to a release that check --probe finds clear. Until then, keep one process alive instead of resuming, or set CLAUDE_CODE_DISABLE_ATTACHMENTS=1, which also drops file mentions and the skill listing. For the lost [1m], name the model in every run, as in ANTHROPIC_MODEL='opus[1m]'.",
		read:       readResumePrefix,
		traces:     []string{"skill_listing", "CLAUDE_CODE_DISABLE_ATTACHMENTS"},
	}
}

func readResumePrefix(in *Inspection, d *draft) error {
	rule, err := in.saving()
	if err != nil {
		return err
	}
	d.cite("decides what is saved", rule.predicate.Node)
	d.add(finders.BoolFact("saved_by_default", rule.byDefault))
	if !rule.byDefault {
		d.add(finders.ListFact("saved", rule.exceptions))
		d.conclude(finders.Affected, "Attachments are not saved, so a resumed conversation opens differently.")
		if len(rule.exceptions) > 0 {
			d.Reason = "Only the listed kinds of attachment are saved, so a conversation that opened with another kind resumes differently."
		}
		return nil
	}
	d.add(finders.ListFact("not_saved", rule.exceptions))
	if len(rule.exceptions) == 0 {
		d.conclude(finders.Clear, "Every kind of attachment is saved.")
		return nil
	}
	collector, err := in.collector()
	if err != nil {
		return err
	}
	opening := slices.IndexFunc(rule.exceptions, func(dropped string) bool { return collector.registrations[dropped].Found() })
	if opening < 0 {
		return fmt.Errorf("%s is not saved, and may or may not open a conversation", strings.Join(rule.exceptions, ", "))
	}
	d.cite("adds it to a turn", collector.registrations[rule.exceptions[opening]].Node)
	d.conclude(finders.Affected, rule.exceptions[opening]+" can open a conversation but is not saved.")
	return nil
}
