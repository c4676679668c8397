package transcript

import (
	"cmp"
	"math"
	"slices"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
	"ccassay/internal/transcript/usage"
)

// Tokens is the usage of some responses, each counted once.
type Tokens struct {
	// Input counts only the input that was neither read from the cache nor written to it.
	Input         int64 `json:"input"`
	Output        int64 `json:"output"`
	CacheCreation int64 `json:"cache_creation"`
	CacheRead     int64 `json:"cache_read"`
}

func (t *Tokens) add(u *rows.Usage) {
	t.Input += int64(u.Input)
	t.Output += int64(u.Output)
	t.CacheCreation += int64(u.CacheWrite)
	t.CacheRead += int64(u.CacheRead)
}

// AllInput is every token that was sent.
func (t Tokens) AllInput() int64 { return t.Input + t.CacheCreation + t.CacheRead }

// Misses sums some cache misses. Costs are in multiples of the price of an input token.
type Misses struct {
	Rebuilds  int   `json:"cache_rebuilds"`
	Rewritten int64 `json:"tokens_rewritten"`
	// Cost is that of the rewritten tokens.
	Cost float64 `json:"cost"`

	// UncachedResponses sent UncachedTokens as plain input, and Resent of those had been sent before.
	UncachedResponses int   `json:"uncached_responses"`
	UncachedTokens    int64 `json:"uncached_tokens"`
	Resent            int64 `json:"tokens_resent"`

	// Extra is what cache hits would have saved on both kinds.
	Extra float64 `json:"extra_cost"`
	// ExtraDollars leaves out the UnpricedMisses, and is nil if all are.
	ExtraDollars   *float64 `json:"extra_usd"`
	UnpricedMisses int      `json:"unpriced_misses"`
}

func (m *Misses) addRebuild(rebuild *usage.Rebuild) {
	m.Rebuilds++
	m.Rewritten += rebuild.Tokens
	m.Cost += rebuild.Cost
	m.addCost(&rebuild.Miss)
}

func (m *Misses) addUncached(uncached *usage.Uncached) {
	m.UncachedResponses++
	m.UncachedTokens += uncached.Input
	m.Resent += uncached.Resent
	m.addCost(&uncached.Miss)
}

func (m *Misses) addCost(miss *usage.Miss) {
	m.Extra += miss.Extra
	if miss.ExtraDollars == nil {
		m.UnpricedMisses++
	} else {
		addDollars(&m.ExtraDollars, *miss.ExtraDollars)
	}
}

func addDollars(sum **float64, dollars float64) {
	if *sum == nil {
		*sum = new(0.0)
	}
	**sum += dollars
}

func roundDollars(sum *float64) {
	if sum != nil {
		*sum = usage.Round(*sum, usage.DollarDecimals)
	}
}

func (m *Misses) finish() {
	m.Cost, m.Extra = usage.Round(m.Cost, usage.CostDecimals), usage.Round(m.Extra, usage.CostDecimals)
	if m.UnpricedMisses == 0 {
		addDollars(&m.ExtraDollars, 0) // no miss at all costs a known nothing
	}
	roundDollars(m.ExtraDollars)
}

// Totals sums some responses.
type Totals struct {
	Responses int    `json:"responses"`
	Tokens    Tokens `json:"tokens"`
	// HitRate is the cache reads over all input, from 0 to 1. It is nil without input.
	HitRate *float64 `json:"hit_rate"`
	// FirstRequest is the median size of a conversation's first request. It is nil if no conversation began here.
	FirstRequest *int64 `json:"first_request_tokens"`
	APIErrors    int    `json:"api_errors"`
	// Dollars is the list price of all but the UnpricedResponses, and is nil if all are.
	Dollars           *float64 `json:"usd"`
	UnpricedResponses int      `json:"unpriced_responses"`
	Misses
}

// group gathers the Totals of one version or model, or of everything.
type group struct {
	Totals
	name          table.Name
	rows          int
	firstRequests []int64
	// firstUse is in Unix milliseconds, or 0.
	firstUse int64
	// inMainConversation is false for a model that only subagents used.
	inMainConversation bool
}

func (g *group) usedAt(time int64) {
	if time != 0 && (g.firstUse == 0 || time < g.firstUse) {
		g.firstUse = time
	}
}

func (g *group) add(r *usage.Judged, dollars float64, priced bool) {
	g.usedAt(r.Time)
	if r.APIError {
		g.APIErrors++
		return
	}
	g.Responses++
	g.Tokens.add(&r.Usage)
	g.inMainConversation = g.inMainConversation || !r.Sidechain
	if priced {
		addDollars(&g.Dollars, dollars)
	} else {
		g.UnpricedResponses++
	}
	if r.OpensConversation() {
		g.firstRequests = append(g.firstRequests, r.Prompt())
	}
	if r.Rebuild.Tokens > 0 {
		g.addRebuild(&r.Rebuild)
	}
	if r.Uncached.Resent > 0 {
		g.addUncached(&r.Uncached)
	}
}

const rateDecimals = 4

func (g *group) finish() {
	g.Misses.finish()
	roundDollars(g.Dollars)
	if g.Tokens.AllInput() > 0 {
		g.HitRate = new(usage.Round(float64(g.Tokens.CacheRead)/float64(g.Tokens.AllInput()), rateDecimals))
	}
	if len(g.firstRequests) > 0 {
		slices.Sort(g.firstRequests)
		count := len(g.firstRequests)
		g.FirstRequest = new((g.firstRequests[(count-1)/2] + g.firstRequests[count/2]) / 2)
	}
}

// groups has a group for each table.Name.
type groups []group

func (g *groups) of(name table.Name) *group {
	for int(name) >= len(*g) {
		*g = append(*g, group{name: table.Name(len(*g))})
	}
	return &(*g)[name]
}

// finished returns the groups that have anything in them, in the order of their first use. The nameless one is last.
func (g groups) finished() groups {
	used := slices.DeleteFunc(g, func(g group) bool { return g.Responses+g.APIErrors+g.rows == 0 })
	order := func(g group) int64 {
		if g.name == 0 {
			return math.MaxInt64
		}
		return g.firstUse
	}
	slices.SortStableFunc(used, func(a, b group) int { return cmp.Compare(order(a), order(b)) })
	for i := range used {
		used[i].finish()
	}
	return used
}
