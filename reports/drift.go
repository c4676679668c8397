package reports

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/internal/drift"
	"ccassay/internal/program"
)

// Drift lays out both headers, why they differ, the recipe and the evidence.
func Drift(result drift.Result) Document {
	document := Document{Heading{Level: 1, Text: result.Releases[0].Label}}
	var headers []string
	table := Table{Header: []string{"conversation", "cc_version", "picked", "hashed", "which starts"}}
	for _, conversation := range result.Conversations {
		value := Span{Text: "unknown", Style: Unsure}
		if conversation.Value != nil {
			value = Quote(*conversation.Value)
			headers = append(headers, conversation.Name+":"+strings.Repeat(" ", len("resumed ")-len(conversation.Name))+Visible(*conversation.Header))
		}
		table.Rows = append(table.Rows, []Span{Say(conversation.Name), value, quotedOrBlank(conversation.Picked), Say(conversation.Hashed), quotedOrBlank(conversation.Opening)})
	}
	if headers != nil {
		document = append(document, Code{Text: strings.Join(headers, "\n")})
	}
	if table.Rows != nil {
		document = append(document, table)
	}
	document = append(document, Paragraph{Say(result.Reason)})
	if table.Rows != nil {
		document = append(document, Paragraph{Say(result.Cost)})
	}
	return slices.Concat(document, factBlocks(recipeFacts(result)), evidenceBlocks(result.Evidence))
}

// quotedOrBlank adds quotes, so that spaces at the ends show.
func quotedOrBlank(text *string) Span {
	if text == nil {
		return Span{}
	}
	return Quote(strconv.Quote(*text))
}

func recipeFacts(result drift.Result) program.Facts {
	recipe := result.Recipe
	if recipe == nil {
		return nil
	}
	facts := program.Facts{
		program.TextFact("recipe", string(result.Basis)),
		program.TextFact("salt", recipe.Salt),
		program.NumbersFact("indices", recipe.Indices),
		program.TextFact("fallback", recipe.Fallback),
		program.NumberFact("digest_length", recipe.Length),
	}
	if result.Messages != nil {
		facts = append(facts, program.TextFact("hashed_messages", string(*result.Messages)), program.BoolFact("skips_meta_messages", *result.SkipsMeta))
	}
	return facts
}
