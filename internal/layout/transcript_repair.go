package layout

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/repair"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// TranscriptPath lays out a location as one line, for use in a shell.
func TranscriptPath(location locate.Location) doc.Document {
	return doc.Document{doc.Paragraph{doc.Quote(location.Path)}}
}

// TranscriptRepair lays out a repair or its preview.
func TranscriptRepair(result *repair.Result) doc.Document {
	if result.Verdict == finders.Clear {
		return doc.Document{doc.Paragraph{doc.Say("Nothing to repair: " + builtin.ReadStateRebuild + " is "), reports.Verdict(result.Verdict), doc.Say(" for that release.")}}
	}
	var document doc.Document
	if len(result.Files) > 0 && result.Verdict != finders.Affected && result.WriterCleared {
		document = append(document, doc.Paragraph{{
			Text:  "The release that last wrote this conversation re-injects no file. A repair helps only if one with the fault " + builtin.ReadStateRebuild + " resumes it.",
			Style: doc.Unsure,
		}})
	}
	if len(result.Files) > 0 {
		table := doc.Table{Header: []string{"File", "Why it would be re-injected", "Repair"}}
		for _, file := range result.Files {
			table.Rows = append(table.Rows, []doc.Span{doc.Quote(file.File), reinjectionReason(file.Reinjection), remedy(file)})
		}
		document = append(document, table)
	}
	switch timestamps := doc.Plural(result.Records, "timestamp"); {
	case result.Written:
		return append(document, doc.Paragraph{doc.Say("Changed " + timestamps + ". Backup: "), doc.Quote(result.Backup)})
	case result.Records > 0:
		return append(document, doc.Paragraph{doc.Say("Would change " + timestamps + ". Add "), doc.Quote("--write"), doc.Say(" to do it.")})
	}
	return append(document, doc.Paragraph{doc.Say("Nothing to repair.")})
}

func remedy(file repair.File) doc.Span {
	var steps []string
	if file.Nulled > 0 {
		steps = append(steps, "null in "+doc.Plural(file.Nulled, "record"))
	}
	if file.Postdated > 0 {
		steps = append(steps, "a later time in "+doc.Plural(file.Postdated, "parallel result"))
	}
	switch file.Left {
	case "":
		return doc.Span{Text: strings.Join(steps, ", "), Style: doc.Good}
	case repair.LeftRealChange:
		steps = append(steps, "left: the model should hear of it")
	case repair.LeftLastRecord:
		steps = append(steps, "left until the next turn: its record ends the conversation")
	default:
		steps = append(steps, "left: no safe time exists yet for its parallel result")
	}
	return doc.Span{Text: strings.Join(steps, ", "), Style: doc.Unsure}
}

// TranscriptRestore lays out a restore.
func TranscriptRestore(restoration *repair.Restoration) doc.Document {
	if restoration.Records == 0 {
		return doc.Document{doc.Paragraph{doc.Say("Nothing to restore.")}}
	}
	return doc.Document{doc.Paragraph{doc.Say("Restored " + doc.Plural(restoration.Records, "timestamp") + ".")}}
}
