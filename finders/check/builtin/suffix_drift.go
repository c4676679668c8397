package builtin

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/conversation"
	"ccassay/internal/messages"
	"ccassay/internal/source"
)

// SuffixDrift is the ID of a check.
const SuffixDrift = "suffix-drift"

func suffixDrift() check.Check {
	return check.Check{
		ID:         SuffixDrift,
		Fault:      "The billing header's cc_version ends in a hash of the first message, taken after attachments have been merged into it. A resumed conversation opens with different text, so its hash differs, and the header is the first block of the system prompt.",
		Who:        "Those who resume a conversation, in the CLI or the SDK, through a gateway or another upstream that treats the header as prompt text. Anthropic's own API strips the block, with an API key or OAuth alike.",
		Cost:       "On such an upstream nothing after the tools is read from the cache on resume: the system prompt and the history are written again.",
		Workaround: "Set CLAUDE_CODE_ATTRIBUTION_HEADER=0, which removes the block, or move to a release that is clear. ccassay drift shows the two values.",
		Read:       readSuffixDrift,
		Scenarios:  []string{conversation.Scenario},
		Observe:    conversation.Observer(observeSuffixDrift),
		Traces:     append(billing.RecipeTraces(), "messagesPreNormalize"),
	}
}

func readSuffixDrift(b *query.Build, finding *finders.Finding) finders.Unknown {
	if _, unknown := source.Of(b); unknown != "" {
		return unknown
	}
	hashing, unknown := billing.HashingOf(b)
	if unknown != "" {
		return unknown
	}
	finding.Add(finders.BoolFact("header_sent", hashing.Sent))
	finding.Cite(hashing.Evidence...)
	if !hashing.Sent {
		finding.Conclude(finders.Clear, "No billing header is sent.")
		return ""
	}
	if hashing.Messages == "" {
		return "the hash is taken from a list that could not be traced to the messages before or after merging"
	}
	finding.Add(finders.TextFact("hashed_messages", string(hashing.Messages)), finders.BoolFact("skips_meta_messages", hashing.SkipsMeta))
	if hashing.Messages == billing.MergedMessages {
		finding.Conclude(finders.Affected, "The suffix is hashed from the merged first message, which changes on resume.")
	} else {
		finding.Conclude(finders.Clear, "The suffix is hashed before attachments are merged in.")
	}
	return ""
}

func observeSuffixDrift(c conversation.Resumed, finding *finders.Finding) finders.Unknown {
	fresh, sentFresh := c.Before.BillingField("cc_version")
	resumed, sentResumed := c.After.BillingField("cc_version")
	switch {
	case !sentFresh && !sentResumed:
		finding.Conclude(finders.Untested, "No cc_version was sent, so drift cannot be observed.")
		return ""
	case fresh == resumed:
		finding.Conclude(finders.Clear, "The resumed conversation sent the same cc_version as the fresh one.")
	default:
		finding.Conclude(finders.Affected, "The resumed conversation sent another cc_version than the fresh one.")
	}
	version := fresh[:max(strings.LastIndexByte(fresh, '.'), 0)]
	finding.Add(finders.TextFact("fresh", conversation.Brief(fresh)), finders.TextFact("resumed", conversation.Brief(resumed)))
	finding.Add(predictSuffix(conversation.Brief(version), c.Before, c.After, fresh, resumed)...)
	finding.Cite(finders.Evidence{Note: "the billing block, fresh and then resumed", Excerpt: conversation.Brief(c.Before.Billing) + "\n" + conversation.Brief(c.After.Billing)})
	return ""
}

// predictSuffix applies the known recipe to each text that releases have been seen to hash.
func predictSuffix(version string, before, after messages.Request, fresh, resumed string) finders.Facts {
	facts := func(input, predictedFresh, predictedResumed string) finders.Facts {
		return finders.Facts{
			finders.TextFact("predicted_from", input),
			finders.TextFact("predicted_fresh", predictedFresh),
			finders.TextFact("predicted_resumed", predictedResumed),
			finders.BoolFact("prediction_matches", predictedFresh == fresh && predictedResumed == resumed),
		}
	}
	recipe := billing.Known()
	fromPrompt := recipe.Value(version, conversation.FirstPrompt)
	fromBlock := func(request messages.Request) string { return recipe.Value(version, openingText(request)) }
	if (fromPrompt != fresh || fromPrompt != resumed) && fromBlock(before) == fresh {
		return facts("opening block", fromBlock(before), fromBlock(after))
	}
	return facts("first prompt", fromPrompt, fromPrompt)
}

// openingText returns the first block of the message that holds the first prompt.
// That is not always the first message, since some are put in front after hashing.
func openingText(request messages.Request) string {
	blocks := request.Messages
	at := slices.IndexFunc(blocks, func(b messages.Block) bool { return strings.Contains(b.Text, conversation.FirstPrompt) })
	if at < 0 {
		return ""
	}
	return blocks[slices.IndexFunc(blocks, func(b messages.Block) bool { return b.Message == blocks[at].Message })].Text
}
