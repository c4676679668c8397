package layout

import (
	"fmt"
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
			document = append(document, noChange(progress, result.All))
		}
		if notes := progressNotes(progress); notes != nil {
			document = append(document, notes)
		}
	}
	method := fmt.Sprintf("Opened %d of %s.", len(result.Releases), doc.Plural(result.Published, "release"))
	if len(result.Releases) < result.Published {
		method += " Bisection assumes one change; --all opens every release and finds each."
	}
	return append(document, doc.Paragraph{{Text: method, Style: doc.Dim}})
}

func answerSpan(answer bisect.Answer) doc.Span {
	switch {
	case answer.Finding != nil:
		return reports.Verdict(answer.Finding.Verdict)
	case answer.Count.Basis == query.BasisSource:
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
		headline = append(headline, doc.Span{Text: ". It changed there or in one of the releases between, which could not answer: " + strings.Join(b.Skipped, ", "), Style: doc.Unsure})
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
	return evidence
}

func noChange(progress bisect.Progress, all bool) doc.Paragraph {
	if progress.First == nil {
		return doc.Paragraph{doc.Quote(progress.Name()), doc.Say(": "), {Text: "unknown in every release that was opened", Style: doc.Unsure}}
	}
	verdict := ": both ends agree: "
	if all || !progress.EndsKnown {
		verdict = ": no change among the releases that could answer: "
	}
	return doc.Paragraph{
		doc.Quote(progress.Name()), doc.Say(verdict), answerSpan(*progress.First), doc.Say(" in " + progress.First.Version + ", "),
		answerSpan(*progress.Last), doc.Say(" in " + progress.Last.Version),
	}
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
		notes = append(notes, doc.Paragraph{{Text: "Stepped over as unknown: " + strings.Join(versions, ", ") + ". In the last: " + reason, Style: doc.Unsure}})
	}
	if len(progress.Disputed) > 0 {
		notes = append(notes, doc.Paragraph{{
			Text: "Reading and running disagree in " + strings.Join(progress.Disputed, ", ") + ", which count as affected; check --probe shows both", Style: doc.Unsure,
		}})
	}
	return notes
}
