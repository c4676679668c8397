package reports

import (
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/internal/quote"
	doc "ccassay/reports/document"
)

// Unknowns explains the unknown verdicts among a release's findings, once for each reason.
func Unknowns(label string, findings []finders.Finding) doc.Bullets {
	return byReason(label, finders.VerdictUnknown, findings)
}

func byReason(label string, verdict finders.Verdict, findings []finders.Finding) (lines doc.Bullets) {
	var reasons []string
	checks := map[string][]string{}
	for _, finding := range findings {
		if finding.Verdict != verdict || slices.Contains(checks[finding.Reason], finding.Check) {
			continue
		}
		if checks[finding.Reason] == nil {
			reasons = append(reasons, finding.Reason)
		}
		checks[finding.Reason] = append(checks[finding.Reason], finding.Check)
	}
	for _, reason := range reasons {
		lines = append(lines, doc.Paragraph{doc.Say(label + someOf(checks[reason]) + ": "), Verdict(verdict), doc.Say(". " + reason)})
	}
	return lines
}

// someOf names the first few, and counts the rest.
func someOf(names []string) string {
	const most = 8
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func unknownReasons(releases []check.Report) doc.Document {
	var lines doc.Bullets
	for _, examined := range releases {
		label := ""
		if len(releases) > 1 {
			label = examined.Release.Label + ", "
		}
		lines = append(lines, Unknowns(label, examined.Findings)...)
	}
	if lines == nil {
		return nil
	}
	return doc.Document{lines}
}

// Tally counts findings by verdict, in a sentence.
func Tally(findings []finders.Finding) string {
	counts := map[finders.Verdict]int{}
	for _, finding := range findings {
		counts[finding.Verdict]++
	}
	return fmt.Sprintf("%d affected, %d clear, %d unknown, %d untested.", counts[finders.Affected], counts[finders.Clear], counts[finders.VerdictUnknown], counts[finders.Untested])
}

func checkSummary(result check.Result) doc.Document {
	if result.Baseline != nil {
		return trendLines(result)
	}
	summary := doc.Paragraph{doc.Say(Tally(result.Findings))}
	if i := slices.IndexFunc(result.Findings, func(f finders.Finding) bool { return f.Verdict == finders.Affected }); i >= 0 {
		summary = append(summary, doc.Say(" For cost and workaround: "), explainCommand(result, result.Findings[i].Check))
	}
	return doc.Document{summary}
}

func explainCommand(result check.Result, id string) doc.Span {
	explained, _ := result.Checks.Only(id) // it needs flags only if it is among them
	return doc.Quote(quote.Command(append([]string{"check", "--explain", id}, explained.Flags()...)...))
}

// trendLines puts on one line the checks that went the same way in one release. It leaves out those that stayed clear or undecided.
func trendLines(result check.Result) doc.Document {
	type trend struct {
		// release indexes the result's reports.
		release       int
		before, after finders.Verdict
		newFaults     string
	}
	var order []trend
	checks := map[trend][]string{}
	for i, change := range result.Baseline.Changes {
		if change.Before == change.After && change.After != finders.Affected {
			continue
		}
		t := trend{i / len(result.Baseline.Findings), change.Before, change.After, someOf(change.NewFaults)}
		if checks[t] == nil {
			order = append(order, t)
		}
		checks[t] = append(checks[t], change.Check)
	}
	var lines doc.Bullets
	for _, t := range order {
		line := doc.Paragraph{doc.Say(someOf(checks[t]) + " in " + result.Reports[t.release].Release.Label + ": "), Verdict(t.before)}
		switch {
		case t.newFaults != "":
			line = append(line, doc.Say(" before, and now in a new way: "+t.newFaults))
		case t.before == t.after:
			line = append(line, doc.Say(", as before"))
		default:
			line = append(line, doc.Say(" before, now "), Verdict(t.after))
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil
	}
	return doc.Document{lines}
}

// baselineSummary claims only what was looked at.
func baselineSummary(result check.Result) doc.Paragraph {
	var worse, compared, open int
	for _, change := range result.Baseline.Changes {
		switch {
		case change.Trend == check.TrendWorse:
			worse++
			compared++
		case change.After == finders.Clear || change.After == finders.Affected && change.Trend == check.TrendSame:
			compared++
		default:
			open++
		}
	}
	than := " than in " + result.Baseline.Release.Label
	among := " the " + doc.Plural(compared, "verdict") + " that could be compared."
	line := map[check.Outcome]doc.Paragraph{
		check.Fine:         {{Text: "Nothing got worse", Style: doc.Good}, doc.Say(than + " among" + among)},
		check.Regressed:    {{Text: "Something got worse", Style: doc.Bad}, doc.Say(fmt.Sprintf("%s: %d of%s", than, worse, among))},
		check.Inconclusive: {{Text: "Could not tell whether anything got worse", Style: doc.Unsure}, doc.Say(than + ". Nothing did among" + among)},
	}[result.Outcome]
	if open > 0 {
		line = append(line, doc.Say(fmt.Sprintf(" Unknown or untested: %d.", open)))
	}
	changes := 0
	for _, sent := range result.Baseline.Requests {
		changes += len(sent.Changes)
	}
	switch {
	case len(result.Baseline.Requests) == 0:
		return append(line, doc.Say(" What the releases send was not compared."))
	case changes == 0:
		return append(line, doc.Say(" The first request is the same."))
	}
	return append(line, doc.Say(" The first request has "+doc.Plural(changes, "change")+"."))
}

// nextCommands says how to settle what is open, and how to see more.
func nextCommands(result check.Result) doc.Document {
	arguments := []string{"check"}
	for _, examined := range result.Reports {
		arguments = append(arguments, examined.Release.Argument)
	}
	const mostReleases = 4
	if len(result.Reports) > mostReleases {
		arguments = []string{"check", "RELEASE"}
	}
	if result.Baseline != nil {
		arguments = append(arguments, "--baseline", result.Baseline.Release.Argument)
	}
	arguments = append(arguments, result.Flags()...)
	var lines doc.Bullets
	if len(result.Probes) == 0 {
		lines = append(lines, doc.Paragraph{doc.Say("To run the scenarios too, on Linux: "), doc.Quote(quote.Command(append(arguments, "--probe")...))})
	}
	if result.Outcome == check.Regressed {
		worse := slices.IndexFunc(result.Baseline.Changes, func(c check.Change) bool { return c.Trend == check.TrendWorse })
		lines = append(lines, doc.Paragraph{doc.Say("For cost and workaround: "), explainCommand(result, result.Baseline.Changes[worse].Check)})
	}
	if result.Baseline != nil && len(result.Reports) == 1 && len(result.Baseline.Requests) == 1 && len(result.Baseline.Requests[0].Changes) > 0 {
		pair := []string{"diff", result.Baseline.Release.Argument, result.Reports[0].Release.Argument, "--probe"}
		lines = append(lines, doc.Paragraph{doc.Say("For the request's changes in full: "), doc.Quote(quote.Command(append(pair, result.Probes[0].Configuration.Flags()...)...))})
	}
	return doc.Document{append(lines, doc.Paragraph{doc.Say("For every check, with its facts and evidence, add "), doc.Quote("--all")})}
}
