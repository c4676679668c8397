package reports

import (
	"fmt"
	"strings"

	"ccassay/finders"
	"ccassay/internal/history"
	"ccassay/internal/program"
)

// Bisection lays out each question's changes, with the evidence on both sides.
func Bisection(result history.Bisection) (document Document) {
	for _, course := range result.Questions {
		for _, boundary := range course.Boundaries {
			document = append(document, boundaryBlocks(boundary, result.All)...)
		}
		if course.Boundaries == nil {
			document = append(document, noChange(course, result.All))
		}
		if notes := courseNotes(course); notes != nil {
			document = append(document, notes)
		}
	}
	method := fmt.Sprintf("Opened %d of %s.", len(result.Releases), Plural(result.Published, "release"))
	if len(result.Releases) < result.Published {
		method += " Bisection assumes one change; --all opens every release and finds each."
	}
	return append(document, Paragraph{{Text: method, Style: Dim}})
}

func answerSpan(answer history.Answer) Span {
	switch {
	case answer.Finding != nil:
		return verdictSpan(answer.Finding.Verdict)
	case answer.Count.Basis == finders.BasisSource:
		return Say(answer.Count.String())
	}
	return Say(fmt.Sprintf("%s (%s)", answer.Count, answer.Count.Basis))
}

func boundaryBlocks(b history.Boundary, brief bool) Document {
	headline := Paragraph{
		Quote(b.Name()), Say(": "), answerSpan(b.From), Say(" in "), {Text: b.Before, Style: Strong},
		Say(", "), answerSpan(b.To), Say(" in "), {Text: b.After, Style: Strong},
	}
	if len(b.Skipped) > 0 {
		headline = append(headline, Span{Text: ". It changed there or in one of the releases between, which could not answer: " + strings.Join(b.Skipped, ", "), Style: Unsure})
	}
	if b.BasisChanged {
		headline = append(headline, Span{Text: ". What is counted changes here too, so this may be the packaging and not the program", Style: Unsure})
	}
	if brief && b.From.Count != nil && b.From.Count.Found() && b.To.Count.Found() {
		return Document{headline}
	}
	return append(Document{headline}, evidenceBlocks([]program.Evidence{answerEvidence(b.From), answerEvidence(b.To)})...)
}

func answerEvidence(answer history.Answer) program.Evidence {
	evidence := program.Evidence{Note: answer.Version + ": no match", Command: answer.Command}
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

func noChange(course history.Course, all bool) Paragraph {
	if course.First == nil {
		return Paragraph{Quote(course.Name()), Say(": "), {Text: "unknown in every release that was opened", Style: Unsure}}
	}
	verdict := ": both ends agree: "
	if all || !course.EndsKnown {
		verdict = ": no change among the releases that could answer: "
	}
	return Paragraph{
		Quote(course.Name()), Say(verdict), answerSpan(*course.First), Say(" in " + course.First.Version + ", "),
		answerSpan(*course.Last), Say(" in " + course.Last.Version),
	}
}

func courseNotes(course history.Course) (notes Bullets) {
	if len(course.Unknown) > 0 {
		var versions []string
		for _, answer := range course.Unknown {
			versions = append(versions, answer.Version)
		}
		var reason string
		if last := course.Unknown[len(versions)-1]; last.Finding != nil {
			reason = last.Finding.Reason
		} else {
			reason = last.Count.Reason
		}
		notes = append(notes, Paragraph{{Text: "Stepped over as unknown: " + strings.Join(versions, ", ") + ". In the last: " + reason, Style: Unsure}})
	}
	if len(course.Disputed) > 0 {
		notes = append(notes, Paragraph{{
			Text: "Reading and running disagree in " + strings.Join(course.Disputed, ", ") + ", which count as affected; check --probe shows both", Style: Unsure,
		}})
	}
	return notes
}
