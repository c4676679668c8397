package transcript

import (
	"math"
	"time"
)

// Prices, in multiples of the price of an input token.
const (
	readPrice        = 0.1
	fiveMinutesPrice = 1.25
	oneHourPrice     = 2
)

// leastLoss is the smallest cacheable prefix. A shortfall below it is the normal slack around a cache breakpoint.
const leastLoss = 1024

// CacheRebuild is a response that wrote again what the one before it had cached.
type CacheRebuild struct {
	Line    int       `json:"line"`
	Time    time.Time `json:"time,omitzero"`
	Version string    `json:"version"`
	Model   string    `json:"model"`
	Tokens  int64     `json:"tokens_rewritten"`
	// Price is what each of the tokens cost, in multiples of the input price.
	Price float64 `json:"price_multiple"`
	// Cost is Tokens times Price, and Extra the part of it that a cache hit would have saved.
	Cost  float64 `json:"cost"`
	Extra float64 `json:"extra_cost"`
	Cause string  `json:"cause"`
	// Basis is "recorded" where the API gave the cause, else "inferred".
	Basis string `json:"basis"`
}

// rebuild reports whether a response rewrote the cache. hourly is whether the
// prefix that it could have read was cached for an hour.
func (l *responseLog) rebuild(r *response, hourly bool) (CacheRebuild, bool) {
	reason := l.reasons.Text(r.missReason)
	recorded := reason != "" && reason != "unavailable"
	lost := int64(r.CacheWrite)
	if r.previous != 0 {
		previous := l.responses.At(r.previous)
		cached := int64(previous.CacheRead) + int64(previous.CacheWrite)
		if lost = cached - int64(r.CacheRead); !recorded && lost < min(leastLoss, cached/2) {
			return CacheRebuild{}, false
		}
	} else if !recorded {
		return CacheRebuild{}, false
	}
	tokens := min(lost, int64(r.CacheWrite))
	if tokens <= 0 {
		return CacheRebuild{}, false
	}
	price := fiveMinutesPrice + (oneHourPrice-fiveMinutesPrice)*float64(r.CacheWrite1h)/float64(r.CacheWrite)
	found := CacheRebuild{
		Line: int(r.line), Tokens: tokens,
		Price: hundredths(price), Cost: hundredths(float64(tokens) * price), Extra: hundredths(float64(tokens) * (price - readPrice)),
		Cause: label(reason), Basis: "recorded",
	}
	if r.time != 0 {
		found.Time = time.UnixMilli(r.time).UTC()
	}
	if !recorded {
		found.Cause, found.Basis = inferCause(l.responses.At(r.previous), r, hourly), "inferred"
	}
	return found, true
}

func inferCause(previous, r *response, hourly bool) string {
	lifetime := 5 * time.Minute
	if hourly {
		lifetime = time.Hour
	}
	switch {
	case previous.time != 0 && r.time-previous.time > lifetime.Milliseconds():
		return "expiry"
	case previous.model != r.model && previous.model != 0 && r.model != 0:
		return "model_change"
	case previous.version != r.version && previous.version != 0 && r.version != 0:
		return "version_change"
	case r.since&compacted != 0:
		return "compaction"
	case r.since&resumed != 0:
		return "resume"
	}
	return "unexplained"
}

func hundredths(value float64) float64 { return math.Round(value*100) / 100 }
