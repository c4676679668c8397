package continuity

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/messages"
	"ccassay/internal/quote"
)

// NoPairs is what is unwitnessed in a recording that lacks nothing but a second request.
const NoPairs finders.Unknown = "no request continued another"

// witness looks for the signs that the scenario did what it is for, without which an unbroken rule shows nothing.
func (p *play) witness(witnesses []recording.Witness) {
	for _, w := range witnesses {
		missing := p.missing(w)
		if missing != "" && w.Occasion {
			p.NoOccasion = cmp.Or(p.NoOccasion, quote.Shorten(w.Text, shortText))
		}
		p.Unwitnessed = cmp.Or(p.Unwitnessed, finders.Unknown(missing))
	}
	for i, run := range p.runs {
		continues := slices.ContainsFunc(p.requests, func(s *sent) bool { return s.run == i && s.Parent != 0 })
		switch {
		case run.Unused > 0:
			p.OffScript = true
			p.Unwitnessed = cmp.Or(p.Unwitnessed, finders.Unknown(fmt.Sprintf("the %s run never asked for %d of the scripted replies", run.Name, run.Unused)))
		case run.Resumed && !continues:
			p.Unwitnessed = cmp.Or(p.Unwitnessed, finders.Unknown("the "+run.Name+" run sent none of the earlier replies"))
		}
	}
	if p.Pairs == 0 {
		p.Unwitnessed = cmp.Or(p.Unwitnessed, NoPairs)
	}
}

// missing says how the requests fail to bear a witness out, if they do.
func (p *play) missing(w recording.Witness) string {
	from, _ := slices.BinarySearchFunc(p.requests, w.From, func(s *sent, serial int) int { return cmp.Compare(s.Serial, serial) })
	earlier, later := p.requests[:from], p.requests[from:]
	switch {
	case w.Call != "":
		return missingResult(w, later)
	case w.New != "":
		return missingNews(w.New, earlier, later)
	case slices.ContainsFunc(later, func(s *sent) bool { return s.holds(w.Text) }):
		return ""
	}
	return "no request holds " + quote.Shorten(w.Text, shortText)
}

// holds looks in the JSON, and in the words as they are before escaping.
func (s *sent) holds(text string) bool {
	return strings.Contains(s.parsed.Body, text) || slices.ContainsFunc(s.prefix, func(b messages.Block) bool { return strings.Contains(b.Text, text) })
}

func missingResult(w recording.Witness, later []*sent) string {
	for _, s := range later {
		for _, block := range slices.Backward(s.parsed.Messages) {
			switch {
			case block.Call != w.Call || block.Type != "tool_result":
			case block.Failed:
				return "the call of " + w.Tool + " failed: " + quote.Title(block.Text)
			default:
				return ""
			}
		}
	}
	return "no request holds the result of the call of " + w.Tool
}

func missingNews(expression string, earlier, later []*sent) string {
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return err.Error()
	}
	for _, s := range later {
		for _, match := range slices.Compact(pattern.FindAllString(s.parsed.Body, -1)) {
			if !slices.ContainsFunc(earlier, func(e *sent) bool { return strings.Contains(e.parsed.Body, match) }) {
				return ""
			}
		}
	}
	return "no request holds a new match of " + quote.Shorten(expression, shortText)
}
