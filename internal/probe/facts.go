package probe

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/probe/standin"
)

// facts is what the requests show that needs no verdict.
func (c *conversation) facts() finders.Facts {
	fresh, resumed := c.fresh.Requests[0], c.afterResume()
	facts := finders.Facts{
		finders.TextFact("model", shorten(fresh.Model)),
		listFact("header_fresh", fresh.BillingFields()),
		listFact("header_resumed", resumed.BillingFields()),
	}
	facts = append(facts, c.placeholderFacts()...)
	freshPlaces, freshTTLs := cacheMarks(fresh)
	resumedPlaces, resumedTTLs := cacheMarks(resumed)
	return append(facts,
		listFact("cache_ttl_fresh", freshTTLs), listFact("cache_ttl_resumed", resumedTTLs),
		listFact("breakpoints_fresh", freshPlaces), listFact("breakpoints_resumed", resumedPlaces))
}

func (c *conversation) placeholderFacts() finders.Facts {
	const replacedName, alteredName = "cch_replaced", "cch_in_text_altered"
	const notSent = "no cch is sent to a custom base URL, so this cannot be observed"
	sent, replaced := false, false
	for _, request := range slices.Concat(c.fresh.Requests, c.resumed.Requests) {
		if value, ok := request.BillingField("cch"); ok {
			sent, replaced = true, replaced || "cch="+value != placeholder
		}
	}
	facts := finders.Facts{finders.UnknownFact(replacedName, notSent), finders.UnknownFact(alteredName, notSent)}
	if sent {
		facts = finders.Facts{finders.BoolFact(replacedName, replaced), finders.UnknownFact(alteredName, "the prompt that holds it was not sent")}
	}
	lead, _, _ := strings.Cut(resumePrompt, placeholder)
	for _, block := range newestTurn(c.afterResume()) {
		// Text left alone shows nothing where there was no cch to replace.
		if _, rest, ok := strings.Cut(block.Text, lead); ok && (sent || !strings.HasPrefix(rest, placeholder)) {
			facts[1] = finders.BoolFact(alteredName, !strings.HasPrefix(rest, placeholder))
		}
	}
	return facts
}

// cacheMarks returns where a request's breakpoints sit, and the distinct lifetimes that they ask for.
func cacheMarks(request standin.Request) (places, lifetimes []string) {
	for _, block := range request.Prefix() {
		if block.CacheTTL != "" {
			places, lifetimes = append(places, block.Place), append(lifetimes, block.CacheTTL)
		}
	}
	slices.Sort(lifetimes)
	return places, slices.Compact(lifetimes)
}

// listFact bounds a list that came from the release.
func listFact(name string, values []string) finders.Fact {
	const most = 32
	if len(values) > most {
		return finders.UnknownFact(name, "the release sent too many to list")
	}
	short := make([]string, len(values))
	for i, value := range values {
		short[i] = shorten(value)
	}
	return finders.ListFact(name, short)
}
