package conversation

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/billing"
	"ccassay/internal/messages"
)

// Facts is what the requests show that needs no verdict.
func (c Resumed) Facts() finders.Facts {
	fresh, resumed := c.all[0], c.After
	facts := finders.Facts{
		finders.TextFact("model", Brief(fresh.Model)),
		ListFact("header_fresh", fresh.BillingFields()),
		ListFact("header_resumed", resumed.BillingFields()),
	}
	facts = append(facts, c.placeholderFacts()...)
	freshPlaces, freshTTLs := cacheMarks(fresh)
	resumedPlaces, resumedTTLs := cacheMarks(resumed)
	return append(facts,
		ListFact("cache_ttl_fresh", freshTTLs), ListFact("cache_ttl_resumed", resumedTTLs),
		ListFact("breakpoints_fresh", freshPlaces), ListFact("breakpoints_resumed", resumedPlaces))
}

func (c Resumed) placeholderFacts() finders.Facts {
	const replacedName, alteredName = "cch_replaced", "cch_in_text_altered"
	const notSent = "no cch is sent to a custom base URL, so this cannot be observed"
	sent, replaced := false, false
	for _, request := range c.all {
		if value, ok := request.BillingField("cch"); ok {
			sent, replaced = true, replaced || "cch="+value != billing.Placeholder
		}
	}
	facts := finders.Facts{finders.UnknownFact(replacedName, notSent), finders.UnknownFact(alteredName, notSent)}
	if sent {
		facts = finders.Facts{finders.BoolFact(replacedName, replaced), finders.UnknownFact(alteredName, "the prompt that holds it was not sent")}
	}
	lead, _, _ := strings.Cut(ResumePrompt, billing.Placeholder)
	for _, block := range NewestTurn(c.After) {
		// Text left alone shows nothing where there was no cch to replace.
		if _, rest, ok := strings.Cut(block.Text, lead); ok && (sent || !strings.HasPrefix(rest, billing.Placeholder)) {
			facts[1] = finders.BoolFact(alteredName, !strings.HasPrefix(rest, billing.Placeholder))
		}
	}
	return facts
}

// cacheMarks returns where a request's breakpoints sit, and the distinct lifetimes that they ask for.
func cacheMarks(request messages.Request) (places, lifetimes []string) {
	for _, block := range request.Marks() {
		places, lifetimes = append(places, block.Place), append(lifetimes, block.CacheTTL)
	}
	slices.Sort(lifetimes)
	return places, slices.Compact(lifetimes)
}

// ListFact bounds a list that came from the release.
func ListFact(name string, values []string) finders.Fact {
	const most = 32
	if len(values) > most {
		return finders.UnknownFact(name, "the release sent too many to list")
	}
	short := make([]string, len(values))
	for i, value := range values {
		short[i] = Brief(value)
	}
	return finders.ListFact(name, short)
}
