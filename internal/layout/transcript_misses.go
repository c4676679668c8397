package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccassay/internal/transcript"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/usage"
	doc "ccassay/reports/document"
)

func (l InspectionLayout) misses(in *transcript.Inspection) doc.Document {
	if in.Rebuilds+in.UncachedResponses == 0 {
		return l.section("No cache misses within a conversation")
	}
	return slices.Concat(l.rebuilds(in), l.uncached(in), doc.Document{hitPriceNote(in.Models)})
}

func (l InspectionLayout) rebuilds(in *transcript.Inspection) doc.Document {
	if in.Rebuilds == 0 {
		return nil
	}
	all := gatherFindings(in, func(c *transcript.Conversation) []usage.Rebuild { return c.Rebuilds })
	costliestFirst(l, all, func(r *usage.Rebuild) float64 { return r.Cost })
	return slices.Concat(l.section(counted(in.Rebuilds, "cache rebuild")), causeTable(in.Causes, "Rewritten"),
		findingsTable(l, in, all, in.Rebuilds, missHeader("Rewritten", "Price"), func(r *usage.Rebuild) []doc.Span {
			return missCells(&r.Miss, tokenCount(r.Tokens), doc.Say(fmt.Sprintf("%gx", r.Price)))
		}))
}

func (l InspectionLayout) uncached(in *transcript.Inspection) doc.Document {
	if in.UncachedResponses == 0 {
		return nil
	}
	all := slices.DeleteFunc(gatherFindings(in, func(c *transcript.Conversation) []transcript.Problem { return c.Problems }),
		func(p inConversation[transcript.Problem]) bool { return p.finding.Uncached == nil })
	costliestFirst(l, all, func(p *transcript.Problem) float64 { return p.Extra })
	return slices.Concat(l.section(uncachedClause(in.Misses)), causeTable(in.UncachedCauses, "Sent before"),
		findingsTable(l, in, all, in.UncachedResponses, missHeader("Uncached", "Sent before"), func(p *transcript.Problem) []doc.Span {
			return missCells(&p.Miss, tokenCount(p.Input), tokenCount(p.Resent))
		}))
}

// costliestFirst sorts findings only if some will be left out.
func costliestFirst[T any](l InspectionLayout, all []inConversation[T], cost func(*T) float64) {
	if len(all) > findingsShown && !l.All {
		slices.SortStableFunc(all, func(a, b inConversation[T]) int { return cmp.Compare(cost(b.finding), cost(a.finding)) })
	}
}

// causeTable is left out for a single cause, which the summary has named.
func causeTable(causes []transcript.CauseTotal, tokensTitle string) doc.Document {
	if len(causes) == 1 {
		return nil
	}
	table := doc.Table{Numeric: true, Header: []string{"Cause", "Responses", tokensTitle, "Extra cost", "At list prices"}}
	for _, c := range causes {
		// A total has only one of the two kinds of miss.
		table.Rows = append(table.Rows, []doc.Span{
			doc.Say(causeText(c.Cause, c.Basis)), tokenCount(c.Rebuilds + c.UncachedResponses), tokenCount(c.Rewritten + c.Resent),
			tokenCount(c.Extra), dollarCell(c.ExtraDollars, c.UnpricedMisses),
		})
	}
	return doc.Document{table}
}

func missHeader(first, second string) []string {
	return []string{"Line", "Time (UTC)", "Version", first, second, "Extra cost", "Cause", "What changed"}
}

func missCells(m *usage.Miss, first, second doc.Span) []doc.Span {
	when := rows.UnknownLabel
	if !m.Time.IsZero() {
		when = m.Time.Format(time.DateTime)
	}
	var changes []string
	for _, change := range m.Changes {
		switch {
		case change.Kind == m.Cause && change.Detail != "":
			changes = append(changes, change.Detail)
		case change.Detail != "":
			changes = append(changes, spaced(strings.TrimSuffix(change.Kind, "_change"))+": "+change.Detail)
		case change.Kind != m.Cause:
			changes = append(changes, spaced(change.Kind))
		}
	}
	return []doc.Span{
		doc.Say(strconv.Itoa(m.Line)), doc.Say(when), doc.Quote(m.Version), first, second, tokenCount(m.Extra),
		doc.Say(causeText(m.Cause, m.Basis)), doc.Say(strings.Join(changes, "; ")),
	}
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// causeText keeps the API's own spelling of a cause that it recorded.
func causeText(cause, basis string) string {
	if basis != usage.Recorded {
		cause = spaced(cause)
	}
	return cause + " (" + basis + ")"
}

func hitPriceNote(models []transcript.ModelSeen) doc.Paragraph {
	note := doc.Paragraph{doc.Say("Extra cost is what a cache hit would have saved, in multiples of the price of one input token.")}
	for _, m := range models {
		switch {
		case m.Rebuilds+m.UncachedResponses == 0:
		case m.HitPrice != nil:
			note = append(note, doc.Say(" On "), doc.Quote(m.Model), doc.Say(fmt.Sprintf(" a hit costs %gx.", *m.HitPrice)))
		default:
			note = append(note, doc.Say(" On "), doc.Quote(m.Model), doc.Span{Text: fmt.Sprintf(" the price of a hit is not known, and %gx is assumed.", usage.UsualHitPrice), Style: doc.Unsure})
		}
	}
	return note
}
