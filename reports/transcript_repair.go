package reports

import (
	"strings"

	"ccassay/internal/program"
	"ccassay/internal/transcript"
)

// TranscriptPath lays out a location as one line, for use in a shell.
func TranscriptPath(location transcript.Location) Document {
	return Document{Paragraph{Quote(location.Path)}}
}

// TranscriptRepair lays out a repair or its preview.
func TranscriptRepair(repair *transcript.Repair) Document {
	if repair.Verdict == program.Clear {
		return Document{Paragraph{Say("Nothing to repair: " + program.CheckReadStateRebuild + " is "), verdictSpan(repair.Verdict), Say(" for that release.")}}
	}
	var document Document
	if len(repair.Files) > 0 {
		table := Table{Header: []string{"File", "Why it is re-injected", "Repair"}}
		for _, file := range repair.Files {
			table.Rows = append(table.Rows, []Span{Quote(file.File), reinjectionReason(file.Reinjection), remedy(file)})
		}
		document = append(document, table)
	}
	switch timestamps := Plural(repair.Records, "timestamp"); {
	case repair.Written:
		return append(document, Paragraph{Say("Changed " + timestamps + ". Backup: "), Quote(repair.Backup)})
	case repair.Records > 0:
		return append(document, Paragraph{Say("Would change " + timestamps + ". Add "), Quote("--write"), Say(" to do it.")})
	}
	return append(document, Paragraph{Say("Nothing to repair.")})
}

func remedy(file transcript.RepairedFile) Span {
	var steps []string
	if file.Nulled > 0 {
		steps = append(steps, "null in "+Plural(file.Nulled, "record"))
	}
	if file.Postdated > 0 {
		steps = append(steps, "a later time in "+Plural(file.Postdated, "parallel result"))
	}
	switch file.Left {
	case "":
		return Span{Text: strings.Join(steps, ", "), Style: Good}
	case transcript.LeftRealChange:
		steps = append(steps, "left: the model should hear of it")
	case transcript.LeftLastRecord:
		steps = append(steps, "left until the next turn: its record ends the conversation")
	default:
		steps = append(steps, "left: no safe time exists yet for its parallel result")
	}
	return Span{Text: strings.Join(steps, ", "), Style: Unsure}
}

// TranscriptRestore lays out a restore.
func TranscriptRestore(restoration *transcript.Restoration) Document {
	if restoration.Records == 0 {
		return Document{Paragraph{Say("Nothing to restore.")}}
	}
	return Document{Paragraph{Say("Restored " + Plural(restoration.Records, "timestamp") + ".")}}
}
