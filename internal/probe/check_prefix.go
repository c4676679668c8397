package probe

import (
	"slices"

	"ccassay/finders"
	"ccassay/internal/probe/standin"
)

func judgePrefix(c *conversation) finders.Finding {
	before, after := c.beforeResume(), c.afterResume()
	compared := finders.NumberFact("blocks_compared", len(before.Tools)+len(before.System)+len(before.Messages))
	change := standin.FirstChange(before.Prefix(), after.Prefix())
	switch {
	case change == nil && !slices.ContainsFunc(before.Messages, fromAssistant):
		return finders.Finding{Verdict: finders.Unknown, Reason: "The fresh run ended after its first request, so there is no history to compare."}
	case change == nil:
		return finders.Finding{
			Verdict: finders.Clear,
			Reason:  "The resumed request starts with the same tools, system prompt and messages as the last fresh one.",
			Facts:   finders.Facts{compared},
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
	return finders.Finding{
		Verdict:  finders.Affected,
		Reason:   "The resumed request departs from the last fresh one at " + place + ", so nothing from there on can be read from the cache.",
		Facts:    finders.Facts{compared, finders.TextFact("first_change", place), finders.ListFact("changed", changed)},
		Evidence: finders.List[finders.Evidence]{{Note: "the first differing block, fresh (-) and resumed (+)", Excerpt: change.Diff()}},
	}
}
