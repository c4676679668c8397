package old

import (
	"errors"

	"ccassay/finders"
	"ccassay/internal/suffix"
)

func suffixDriftCheck() Check {
	return Check{
		ID:         finders.CheckSuffixDrift,
		Fault:      "The billing header's cc_version ends in a hash of the first message, taken after attachments have been merged into it. A resumed conversation opens with different text, so its hash differs, and the header is the first block of the system prompt.",
		Who:        "Those who resume a conversation, in the CLI or the SDK, through a gateway or another upstream that treats the header as prompt text. Anthropic's own API strips the block, with an API key or OAuth alike.",
		Cost:       "On such an upstream nothing after the tools is read from the cache on resume: the system prompt and the history are written again.",
		Workaround: "Set CLAUDE_CODE_ATTRIBUTION_HEADER=0, which removes the block, or move to a release that is clear. ccassay drift shows the two values.",
		read:       readSuffixDrift,
		traces:     append(knownRecipeTraces(), headerPrefix, "messagesPreNormalize"),
	}
}

// knownRecipeTraces returns the salt and the index array, as a build without source holds them.
func knownRecipeTraces() []string {
	known := suffix.Known()
	return []string{known.Salt, finders.NumbersFact("indices", known.Indices).Text}
}

func readSuffixDrift(in *Inspection, d *draft) error {
	hashing, err := in.hashing()
	if err != nil {
		return err
	}
	d.add(finders.BoolFact("header_sent", hashing.Sent))
	d.Evidence = hashing.Evidence
	if !hashing.Sent {
		d.conclude(finders.Clear, "No billing header is sent.")
		return nil
	}
	if hashing.Messages == "" {
		return errors.New("the hash is taken from a list that could not be traced to the messages before or after merging")
	}
	d.add(finders.TextFact("hashed_messages", string(hashing.Messages)), finders.BoolFact("skips_meta_messages", hashing.SkipsMeta))
	if hashing.Messages == MergedMessages {
		d.conclude(finders.Affected, "The suffix is hashed from the merged first message, which changes on resume.")
	} else {
		d.conclude(finders.Clear, "The suffix is hashed before attachments are merged in.")
	}
	return nil
}
