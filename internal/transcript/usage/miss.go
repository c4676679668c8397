package usage

import (
	"cmp"
	"time"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

const (
	// leastLoss is the smallest shortfall that counts. Less is the normal slack around a cache mark.
	leastLoss = 1024
	// alwaysCacheable is a size of prefix that every model caches. Some cache nothing smaller.
	alwaysCacheable = 4096
)

// Miss is a response that did not read from the cache what the one before it had sent.
type Miss struct {
	Line    int       `json:"line"`
	Time    time.Time `json:"time,omitzero"`
	Version string    `json:"version"`
	Model   string    `json:"model"`
	// Extra is what a cache hit would have saved, in multiples of the price of an input token.
	Extra float64 `json:"extra_cost"`
	// ExtraDollars is nil if the model's price is not known. HitPrice is then assumed.
	ExtraDollars    *float64 `json:"extra_usd"`
	HitPrice        float64  `json:"hit_price_multiple"`
	HitPriceAssumed bool     `json:"hit_price_assumed"`
	Explanation
}

// Rebuild is a miss whose tokens were written to the cache again.
type Rebuild struct {
	Miss
	Tokens int64 `json:"tokens_rewritten"`
	// Price is what each of the tokens cost, in multiples of the price of an input token, and Cost their sum.
	Price float64 `json:"price_multiple"`
	Cost  float64 `json:"cost"`
}

// Uncached is a miss whose tokens were sent as plain input, as happens with
// caching off, and on gateways that never report a write.
type Uncached struct {
	Miss
	// Input is all of the response's uncached input, and Resent the part that the request before it had sent too.
	Input  int64 `json:"uncached_tokens"`
	Resent int64 `json:"tokens_resent"`
}

// Judged is a response with its misses. A miss of no tokens means that there was none of that kind.
type Judged struct {
	*Response
	Rebuild  Rebuild
	Uncached Uncached
}

// cacheState is what a response passes on to the next about the cache.
type cacheState struct {
	hourly bool
	// brokenAt is the first of an unbroken run of responses that sent input again uncached, or 0.
	brokenAt table.Ref
}

// judge finds the misses in a log.
type judge struct {
	*Log
	states []cacheState
	// usesCache says, by conversation, whether any response read or wrote the cache.
	usesCache []bool
}

// Judge yields every response, in the order in which they were read. Each value is valid until the next.
func (l *Log) Judge(yield func(*Judged) bool) {
	j := judge{Log: l, states: make([]cacheState, l.Responses.Last()+1), usesCache: make([]bool, l.conversation+1)}
	for _, r := range l.Responses.All() {
		j.usesCache[r.Conversation] = j.usesCache[r.Conversation] || r.Cached() > 0
	}
	var judged Judged
	for at, r := range l.Responses.All() {
		judged.Response, judged.Rebuild.Tokens, judged.Uncached.Resent = r, 0, 0
		if r.Billed {
			j.judge(at, &judged)
		}
		if !yield(&judged) {
			return
		}
	}
}

func (j *judge) judge(at table.Ref, judged *Judged) {
	r := judged.Response
	before, state := j.states[r.previous], &j.states[at]
	// A response that writes nothing leaves the lifetime as it was.
	state.hourly = r.CacheWrite1h > 0 || r.cacheRequested == oneHour || r.CacheWrite == 0 && before.hourly
	rewritten, resent := j.shortfall(at)
	if rewritten > 0 {
		price := writePrice(&r.Usage)
		judged.Rebuild = Rebuild{
			Miss:   j.describe(r, rewritten, price, j.explain(r)),
			Tokens: rewritten, Price: Round(price, CostDecimals), Cost: Round(float64(rewritten)*price, CostDecimals),
		}
	}
	if r.since&compacted != 0 {
		state.brokenAt = before.brokenAt
	}
	if resent > 0 {
		state.brokenAt = cmp.Or(before.brokenAt, at)
		judged.Uncached = Uncached{Miss: j.describe(r, resent, 1, j.explainUncached(r, before.brokenAt)), Input: int64(r.Input), Resent: resent}
	}
}

// shortfall counts the tokens of the previous request that a response did not read from the cache.
//
// A request is billed in three parts, in this order: read from the cache,
// written to it, and uncached. It opens with all of the previous request, so
// whatever of that reaches into the second or third part was missed.
func (j *judge) shortfall(at table.Ref) (rewritten, resent int64) {
	r := j.Responses.At(at)
	now, _ := j.firstAndLastPass(at)
	recorded := j.recordedReason(r) != ""
	if r.previous == 0 {
		if recorded {
			rewritten = int64(now.CacheWrite)
		}
		return rewritten, 0
	}
	_, before := j.firstAndLastPass(r.previous)
	lost := before.Cached() - int64(now.CacheRead)
	if recorded || lost >= min(leastLoss, before.Cached()/2) {
		rewritten = max(min(lost, int64(now.CacheWrite)), 0)
	}
	overlap := min(before.Prompt(), now.Prompt()) - now.Cached()
	cacheable := before.Prompt() >= alwaysCacheable || before.Cached() > 0
	// After a compaction the request no longer opens with the previous one, so how much was sent before is not known.
	if overlap >= leastLoss && cacheable && r.since&compacted == 0 {
		resent = overlap
	}
	return rewritten, resent
}

func (l *Log) firstAndLastPass(at table.Ref) (first, last *rows.Usage) {
	passes, several := l.passes[at]
	if several {
		return &passes[0], &passes[1]
	}
	return &l.Responses.At(at).Usage, &l.Responses.At(at).Usage
}

// describe prices some tokens that each cost paid, where they could have been hits.
func (j *judge) describe(r *Response, tokens int64, paid float64, why Explanation) Miss {
	hit := j.price(r.Model).hit
	miss := Miss{
		Line: int(r.Line), Version: rows.VersionLabel(j.Versions.Text(r.Version)), Model: rows.ModelLabel(j.Models.Text(r.Model)),
		HitPrice: cmp.Or(hit, UsualHitPrice), HitPriceAssumed: hit == 0, Explanation: why,
	}
	miss.Extra = Round(float64(tokens)*(paid-miss.HitPrice), CostDecimals)
	perToken := j.dollarsPerToken(r)
	if perToken != 0 {
		miss.ExtraDollars = new(Round(miss.Extra*perToken, DollarDecimals))
	}
	if r.Time != 0 {
		miss.Time = time.UnixMilli(r.Time).UTC()
	}
	return miss
}
