package probe

import (
	"slices"
	"strings"

	"ccassay/internal/probe/standin"
	"ccassay/internal/program"
	"ccassay/internal/suffix"
)

func judgeSuffix(c *conversation) program.Finding {
	before, after := c.beforeResume(), c.afterResume()
	fresh, sentFresh := before.BillingField("cc_version")
	resumed, sentResumed := after.BillingField("cc_version")
	if !sentFresh && !sentResumed {
		return program.Finding{Reason: "no cc_version was sent, so drift cannot be observed"}
	}
	finding := program.Finding{
		Verdict: program.Clear,
		Reason:  "The resumed conversation sent the same cc_version as the fresh one.",
		Facts:   program.Facts{program.TextFact("fresh", shorten(fresh)), program.TextFact("resumed", shorten(resumed))},
		Evidence: program.List[program.Evidence]{{
			Note:    "the billing block, fresh and then resumed",
			Excerpt: shorten(before.Billing) + "\n" + shorten(after.Billing),
		}},
	}
	if fresh != resumed {
		finding.Verdict, finding.Reason = program.Affected, "The resumed conversation sent another cc_version than the fresh one."
	}
	version := fresh[:max(strings.LastIndexByte(fresh, '.'), 0)]
	finding.Facts = append(finding.Facts, predictSuffix(shorten(version), before, after, fresh, resumed)...)
	return finding
}

// predictSuffix applies the known recipe to each text that releases have been seen to hash.
func predictSuffix(version string, before, after standin.Request, fresh, resumed string) program.Facts {
	facts := func(input, predictedFresh, predictedResumed string) program.Facts {
		return program.Facts{
			program.TextFact("predicted_from", input),
			program.TextFact("predicted_fresh", predictedFresh),
			program.TextFact("predicted_resumed", predictedResumed),
			program.BoolFact("prediction_matches", predictedFresh == fresh && predictedResumed == resumed),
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
