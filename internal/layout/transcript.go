package layout

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/internal/transcript"
	doc "ccassay/reports/document"
)

// findingsShown is how many findings of one kind an inspection lists by default.
const findingsShown = 50

// InspectionLayout lays out an inspection, alone or inside a larger report.
type InspectionLayout struct {
	// Level is that of the title.
	Level int
	// All lists every finding.
	All bool
}

// Document lays out an inspection.
func (l InspectionLayout) Document(in *transcript.Inspection) doc.Document {
	title := doc.Plural(len(in.Conversations), "conversation")
	if len(in.Conversations) == 1+in.Subagents {
		title = "Conversation " + in.Conversations[0].Name
	}
	if in.Subagents > 0 {
		title += " and " + doc.Plural(in.Subagents, "subagent")
	}
	return slices.Concat(doc.Document{doc.Heading{Level: l.Level, Text: title}}, inspectionSummary(in), usageCharts(in), usageTables(in),
		l.misses(in), l.problems(in), l.reinjected(in))
}

// usageTables has a row for each version, and for each model.
func usageTables(in *transcript.Inspection) doc.Document {
	if len(in.Versions)+len(in.Models) == 0 {
		return nil
	}
	columns := []string{"Responses", "Uncached", "Writes", "Reads", "Output", "Hit rate", "First request", "API errors", "List price"}
	versions := doc.Table{Numeric: true, Header: append([]string{"Version"}, columns...)}
	for _, v := range in.Versions {
		versions.Rows = append(versions.Rows, usageRow(doc.Quote(v.Version), v.Totals))
	}
	if len(in.Versions) > 1 {
		versions.Rows = append(versions.Rows, usageRow(doc.Say("all"), in.Totals))
	}
	if len(in.Models) == 0 {
		return doc.Document{versions}
	}
	models := doc.Table{Numeric: true, Header: append([]string{"Model"}, columns...)}
	for _, m := range in.Models {
		models.Rows = append(models.Rows, usageRow(doc.Quote(m.Model), m.Totals))
	}
	return doc.Document{versions, models}
}

func usageRow(name doc.Span, t transcript.Totals) []doc.Span {
	none := doc.Span{Text: "none", Style: doc.Dim}
	hitRate, firstRequest, price := none, none, none
	if t.HitRate != nil {
		hitRate = doc.Say(percent(*t.HitRate))
	}
	if t.FirstRequest != nil {
		firstRequest = tokenCount(*t.FirstRequest)
	}
	if t.Responses > 0 {
		price = dollarCell(t.Dollars, t.UnpricedResponses)
	}
	return []doc.Span{
		name, tokenCount(t.Responses), tokenCount(t.Tokens.Input), tokenCount(t.Tokens.CacheCreation), tokenCount(t.Tokens.CacheRead),
		tokenCount(t.Tokens.Output), hitRate, firstRequest, tokenCount(t.APIErrors), price,
	}
}

func grouped[N int | int64 | float64](n N) string {
	return humanize.Comma(int64(math.Round(float64(n))))
}

func tokenCount[N int | int64 | float64](n N) doc.Span { return doc.Say(grouped(n)) }

// percent rounds to 0% or 100% only what is.
func percent(share float64) string {
	value := 100 * share
	if 0 < value && value < 1 || 99 < value && value < 100 {
		return fmt.Sprintf("%.1f%%", min(max(value, 0.1), 99.9))
	}
	return fmt.Sprintf("%.0f%%", value)
}

// dollars spells a sum that leaves out some unpriced items.
func dollars(sum float64, unpriced int) string {
	const cent = 0.01
	text := "$" + humanize.FormatFloat("#,###.##", sum)
	if 0 < sum && sum < cent {
		text = fmt.Sprintf("$%.4f", sum)
	}
	if unpriced > 0 {
		return "over " + text
	}
	return text
}

func dollarCell(sum *float64, unpriced int) doc.Span {
	if sum == nil {
		return doc.Span{Text: "unknown", Style: doc.Unsure}
	}
	return doc.Say(dollars(*sum, unpriced))
}

// inConversation is a finding, and the conversation that it is in.
type inConversation[T any] struct {
	conversation int
	finding      *T
}

func gatherFindings[T any](in *transcript.Inspection, of func(*transcript.Conversation) []T) (all []inConversation[T]) {
	for i := range in.Conversations {
		findings := of(&in.Conversations[i])
		for j := range findings {
			all = append(all, inConversation[T]{i, &findings[j]})
		}
	}
	return all
}

// findingsTable lists findings, with a column for the conversation if there are several.
func findingsTable[T any](l InspectionLayout, in *transcript.Inspection, all []inConversation[T], total int, header []string, cells func(*T) []doc.Span) doc.Document {
	shown, table := all, doc.Table{Header: header}
	if !l.All {
		shown = all[:min(len(all), findingsShown)]
	}
	if len(in.Conversations) > 1 {
		table.Header = append([]string{"Conversation"}, header...)
	}
	for _, item := range shown {
		row := cells(item.finding)
		if len(in.Conversations) > 1 {
			row = append([]doc.Span{doc.Quote(strings.TrimSuffix(in.Conversations[item.conversation].Name, ".jsonl"))}, row...)
		}
		table.Rows = append(table.Rows, row)
	}
	if len(shown) == total {
		return doc.Document{table}
	}
	return doc.Document{table, doc.Paragraph{doc.Say(fmt.Sprintf("%d more; ", total-len(shown))), doc.Quote("ccassay transcript inspect --all"), doc.Say(" lists them.")}}
}

func (l InspectionLayout) section(title string) doc.Document {
	return doc.Document{doc.Heading{Level: l.Level + 1, Text: title}}
}
