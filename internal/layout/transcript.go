package layout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/readstate"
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
	if len(in.Conversations) == 1 {
		title = "Conversation " + in.Conversations[0].Name
	}
	document := doc.Document{doc.Heading{Level: l.Level, Text: title}, doc.Table{Numeric: true, Rows: [][]doc.Span{
		{doc.Say("Responses"), tokenCount(int64(in.Responses))},
		{doc.Say("Input tokens"), tokenCount(in.Tokens.Input)},
		{doc.Say("Output tokens"), tokenCount(in.Tokens.Output)},
		{doc.Say("Cache writes"), tokenCount(in.Tokens.CacheCreation)},
		{doc.Say("Cache reads"), tokenCount(in.Tokens.CacheRead)},
	}}}
	if len(in.Versions) > 0 {
		versions := doc.Table{Numeric: true, Header: []string{"Version", "Rows", "Responses", "Cache rebuilds", "Tokens rewritten", "Cost"}}
		for _, v := range in.Versions {
			versions.Rows = append(versions.Rows, append([]doc.Span{doc.Quote(v.Version), tokenCount(int64(v.Rows)), tokenCount(int64(v.Responses))}, rebuildTotal(v.RebuildTotal)...))
		}
		document = append(document, versions)
	}
	return slices.Concat(document, l.rebuilds(in), l.reinjected(in), l.damage(in))
}

func tokenCount(n int64) doc.Span { return doc.Say(humanize.Comma(n)) }

func tokenCost(cost float64) doc.Span { return tokenCount(int64(math.Round(cost))) }

func rebuildTotal(total transcript.RebuildTotal) []doc.Span {
	return []doc.Span{tokenCount(int64(total.Rebuilds)), tokenCount(total.Tokens), tokenCost(total.Cost)}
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

func (l InspectionLayout) rebuilds(in *transcript.Inspection) doc.Document {
	all := gatherFindings(in, func(c *transcript.Conversation) []transcript.CacheRebuild { return c.Rebuilds })
	if len(all) == 0 {
		return l.section("No cache rebuilds")
	}
	if len(all) > findingsShown && !l.All {
		slices.SortFunc(all, func(a, b inConversation[transcript.CacheRebuild]) int {
			return cmp.Or(cmp.Compare(b.finding.Cost, a.finding.Cost), a.conversation-b.conversation, a.finding.Line-b.finding.Line)
		})
	}
	causes := doc.Table{Numeric: true, Header: []string{"Cause", "Rebuilds", "Tokens rewritten", "Cost"}}
	for _, total := range in.Causes {
		causes.Rows = append(causes.Rows, append([]doc.Span{rebuildCause(total.Cause, total.Basis)}, rebuildTotal(total.RebuildTotal)...))
	}
	count := len(all) + in.UnlistedRebuilds
	header := []string{"Line", "Time (UTC)", "Version", "Rewritten", "Price", "Cost", "Cause"}
	return slices.Concat(l.section(doc.Plural(count, "cache rebuild")), doc.Document{causes},
		findingsTable(l, in, all, count, header, func(r *transcript.CacheRebuild) []doc.Span {
			when := transcript.UnknownLabel
			if !r.Time.IsZero() {
				when = r.Time.Format(time.DateTime)
			}
			return []doc.Span{doc.Say(strconv.Itoa(r.Line)), doc.Say(when), doc.Quote(r.Version), tokenCount(r.Tokens), doc.Say(fmt.Sprintf("%gx", r.Price)), tokenCost(r.Cost), rebuildCause(r.Cause, r.Basis)}
		}),
		doc.Document{doc.Paragraph{doc.Say("Price and cost are in multiples of the price of one input token. A cache hit costs 0.1x.")}})
}

func rebuildCause(cause, basis string) doc.Span {
	if basis != "recorded" {
		cause = strings.ReplaceAll(cause, "_", " ")
	}
	return doc.Say(cause + " (" + basis + ")")
}

func (l InspectionLayout) reinjected(in *transcript.Inspection) doc.Document {
	all := gatherFindings(in, func(c *transcript.Conversation) []readstate.Reinjection { return c.Reinjected })
	if len(all) == 0 {
		return l.section("No file would be re-injected on resume")
	}
	return slices.Concat(l.section(doc.Plural(len(all), "file")+" would be re-injected on resume"),
		findingsTable(l, in, all, len(all), []string{"File", "Why"}, func(r *readstate.Reinjection) []doc.Span {
			return []doc.Span{doc.Quote(r.File), reinjectionReason(*r)}
		}),
		doc.Document{doc.Paragraph{
			doc.Say("This holds for a release that "), doc.Quote("ccassay check"), doc.Say(" finds affected by " + finders.CheckReadStateRebuild + ". "),
			doc.Quote("ccassay transcript repair"), doc.Say(" stops the false reports."),
		}})
}

func reinjectionReason(r readstate.Reinjection) doc.Span {
	edits := "false: " + doc.Plural(r.Edits, "own edit") + " since its " + r.Tool
	switch r.Cause {
	case readstate.OwnEdits:
		return doc.Span{Text: edits, Style: doc.Bad}
	case readstate.AlreadyTold:
		return doc.Span{Text: edits + ", and a change reported before", Style: doc.Bad}
	case readstate.Unconfirmed:
		return doc.Span{Text: "probably " + edits + " (the file cannot be read here)", Style: doc.Unsure}
	case readstate.Whitespace:
		return doc.Span{Text: "false: only white space differs from its " + r.Tool, Style: doc.Bad}
	case readstate.FailedCall:
		return doc.Span{Text: "false: compared with a " + r.Tool + " that failed", Style: doc.Bad}
	}
	return doc.Say("real: changed by something else since its " + r.Tool)
}

func (l InspectionLayout) damage(in *transcript.Inspection) doc.Document {
	type problem struct {
		line int
		text string
	}
	all := gatherFindings(in, func(c *transcript.Conversation) (problems []problem) {
		if c.Placeholders.Count > 0 {
			problems = append(problems, problem{c.Placeholders.FirstLine, "cch=00000 in conversation text, " + doc.Plural(c.Placeholders.Count, "time") + " from here on"})
		}
		if c.Unreadable.Count > 0 {
			problems = append(problems, problem{c.Unreadable.FirstLine, doc.Plural(c.Unreadable.Count, "unreadable line") + " from here on: cut short, not a JSON object, or with a bad time or count"})
		}
		for _, link := range c.BrokenLinks {
			problems = append(problems, problem{link.Line, "broken link: " + link.Field + " names a row that is not in the file"})
		}
		return problems
	})
	if len(all) == 0 {
		return l.section("No broken links, unreadable lines or cch placeholders")
	}
	return append(l.section("Other findings"), findingsTable(l, in, all, len(all), []string{"Line", "Finding"}, func(p *problem) []doc.Span {
		return []doc.Span{doc.Say(strconv.Itoa(p.line)), doc.Say(p.text)}
	})...)
}
