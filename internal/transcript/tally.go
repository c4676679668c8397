package transcript

import (
	"cmp"
	"slices"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/stuck"
	"ccassay/internal/transcript/usage"
)

// mostListed bounds the memory and the output of an inspection, for each kind of finding. Totals count everything.
const mostListed = 10_000

// tally sums the responses, now that each has its fullest counts.
func (in *inspector) tally() {
	log, result := &in.log, &in.result
	var (
		all                    group
		models                 groups
		causes, uncachedCauses causeTotals
		rebuilds               = costliest[usage.Rebuild]{keepAll: in.options.All}
		uncached               = costliest[usage.Uncached]{keepAll: in.options.All}
	)
	for r := range log.Judge {
		if !r.Billed && !r.APIError {
			continue
		}
		dollars, priced := log.Dollars(r.Response)
		for _, g := range [...]*group{&all, in.versions.of(r.Version), models.of(r.Model)} {
			g.add(r, dollars, priced)
		}
		if r.APIError {
			continue
		}
		c := &result.Conversations[r.Conversation]
		c.Responses++
		c.Tokens.add(&r.Usage)
		if r.Rebuild.Tokens > 0 {
			causes.of(&r.Rebuild.Explanation).addRebuild(&r.Rebuild)
			rebuilds.add(r.Conversation, r.Rebuild.Cost, &r.Rebuild)
		}
		if r.Uncached.Resent > 0 {
			uncachedCauses.of(&r.Uncached.Explanation).addUncached(&r.Uncached)
			uncached.add(r.Conversation, r.Uncached.Extra, &r.Uncached)
		}
		if in.options.Timeline {
			in.addPoint(r)
		}
	}
	all.finish()
	result.Totals, result.Causes, result.UncachedCauses = all.Totals, causes.finished(), uncachedCauses.finished()
	in.listGroups(in.versions.finished(), models.finished())
	in.listMisses(rebuilds.kept(), uncached.kept())
}

func (in *inspector) listGroups(versions, models groups) {
	var byVersion, byModel []period
	for _, g := range versions {
		seen := VersionSeen{Version: rows.VersionLabel(in.log.Versions.Text(g.name)), Rows: g.rows, Totals: g.Totals}
		in.result.Versions = append(in.result.Versions, seen)
		if g.name != 0 {
			byVersion = append(byVersion, period{name: seen.Version, Totals: g.Totals})
		}
	}
	for _, g := range models {
		seen := ModelSeen{Model: rows.ModelLabel(in.log.Models.Text(g.name)), Totals: g.Totals}
		input, hit, known := in.log.ListPrice(g.name)
		if known {
			seen.InputPrice, seen.HitPrice = &input, &hit
		}
		in.result.Models = append(in.result.Models, seen)
		if g.name != 0 && g.inMainConversation {
			byModel = append(byModel, period{seen.Model, g.Totals, input})
		}
	}
	in.result.Shifts = append(shifts("version", byVersion), shifts("model", byModel)...)
}

func (in *inspector) listMisses(rebuilds []costed[usage.Rebuild], uncached []costed[usage.Uncached]) {
	result := &in.result
	result.UnlistedRebuilds = result.Rebuilds - len(rebuilds)
	result.UnlistedProblems += result.UncachedResponses - len(uncached)
	for _, item := range rebuilds {
		c := &result.Conversations[item.conversation]
		c.Rebuilds = append(c.Rebuilds, *item.miss)
	}
	for _, item := range uncached {
		c := &result.Conversations[item.conversation]
		c.Problems = append(c.Problems, Problem{stuck.Problem{Line: item.miss.Line, Kind: KindUncached}, item.miss})
	}
	for _, c := range result.Conversations {
		slices.SortStableFunc(c.Rebuilds, func(a, b usage.Rebuild) int { return a.Line - b.Line })
		slices.SortStableFunc(c.Problems, func(a, b Problem) int { return a.Line - b.Line })
	}
}

func (in *inspector) addPoint(r *usage.Judged) {
	point := Point{Line: r.Line, Usage: r.Usage}
	if in.log.FollowsUpgrade(r.Response) {
		point.Upgrade = rows.VersionLabel(in.log.Versions.Text(r.Version))
	}
	if r.Rebuild.Tokens > 0 {
		point.Cause = r.Rebuild.Cause
	} else if r.Uncached.Resent > 0 {
		point.Cause = r.Uncached.Cause
	}
	c := &in.result.Conversations[r.Conversation]
	c.Timeline = append(c.Timeline, point)
}

// causeTotals sums misses by their cause.
type causeTotals struct {
	list  []CauseTotal
	index map[[2]string]int
}

func (c *causeTotals) of(why *usage.Explanation) *CauseTotal {
	if c.index == nil {
		c.index = map[[2]string]int{}
	}
	key := [2]string{why.Cause, why.Basis}
	at, known := c.index[key]
	if !known {
		at = len(c.list)
		c.list, c.index[key] = append(c.list, CauseTotal{Cause: why.Cause, Basis: why.Basis}), at
	}
	return &c.list[at]
}

func (c *causeTotals) finished() []CauseTotal {
	for i := range c.list {
		c.list[i].finish()
	}
	slices.SortStableFunc(c.list, func(a, b CauseTotal) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Extra, a.Extra)) })
	return c.list
}

// costliest keeps the mostListed costliest of any number of misses, in bounded memory.
type costliest[T any] struct {
	keepAll bool
	items   []costed[T]
	// floor is the cost that a miss must exceed, once enough have been seen.
	floor float64
}

type costed[T any] struct {
	conversation int32
	cost         float64
	miss         *T
}

func (c *costliest[T]) add(conversation int32, cost float64, miss *T) {
	if cost <= c.floor {
		return
	}
	c.items = append(c.items, costed[T]{conversation, cost, new(*miss)})
	if len(c.items) == 2*mostListed {
		c.items = c.kept()
	}
}

func (c *costliest[T]) kept() []costed[T] {
	if c.keepAll || len(c.items) <= mostListed {
		return c.items
	}
	slices.SortStableFunc(c.items, func(a, b costed[T]) int { return cmp.Compare(b.cost, a.cost) })
	c.floor = c.items[mostListed-1].cost
	return c.items[:mostListed]
}
