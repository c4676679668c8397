package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccassay/internal/transcript"
	"ccassay/internal/transcript/stuck"
	doc "ccassay/reports/document"
)

// problemRow is one row of the table of problems, which can stand for a run of API errors.
type problemRow struct {
	lines []int
	text  string
}

func (l InspectionLayout) problems(in *transcript.Inspection) doc.Document {
	all := gatherFindings(in, problemRows)
	if len(all) == 0 {
		return l.section("No API errors, refused content or lost history")
	}
	total := len(all) + in.UnlistedProblems - unlistedUncached(in)
	document := append(l.section(counted(total, "problem")), findingsTable(l, in, all, total, []string{"Line", "Problem"}, func(p *problemRow) []doc.Span {
		return []doc.Span{doc.Say(lineList(p.lines)), doc.Say(p.text)}
	})...)
	for i := range in.Conversations {
		found := obstaclesOf(&in.Conversations[i])
		if found.refused+found.lostRows > 0 && in.Resumed == nil {
			return append(document, doc.Paragraph{doc.Say("Many releases mend some of these as they load a conversation. To try one, add "), doc.Quote("--release RELEASE --probe")})
		}
	}
	return document
}

// unlistedUncached counts the unlisted problems that belong in the table of uncached responses.
func unlistedUncached(in *transcript.Inspection) int {
	unlisted := in.UncachedResponses
	for _, c := range in.Conversations {
		for _, p := range c.Problems {
			if p.Uncached != nil {
				unlisted--
			}
		}
	}
	return unlisted
}

func problemRows(c *transcript.Conversation) (all []problemRow) {
	// run is the row of the latest API error, which the next joins if it is alike.
	run, previous := -1, stuck.Problem{}
	for _, p := range c.Problems {
		switch {
		case p.Kind == transcript.KindUncached:
		case p.Kind != stuck.APIError:
			all = append(all, problemRow{[]int{p.Line}, problemText(p.Problem)})
		default:
			if run < 0 || p.InARow == 1 || p.Status != previous.Status || p.Reason != previous.Reason {
				run, all = len(all), append(all, problemRow{})
			}
			all[run].lines, previous = append(all[run].lines, p.Line), p.Problem
			all[run].text = apiErrorText(p.Problem, len(all[run].lines))
			if p.AtEnd {
				all[run].text += ", and no response since"
			}
		}
	}
	if c.Placeholders.Count > 0 {
		all = append(all, problemRow{[]int{c.Placeholders.FirstLine}, "cch=00000 in conversation text, " + counted(c.Placeholders.Count, "time") + " from here on"})
	}
	if c.Unreadable.Count > 0 {
		all = append(all, problemRow{[]int{c.Unreadable.FirstLine}, counted(c.Unreadable.Count, "unreadable line") + " from here on: cut short, not a JSON object, or with a bad time or count"})
	}
	for _, link := range c.BrokenLinks {
		all = append(all, problemRow{[]int{link.Line}, "broken link: " + link.Field + " names a row that is not in the file"})
	}
	slices.SortStableFunc(all, func(a, b problemRow) int { return a.lines[0] - b.lines[0] })
	return all
}

func lineList(lines []int) string {
	const mostListed = 3
	if len(lines) > mostListed {
		return fmt.Sprintf("%d to %d", lines[0], lines[len(lines)-1])
	}
	var numbers []string
	for _, line := range lines {
		numbers = append(numbers, strconv.Itoa(line))
	}
	return strings.Join(numbers, ", ")
}

func apiErrorText(last stuck.Problem, count int) string {
	text := "an API error"
	if count > 1 {
		text = grouped(count) + " API errors in a row"
	}
	var details []string
	if last.Status != 0 {
		details = append(details, strconv.Itoa(last.Status))
	}
	if last.Reason != stuck.OtherReason {
		details = append(details, strings.ReplaceAll(last.Reason, "-", " "))
	}
	if len(details) == 0 {
		return text
	}
	return text + " (" + strings.Join(details, ", ") + ")"
}

func problemText(p stuck.Problem) string {
	tool := "tool"
	if p.ServerTool {
		tool = "server tool"
	}
	switch p.Kind {
	case stuck.CallWithoutResult:
		if p.AtEnd {
			return "a " + tool + " call without a result, at the very end: it is still running, or the process died"
		}
		return "a " + tool + " call without a result"
	case stuck.ResultWithoutCall:
		return "a " + tool + " result without its call"
	case stuck.EmptyText:
		return "an empty text block"
	case stuck.LoneSurrogate:
		return "a lone surrogate (half of an emoji or the like)"
	}
	where := "the chain starts here"
	if p.Fork {
		where = "a fork"
	}
	return fmt.Sprintf("%s: a resume leaves out %s (%s), from line %d to %d", where, counted(p.Rows, "row"), percent(p.Share), p.FirstLine, p.LastLine)
}
