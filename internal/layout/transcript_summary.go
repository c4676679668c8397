package layout

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/internal/transcript"
	"ccassay/internal/transcript/stuck"
	"ccassay/internal/transcript/usage"
	doc "ccassay/reports/document"
)

// inspectionSummary says in a few sentences what changed, what it cost, and what stands in the way of going on.
func inspectionSummary(in *transcript.Inspection) doc.Document {
	var list doc.Bullets
	for _, sentence := range slices.Concat(stuckSentences(in), resumedSentences(in), shiftSentences(in), missSentences(in), []string{totalSentence(in)}) {
		list = append(list, doc.Paragraph{doc.Say(sentence)})
	}
	if in.SubagentsLeftOut > 0 {
		list = append(list, doc.Paragraph{{
			Text: "This leaves out " + doc.Plural(in.SubagentsLeftOut, "subagent") + ". Name the conversation by its id to include them.", Style: doc.Unsure,
		}})
	}
	return doc.Document{list}
}

func resumedSentences(in *transcript.Inspection) []string {
	r := in.Resumed
	if r == nil {
		return nil
	}
	release := in.Releases[0].Label
	if r.Unknown != "" {
		return []string{"What " + release + " sends on resume is not known: " + string(r.Unknown) + "."}
	}
	request, history := "a valid request", "the whole history ("+counted(r.Messages, "message")+")"
	if !*r.Valid {
		request = "a request that the API refuses (" + strings.Join(r.Violations, "; ") + ")"
	}
	if !*r.Whole {
		missing := fmt.Sprintf("the one on line %d", r.MissingLines[0])
		if len(r.MissingLines) > 1 {
			missing = fmt.Sprintf("%s, from line %d to %d", grouped(len(r.MissingLines)), r.MissingLines[0], slices.Max(r.MissingLines))
		}
		history = fmt.Sprintf("%s of %s: it leaves out %s", grouped(r.Messages-len(r.MissingLines)), counted(r.Messages, "message"), missing)
	}
	return []string{"Resumed in a sandbox, " + release + " sends " + request + ", with " + history + "."}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(n) + " " + noun + "s"
}

func totalSentence(in *transcript.Inspection) string {
	if in.HitRate == nil {
		return "No response reports any input tokens, so the cost is not known."
	}
	sentence := fmt.Sprintf("In all, %s took %s input tokens, %s of them from the cache, and gave %s output tokens.",
		counted(in.Responses, "response"), grouped(in.Tokens.AllInput()), percent(*in.HitRate), grouped(in.Tokens.Output))
	if in.Dollars != nil {
		sentence += " At list prices that is " + dollars(*in.Dollars, in.UnpricedResponses) + "."
	}
	var unpriced []string
	for _, m := range in.Models {
		if m.UnpricedResponses > 0 && m.InputPrice != nil {
			unpriced = append(unpriced, m.Model+" in fast mode")
		} else if m.UnpricedResponses > 0 {
			unpriced = append(unpriced, m.Model)
		}
	}
	const mostNamed = 3
	if len(unpriced) > mostNamed {
		unpriced = []string{counted(len(unpriced), "model")}
	}
	if len(unpriced) > 0 {
		sentence += " The price of " + strings.Join(unpriced, " and ") + " is not known."
	}
	return sentence
}

func missSentences(in *transcript.Inspection) (sentences []string) {
	if in.Rebuilds > 0 {
		sentences = append(sentences, fmt.Sprintf("%s wrote %s tokens to the cache again%s.",
			counted(in.Rebuilds, "response"), grouped(in.Rewritten), mainCause(in.Causes)))
	}
	if in.UncachedResponses > 0 {
		sentences = append(sentences, fmt.Sprintf("%s, and %s of those should have been read from the cache%s.",
			uncachedClause(in.Misses), grouped(in.Resent), mainCause(in.UncachedCauses)))
	}
	if len(sentences) == 0 {
		return nil
	}
	cost := "The cache misses cost as much as " + grouped(in.Extra) + " more input tokens"
	if in.ExtraDollars != nil {
		cost += ", or " + dollars(*in.ExtraDollars, in.UnpricedMisses) + " at list prices"
	}
	sentences[len(sentences)-1] += " " + cost + "."
	return sentences
}

func uncachedClause(m transcript.Misses) string {
	return counted(m.UncachedResponses, "response") + " sent " + grouped(m.UncachedTokens) + " tokens uncached"
}

func mainCause(causes []transcript.CauseTotal) string {
	switch {
	case len(causes) == 1 && causes[0].Cause == usage.Unexplained:
		return "; the transcript shows no cause"
	case len(causes) == 1:
		return "; the cause is " + causeText(causes[0].Cause, causes[0].Basis)
	case causes[0].Cause == usage.Unexplained:
		return "; for the costliest part the transcript shows no cause"
	}
	return "; the costliest cause is " + causeText(causes[0].Cause, causes[0].Basis)
}

