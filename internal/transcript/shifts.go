package transcript

import (
	"math"

	"ccassay/internal/transcript/usage"
)

// The measures of a Shift.
const (
	HitRate           = "hit_rate"
	FirstRequest      = "first_request_tokens"
	InputPerResponse  = "input_per_response"
	OutputPerResponse = "output_per_response"
	ErrorRate         = "api_error_rate"
	InputPrice        = "usd_per_million_input_tokens"
)

// Shift is a marked difference between a version or model and the one that was used before it.
// It shows what changed together, and does not prove that one caused the other.
type Shift struct {
	// By is "version" or "model".
	By      string  `json:"by"`
	From    string  `json:"from"`
	To      string  `json:"to"`
	Measure string  `json:"measure"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
}

// period is the use of one version or model.
type period struct {
	name string
	Totals
	// inputPrice is 0 for a version, and for a model whose price is not known.
	inputPrice float64
}

// The least differences that are worth a sentence.
const (
	leastRateChange = 0.05
	// leastMissedChange keeps the hit rate quiet where it differs only because one period has more fresh starts.
	leastMissedChange      = 0.03
	leastFirstRequestRatio = 1.2
	leastSizeRatio         = 1.5
	leastTokenChange       = 500
)

// shifts compares each period with the one before it.
func shifts(by string, periods []period) (found []Shift) {
	var before, lastOpening *period
	for i := range periods {
		after := &periods[i]
		if after.Responses+after.APIErrors == 0 {
			continue
		}
		add := func(from *period, measure string, was, is float64) {
			found = append(found, Shift{by, from.name, after.name, measure, usage.Round(was, rateDecimals), usage.Round(is, rateDecimals)})
		}
		if before != nil {
			compare(before, after, add)
		}
		if lastOpening != nil && after.FirstRequest != nil {
			was, is := float64(*lastOpening.FirstRequest), float64(*after.FirstRequest)
			if differInSize(was, is, leastFirstRequestRatio) {
				add(lastOpening, FirstRequest, was, is)
			}
		}
		before = after
		if after.FirstRequest != nil {
			lastOpening = after
		}
	}
	return found
}

func compare(before, after *period, add func(from *period, measure string, was, is float64)) {
	if math.Abs(after.errorRate()-before.errorRate()) >= leastRateChange {
		add(before, ErrorRate, before.errorRate(), after.errorRate())
	}
	if before.HitRate == nil || after.HitRate == nil {
		return
	}
	fall, missedMore := *before.HitRate-*after.HitRate, after.missedShare()-before.missedShare()
	if fall >= leastRateChange && missedMore >= leastMissedChange || -fall >= leastRateChange && -missedMore >= leastMissedChange {
		add(before, HitRate, *before.HitRate, *after.HitRate)
	}
	was, is := before.mean(before.Tokens.AllInput()), after.mean(after.Tokens.AllInput())
	if differInSize(was, is, leastSizeRatio) {
		add(before, InputPerResponse, was, is)
	}
	was, is = before.mean(before.Tokens.Output), after.mean(after.Tokens.Output)
	if differInSize(was, is, leastSizeRatio) {
		add(before, OutputPerResponse, was, is)
	}
	if before.inputPrice != after.inputPrice && before.inputPrice != 0 && after.inputPrice != 0 {
		add(before, InputPrice, before.inputPrice, after.inputPrice)
	}
}

func differInSize(a, b, leastRatio float64) bool {
	return math.Abs(a-b) >= leastTokenChange && max(a, b) >= leastRatio*min(a, b)
}

func (p *period) mean(tokens int64) float64 {
	return math.Round(float64(tokens) / float64(p.Responses))
}

func (p *period) errorRate() float64 { return float64(p.APIErrors) / float64(p.APIErrors+p.Responses) }

func (p *period) missedShare() float64 {
	return float64(p.Rewritten+p.Resent) / float64(p.Tokens.AllInput())
}
