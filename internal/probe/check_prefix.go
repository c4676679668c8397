package probe

import (
	"slices"

	"ccassay/internal/probe/standin"
	"ccassay/internal/program"
)

func judgePrefix(c *conversation) program.Finding {
	before, after := c.beforeResume(), c.afterResume()
	compared := program.NumberFact("blocks_compared", len(before.Tools)+len(before.System)+len(before.Messages))
	change := standin.FirstChange(before.Prefix(), after.Prefix())
	switch {
	case change == nil && !slices.ContainsFunc(before.Messages, fromAssistant):
		return program.Finding{Verdict: program.Unknown, Reason: "The fresh run ended after its first request, so there is no history to compare."}
	case change == nil:
		return program.Finding{
			Verdict: program.Clear,
			Reason:  "The resumed request starts with the same tools, system prompt and messages as the last fresh one.",
			Facts:   program.Facts{compared},
		}
	}
	var changed []string
	for _, part := range []struct {
		name    string
		changed bool
	}{
		{"model", before.Model != after.Model},
		{"tools", len(before.Tools) != len(after.Tools) || standin.FirstChange(before.Tools, after.Tools) != nil},
		{"system", len(before.System) != len(after.System) || standin.FirstChange(before.System, after.System) != nil},
		{"messages", standin.FirstChange(before.Messages, after.Messages) != nil},
	} {
		if part.changed {
			changed = append(changed, part.name)
		}
	}
	place := change.Before.Place
	if change.After.Place != "" && !slices.ContainsFunc(before.Prefix(), func(b standin.Block) bool { return b.Place == change.After.Place }) {
		place = change.After.Place // a block was added, and the earlier one only moved
	}
	return program.Finding{
		Verdict:  program.Affected,
		Reason:   "The resumed request departs from the last fresh one at " + place + ", so nothing from there on can be read from the cache.",
		Facts:    program.Facts{compared, program.TextFact("first_change", place), program.ListFact("changed", changed)},
		Evidence: program.List[program.Evidence]{{Note: "the first differing block, fresh (-) and resumed (+)", Excerpt: change.Diff()}},
	}
}