// shiftSentences prefers changes for the worse, then the measures that say most about a bill, then the latest.
func shiftSentences(in *transcript.Inspection) (sentences []string) {
	const mostShown = 4
	measures := []string{transcript.HitRate, transcript.FirstRequest, transcript.InputPrice, transcript.ErrorRate, transcript.InputPerResponse, transcript.OutputPerResponse}
	rank := func(s transcript.Shift) int {
		if (s.After < s.Before) == (s.Measure == transcript.HitRate) {
			return slices.Index(measures, s.Measure)
		}
		return len(measures) + slices.Index(measures, s.Measure)
	}
	shifts := slices.Clone(in.Shifts)
	slices.Reverse(shifts)
	slices.SortStableFunc(shifts, func(a, b transcript.Shift) int { return rank(a) - rank(b) })
	for _, shift := range shifts[:min(len(shifts), mostShown)] {
		sentences = append(sentences, shiftSentence(shift))
	}
	if len(shifts) > mostShown {
		sentences = append(sentences, "The tables below show "+counted(len(shifts)-mostShown, "more such difference")+".")
	}
	return sentences
}

func shiftSentence(s transcript.Shift) string {
	subject, spell := "The hit rate", percent
	tokens := func(n float64) string { return grouped(n) + " tokens" }
	switch s.Measure {
	case transcript.FirstRequest:
		subject, spell = "A conversation's first request", tokens
	case transcript.InputPerResponse:
		subject, spell = "The mean input of a response", tokens
	case transcript.OutputPerResponse:
		subject, spell = "The mean output of a response", tokens
	case transcript.ErrorRate:
		subject = "The share of requests that failed"
	case transcript.InputPrice:
		subject, spell = "The price of a million input tokens", func(price float64) string { return dollars(price, 0) }
	}
	verb := "rose"
	if s.After < s.Before {
		verb = "fell"
	}
	return fmt.Sprintf("%s %s from %s on %s to %s on %s.", subject, verb, spell(s.Before), s.From, spell(s.After), s.To)
}

// stuckSentences describes a single conversation, and only counts among several.
func stuckSentences(in *transcript.Inspection) (sentences []string) {
	if len(in.Conversations) == 1+in.Subagents {
		return obstaclesOf(&in.Conversations[0]).sentences(&in.Conversations[0])
	}
	var failing, refused, losing int
	for i := range in.Conversations {
		found := obstaclesOf(&in.Conversations[i])
		failing, refused, losing = failing+min(found.lastError.InARow, 1), refused+min(found.refused, 1), losing+min(found.lostRows, 1)
	}
	for _, kind := range []struct {
		count int
		what  string
	}{{failing, "The last request failed in "}, {refused, "The API would refuse some content in "}, {losing, "A resume leaves out some history in "}} {
		if kind.count > 0 {
			sentences = append(sentences, kind.what+counted(kind.count, "conversation")+".")
		}
	}
	return sentences
}

// obstacles sums up the problems of one conversation.
type obstacles struct {
	lastError, suspect stuck.Problem
	refused, lostRows  int
}

func obstaclesOf(c *transcript.Conversation) (found obstacles) {
	for _, p := range c.Problems {
		switch {
		case p.Kind == stuck.APIError && p.AtEnd:
			found.lastError = p.Problem
		case p.Kind == stuck.OffChain:
			found.lostRows += p.Rows
		case p.Kind != stuck.APIError && p.Kind != transcript.KindUncached && !p.AtEnd:
			found.refused++
			// The best suspect is the first that no response follows.
			if found.refused == 1 || found.suspect.AnsweredSince && !p.AnsweredSince {
				found.suspect = p.Problem
			}
		}
	}
	return found
}

func (o obstacles) sentences(c *transcript.Conversation) (sentences []string) {
	if o.lastError.InARow > 0 {
		sentences = append(sentences, "The conversation ends in "+apiErrorText(o.lastError, o.lastError.InARow)+".")
	}
	if o.refused > 0 {
		sentence := fmt.Sprintf("Line %d has %s, which the API refuses.", o.suspect.Line, problemText(o.suspect))
		if o.suspect.AnsweredSince {
			sentence += " Requests have succeeded since, so it did no harm then."
		}
		if o.refused > 1 {
			sentence += " There are " + counted(o.refused, "such problem") + " in all."
		}
		sentences = append(sentences, sentence)
	}
	if o.lostRows > 0 {
		sentences = append(sentences, fmt.Sprintf("A resume reaches %s of %s rows; %s (%s) are off the chain that it follows.",
			grouped(c.Loaded), grouped(c.Tree), grouped(o.lostRows), percent(float64(o.lostRows)/float64(c.Tree))))
	}
	return sentences
}
