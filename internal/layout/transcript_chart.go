package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"ccassay/internal/transcript"
	doc "ccassay/reports/document"
)

// usageCharts draws the conversations that took the most input past the cache, and always the one that was named.
func usageCharts(in *transcript.Inspection) (document doc.Document) {
	const mostCharts = 4
	var drawn []*transcript.Conversation
	for i := range in.Conversations {
		if len(in.Conversations[i].Timeline) > 0 {
			drawn = append(drawn, &in.Conversations[i])
		}
	}
	weight := func(c *transcript.Conversation) int64 {
		if in.Subagents > 0 && c == &in.Conversations[0] {
			return math.MaxInt64
		}
		return c.Tokens.Input + c.Tokens.CacheCreation
	}
	slices.SortStableFunc(drawn, func(a, b *transcript.Conversation) int { return cmp.Compare(weight(b), weight(a)) })
	for _, c := range drawn[:min(len(drawn), mostCharts)] {
		document = append(document, usageChart(c))
	}
	if len(drawn) > mostCharts {
		document = append(document, doc.Paragraph{doc.Say("Not drawn: " + counted(len(drawn)-mostCharts, "conversation") + " with fewer cache writes and uncached tokens.")})
	}
	return document
}

func usageChart(c *transcript.Conversation) doc.Stacks {
	chart := doc.Stacks{
		Caption: "Input tokens of each response in " + c.Name, Unit: "response",
		Series: [...]string{"cache reads", "cache writes", "uncached"},
	}
	for _, point := range c.Timeline {
		stack := doc.Stack{
			Label:  "line " + strconv.Itoa(int(point.Line)),
			Values: [...]int64{int64(point.CacheRead), int64(point.CacheWrite), int64(point.Input)},
			Note:   spaced(point.Cause),
		}
		if point.Upgrade != "" {
			stack.Event = "now " + point.Upgrade
		}
		chart.Stacks = append(chart.Stacks, stack)
	}
	return chart
}
