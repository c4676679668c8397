package layout

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/readstate"
	doc "ccassay/reports/document"
)

func (l InspectionLayout) reinjected(in *transcript.Inspection) doc.Document {
	all := gatherFindings(in, func(c *transcript.Conversation) []readstate.Reinjection { return c.Reinjected })
	if len(all) == 0 {
		return nil
	}
	title := doc.Plural(len(all), "file") + " would be re-injected"
	advice := doc.Paragraph{doc.Say("That release has the fault " + builtin.ReadStateRebuild + ": on each resume it tells the model that these files were modified. ")}
	if in.Conversations[all[0].conversation].ReadState == finders.Affected {
		title += " on resume"
	} else {
		title += " by a release with the fault " + builtin.ReadStateRebuild
		advice = doc.Paragraph{doc.Say("Whether yours has it is not known: "), doc.Quote("--release installed"), doc.Say(" reads that from the release. If it does, ")}
		if len(in.Releases) > 0 {
			advice = doc.Paragraph{doc.Say("Reading that release could not tell whether it has the fault; "), doc.Quote("ccassay check RELEASE --probe"), doc.Say(" can. If it does, ")}
		}
	}
	return slices.Concat(l.section(title),
		findingsTable(l, in, all, len(all), []string{"File", "Why"}, func(r *readstate.Reinjection) []doc.Span {
			return []doc.Span{doc.Quote(r.File), reinjectionReason(*r)}
		}),
		doc.Document{append(advice, doc.Quote("ccassay transcript repair"), doc.Say(" stops the false reports."))})
}

func reinjectionReason(r readstate.Reinjection) doc.Span {
	edits := "false: " + doc.Plural(r.Edits, "own edit") + " since its " + r.Tool
	switch r.Cause {
	case readstate.OwnEdits:
		return doc.Span{Text: edits, Style: doc.Bad}
	case readstate.AlreadyTold:
		return doc.Span{Text: edits + ", and a change reported before", Style: doc.Bad}
	case readstate.Unconfirmed:
		return doc.Span{Text: "probably " + edits + " (the file cannot be read here)", Style: doc.Unsure}
	case readstate.Whitespace:
		return doc.Span{Text: "false: only white space differs from its " + r.Tool, Style: doc.Bad}
	case readstate.FailedCall:
		return doc.Span{Text: "false: compared with a " + r.Tool + " that failed", Style: doc.Bad}
	}
	return doc.Say("real: changed by something else since its " + r.Tool)
}
