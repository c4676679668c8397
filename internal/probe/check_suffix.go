package probe

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/probe/standin"
	"ccassay/internal/suffix"
)

func judgeSuffix(c *conversation) finders.Finding {
	before, after := c.beforeResume(), c.afterResume()
	fresh, sentFresh := before.BillingField("cc_version")
	resumed, sentResumed := after.BillingField("cc_version")
	if !sentFresh && !sentResumed {
		return finders.Finding{Reason: "no cc_version was sent, so drift cannot be observed"}
	}
	finding := finders.Finding{
		Verdict: finders.Clear,
		Reason:  "The resumed conversation sent the same cc_version as the fresh one.",
		Facts:   finders.Facts{finders.TextFact("fresh", shorten(fresh)), finders.TextFact("resumed", shorten(resumed))},
		Evidence: finders.List[finders.Evidence]{{
			Note:    "the billing block, fresh and then resumed",
			Excerpt: shorten(before.Billing) + "\n" + shorten(after.Billing),
		}},
	}
	if fresh != resumed {
		finding.Verdict, finding.Reason = finders.Affected, "The resumed conversation sent another cc_version than the fresh one."
	}
	version := fresh[:max(strings.LastIndexByte(fresh, '.'), 0)]
	finding.Facts = append(finding.Facts, predictSuffix(shorten(version), before, after, fresh, resumed)...)
	return finding
}

// predictSuffix applies the known recipe to each text that releases have been seen to hash.
func predictSuffix(version string, before, after standin.Request, fresh, resumed string) finders.Facts {
	facts := func(input, predictedFresh, predictedResumed string) finders.Facts {
		return finders.Facts{
			finders.TextFact("predicted_from", input),
			finders.TextFact("predicted_fresh", predictedFresh),
			finders.TextFact("predicted_resumed", predictedResumed),
			finders.BoolFact("prediction_matches", predictedFresh == fresh && predictedResumed == resumed),
		}
	}
	recipe := suffix.Known()
	fromPrompt := recipe.Value(version, firstPrompt)
	fromBlock := func(request standin.Request) string { return recipe.Value(version, openingText(request)) }
	if (fromPrompt != fresh || fromPrompt != resumed) && fromBlock(before) == fresh {
		return facts("opening block", fromBlock(before), fromBlock(after))
	}
	return facts("first prompt", fromPrompt, fromPrompt)
}

// openingText returns the first block of the message that holds the first prompt.
// That is not always the first message, since some are put in front after hashing.
func openingText(request standin.Request) string {
	blocks := request.Messages
	at := slices.IndexFunc(blocks, func(b standin.Block) bool { return strings.Contains(b.Text, firstPrompt) })
	if at < 0 {
		return ""
	}
	return blocks[slices.IndexFunc(blocks, func(b standin.Block) bool { return b.Message == blocks[at].Message })].Text
}
