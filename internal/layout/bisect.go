package layout

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/history/bisect"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Bisection lays out each question's changes, with the evidence on both sides.
func Bisection(result bisect.Result) (document doc.Document) {
	for _, progress := range result.Questions {
		for _, boundary := range progress.Boundaries {
			document = append(document, boundaryBlocks(boundary, result.All)...)
		}
		if progress.Boundaries == nil {
			document = append(document, noChange(progress))
		}
		if notes := progressNotes(progress); notes != nil {
			document = append(document, notes)
		}
	}
	return append(document, bisectionMethod(result))
}

// bisectionMethod says what was looked at, and how to look at the rest.
func bisectionMethod(result bisect.Result) doc.Paragraph {
	text := fmt.Sprintf("Opened %d of %s", len(result.Releases), doc.Plural(result.Published, "release"))
	if result.Indexed > 0 {
		text += fmt.Sprintf("; the index answered for %d", result.Indexed)
	}
	if !slices.ContainsFunc(result.Questions, func(p bisect.Progress) bool { return p.Unseen > 0 }) {
		return doc.Paragraph{{Text: text + ".", Style: doc.Dim}}
	}
	method := doc.Paragraph{{Text: text + ". Bisection assumes one change; add --all to look at every release", Style: doc.Dim}}
	if result.IndexCommand != "" {
		method = append(method, doc.Span{Text: ", or index them once for this and later questions: ", Style: doc.Dim}, doc.Quote(result.IndexCommand))
	}
	return method
}

func answerSpan(answer bisect.Answer) doc.Span {
	switch {
	case answer.Finding != nil:
		return reports.Verdict(answer.Finding.Verdict)
	case answer.Indexed && answer.Count.Found():
		return doc.Say("present")
	case answer.Count.Basis == query.BasisSource || answer.Indexed:
		return doc.Say(answer.Count.String())
	}
	return doc.Say(fmt.Sprintf("%s (%s)", answer.Count, answer.Count.Basis))
}

func boundaryBlocks(b bisect.Boundary, brief bool) doc.Document {
	headline := doc.Paragraph{
		doc.Quote(b.Name()), doc.Say(": "), answerSpan(b.From), doc.Say(" in "), {Text: b.Before, Style: doc.Strong},
		doc.Say(", "), answerSpan(b.To), doc.Say(" in "), {Text: b.After, Style: doc.Strong},
	}
	if len(b.Skipped) > 0 {
		headline = append(headline, doc.Span{Text: ". It changed there or in one of the releases between, which could not answer: " + someOf(b.Skipped), Style: doc.Unsure})
	}
	if b.BasisChanged {
		headline = append(headline, doc.Span{Text: ". What is counted changes here too, so this may be the packaging and not the program", Style: doc.Unsure})
	}
	if brief && b.From.Count != nil && b.From.Count.Found() && b.To.Count.Found() {
		return doc.Document{headline}
	}
	return append(doc.Document{headline}, reports.Evidence([]finders.Evidence{answerEvidence(b.From), answerEvidence(b.To)})...)
}

func answerEvidence(answer bisect.Answer) finders.Evidence {
	evidence := finders.Evidence{Note: answer.Version + ": no match", Command: answer.Command}
	switch {
	case answer.Finding != nil:
		evidence.Note = answer.Version + ": " + answer.Finding.Reason
		if items := answer.Finding.Evidence; len(items) > 0 {
			evidence.Location, evidence.Excerpt = items[len(items)-1].Location, items[len(items)-1].Excerpt
		}
	case answer.Count.First != nil:
		evidence.Note, evidence.Location, evidence.Excerpt = answer.Version+": first match", answer.Count.First.Location, answer.Count.First.Excerpt
	}
	if answer.Indexed && answer.Count != nil {
		evidence.Note += " in the index"
	}
	return evidence
}

func noChange(progress bisect.Progress) doc.Paragraph {
	if progress.First == nil {
		return doc.Paragraph{doc.Quote(progress.Name()), doc.Say(": "), {Text: "unknown in every release that was looked at", Style: doc.Unsure}}
	}
	verdict := ": no change among the releases that could answer: "
	if progress.Unseen > 0 && progress.EndsKnown {
		verdict = ": both ends agree: "
	} else if progress.Unseen+len(progress.Unknown) == 0 {
		verdict = ": no change in any release: "
	}
	line := doc.Paragraph{
		doc.Quote(progress.Name()), doc.Say(verdict), answerSpan(*progress.First), doc.Say(" in " + progress.First.Version + ", "),
		answerSpan(*progress.Last), doc.Say(" in " + progress.Last.Version),
	}
	if progress.Unseen > 0 {
		line = append(line, doc.Span{Text: ". It may have changed and changed back in the " + doc.Plural(progress.Unseen, "release") + " not looked at", Style: doc.Unsure})
	}
	return line
}

func progressNotes(progress bisect.Progress) (notes doc.Bullets) {
	if len(progress.Unknown) > 0 {
		var versions []string
		for _, answer := range progress.Unknown {
			versions = append(versions, answer.Version)
		}
		var reason string
		if last := progress.Unknown[len(versions)-1]; last.Finding != nil {
			reason = last.Finding.Reason
		} else {
			reason = string(last.Count.Reason)
		}
		notes = append(notes, doc.Paragraph{{Text: "Stepped over as unknown: " + someOf(versions) + ". In the last: " + reason, Style: doc.Unsure}})
	}
	if len(progress.Disputed) > 0 {
		notes = append(notes, doc.Paragraph{{
			Text: "Reading and running disagree in " + strings.Join(progress.Disputed, ", ") + ", which count as affected; check --probe shows both", Style: doc.Unsure,
		}})
	}
	return notes
}

// someOf shortens a long list of versions.
func someOf(versions []string) string {
	const mostNamed = 12
	if len(versions) <= mostNamed {
		return strings.Join(versions, ", ")
	}
	return fmt.Sprintf("%d releases from %s to %s", len(versions), versions[0], versions[len(versions)-1])
}
