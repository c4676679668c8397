package rules

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/internal/quote"
)

// difference is how two first requests differ, or why that is not known.
type difference struct {
	requests.Difference
	unknown finders.Unknown
}

// comparison answers for change and growth.
func (j judge) comparison(c *condition, played *recording.Recording) answer {
	if j.Baseline == nil {
		return answerOf(untested, "it compares the release with a --baseline, and none was run")
	}
	earlier, obstacle := j.recording(c.scenario, j.Baseline.Recordings, " with the baseline")
	if earlier == nil {
		return obstacle
	}
	d := once(j.Build, [2]*recording.Recording{earlier, played}, func() difference {
		before, unknownBefore := requests.First(j.Baseline.Release.Version, earlier)
		after, unknownAfter := requests.First(j.Build.Version, played)
		if unknownBefore+unknownAfter != "" {
			return difference{unknown: finders.Unknown(either(unknownAfter != "", string(unknownAfter), string(unknownBefore)+" with the baseline"))}
		}
		return difference{Difference: requests.Compare(before, after)}
	})
	seen := finders.Evidence{Note: "the first request (+), against the baseline's (-)", Scenario: played.Scenario}
	switch {
	case d.unknown != "":
		return answerOf(inDoubt, string(d.unknown))
	case c.Change != nil:
		return c.Change.answer(d.Changes, seen)
	}
	// Whole numbers keep a growth of exactly the limit from being rounded over it.
	isOver := float64(100*(d.BytesAfter-d.BytesBefore)) > c.percent*float64(d.BytesBefore)
	seen.Excerpt = fmt.Sprintf("-%d bytes\n+%d bytes", d.BytesBefore, d.BytesAfter)
	clause := fmt.Sprintf("the first request went from %s to %s bytes (%+.2f%%)", humanize.Comma(int64(d.BytesBefore)), humanize.Comma(int64(d.BytesAfter)), 100*d.Growth())
	way := fmt.Sprintf("growth %s %v%%", either(isOver, "over", "within"), c.percent)
	return answer{truthOf(isOver), []ground{{clause, []string{way}, []finders.Evidence{seen}}}}
}

func (c *changeCondition) answer(changes []requests.Change, seen finders.Evidence) answer {
	const mostNamed = 12
	part := strings.ReplaceAll(string(c.Part), "_", " ")
	var found ground
	var named, lines []string
	for _, change := range changes {
		if !c.matches(change) {
			continue
		}
		name := strings.TrimSpace(change.Name + " " + change.Aspect)
		found.ways = append(found.ways, part+" "+name+" "+string(change.Change))
		if len(named) < mostNamed {
			named, lines = append(named, describe(name, change)), append(lines, diffLines(name, change)...)
		}
	}
	if found.ways == nil {
		subject := either(c.Name == "", "no "+part+" was ", "the "+part+" "+quoted(c.Name)+" was not ")
		return answerOf(fails, subject+either(c.Change == "", "added, removed or changed", string(c.Change)))
	}
	if len(found.ways) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more", len(found.ways)-mostNamed))
	}
	seen.Excerpt = strings.Join(lines, "\n")
	found.clause, found.evidence = "against the baseline: "+strings.Join(named, ", "), []finders.Evidence{seen}
	return answer{holds, []ground{found}}
}

func (c *changeCondition) matches(change requests.Change) bool {
	return word(change.Part) == c.Part && (c.Change == "" || word(change.Change) == c.Change) && (c.Name == "" || strings.EqualFold(change.Name, string(c.Name)))
}

func describe(name string, change requests.Change) string {
	if change.Change == requests.Changed && max(len(change.Before), len(change.After)) <= longestQuote && change.Aspect == "" {
		return name + " was " + change.Before + " and is " + change.After
	}
	return quote.Shorten(name, longestQuote) + " " + string(change.Change)
}

// diffLines shows two values from where they part.
func diffLines(name string, change requests.Change) (lines []string) {
	same := 0
	for same < min(len(change.Before), len(change.After)) && change.Before[same] == change.After[same] {
		same++
	}
	line := func(sign, text string) string {
		if text == name {
			return sign + name
		}
		return sign + name + ": " + strings.Join(strings.Fields(quote.Excerpt([]byte(text), same, same, excerptMargin)), " ")
	}
	if change.Change != requests.Added {
		lines = append(lines, line("-", change.Before))
	}
	if change.Change != requests.Removed {
		lines = append(lines, line("+", change.After))
	}
	return lines
}
