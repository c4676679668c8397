package layout

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/billing"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// Drift lays out both headers, why they differ, the recipe and the evidence.
func Drift(result billing.Drift) doc.Document {
	document := doc.Document{doc.Heading{Level: 1, Text: result.Releases[0].Label}}
	var headers []string
	table := doc.Table{Header: []string{"conversation", "cc_version", "picked", "hashed", "which starts"}}
	for _, conversation := range result.Conversations {
		value := doc.Span{Text: "unknown", Style: doc.Unsure}
		if conversation.Value != nil {
			value = doc.Quote(*conversation.Value)
			headers = append(headers, conversation.Name+":"+strings.Repeat(" ", len("resumed ")-len(conversation.Name))+doc.Visible(*conversation.Header))
		}
		table.Rows = append(table.Rows, []doc.Span{doc.Say(conversation.Name), value, quotedOrBlank(conversation.Picked), doc.Say(conversation.Hashed), quotedOrBlank(conversation.Opening)})
	}
	if headers != nil {
		document = append(document, doc.Code{Text: strings.Join(headers, "\n")})
	}
	if table.Rows != nil {
		document = append(document, table)
	}
	document = append(document, doc.Paragraph{doc.Say(result.Reason)})
	if table.Rows != nil {
		document = append(document, doc.Paragraph{doc.Say(result.Cost)})
	}
	return slices.Concat(document, reports.Facts(recipeFacts(result)), reports.Evidence(result.Evidence))
}

// quotedOrBlank adds quotes, so that spaces at the ends show.
func quotedOrBlank(text *string) doc.Span {
	if text == nil {
		return doc.Span{}
	}
	return doc.Quote(strconv.Quote(*text))
}

func recipeFacts(result billing.Drift) finders.Facts {
	recipe := result.Recipe
	if recipe == nil {
		return nil
	}
	facts := finders.Facts{
		finders.TextFact("recipe", string(result.Basis)),
		finders.TextFact("salt", recipe.Salt),
		finders.NumbersFact("indices", recipe.Indices),
		finders.TextFact("fallback", recipe.Fallback),
		finders.NumberFact("digest_length", recipe.Length),
	}
	if result.Messages != nil {
		facts = append(facts, finders.TextFact("hashed_messages", string(*result.Messages)), finders.BoolFact("skips_meta_messages", *result.SkipsMeta))
	}
	return facts
}
