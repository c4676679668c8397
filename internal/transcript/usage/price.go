package usage

import (
	"math"
	"strings"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// These prices are in multiples of that of an input token, and hold for every model.
const (
	fiveMinuteWritePrice = 1.25
	oneHourWritePrice    = 2
	// UsualHitPrice is also the highest of any known model, so it stands in for an unknown one.
	UsualHitPrice = 0.1
)

// outputPrice is in multiples of the price of an input token too, and holds for every known model.
const outputPrice = 5

// price is a model's list price. The zero price is that of an unknown model.
type price struct {
	// input and fastInput are in US dollars for a million tokens. fastInput is 0 if it is not known.
	input, fastInput float64
	// hit is the price of a cache read, in multiples of input.
	hit float64
	// longInput replaces input for a request of more than longPrompt tokens, unless it is 0.
	longInput float64
}

const longPrompt = 100_000

// priceOf knows the models in the catalogue of Claude Code 2.1.337, and Opus 5.6 and
// Sonnet 5.6 from the costs that 2.1.358 reports. A newer model is unknown until it is added here.
func priceOf(model string) price {
	switch catalogueName(model) {
	case "3-5-haiku":
		return price{input: 0.8, hit: 0.1}
	case "haiku-4-5":
		return price{input: 1, hit: 0.1}
	case "haiku-5-5":
		return price{input: 0.1, longInput: 0.5, hit: 0.1}
	case "3-5-sonnet", "3-7-sonnet", "sonnet-4", "sonnet-4-0", "sonnet-4-5", "sonnet-4-6":
		return price{input: 3, hit: 0.1}
	case "sonnet-5":
		return price{input: 2, hit: 0.1}
	case "sonnet-5-5", "sonnet-5-6":
		return price{input: 2, hit: 0.05}
	case "opus-4", "opus-4-0", "opus-4-1":
		return price{input: 15, hit: 0.1}
	case "opus-4-5":
		return price{input: 5, hit: 0.1}
	case "opus-4-6", "opus-4-7":
		return price{input: 5, fastInput: 30, hit: 0.1}
	case "opus-4-8", "opus-5":
		return price{input: 5, fastInput: 10, hit: 0.1}
	case "opus-5-5":
		return price{input: 4, fastInput: 8, hit: 0.05}
	case "opus-5-6":
		return price{input: 4, hit: 0.05}
	case "fable-5", "mythos-5":
		return price{input: 10, hit: 0.1}
	case "fable-5-1", "mythos-5-1":
		return price{input: 10, hit: 0.025}
	case "fable-5-2", "mythos-5-2":
		return price{input: 8, fastInput: 16, hit: 0.025}
	}
	return price{}
}

// catalogueName drops what providers put around a model's name:
// us.anthropic.claude-haiku-4-5-20251001-v1:0 and claude-haiku-4-5@20251001 both give haiku-4-5.
func catalogueName(model string) string {
	_, name, _ := strings.Cut(strings.ToLower(model), "claude-")
	for _, suffix := range []string{"[", "@", "-v", "-20", "-latest"} {
		name, _, _ = strings.Cut(name, suffix)
	}
	return strings.ReplaceAll(name, ".", "-")
}

func (l *Log) price(model table.Name) price {
	for int(model) >= len(l.prices) {
		l.prices = append(l.prices, priceOf(l.Models.Text(table.Name(len(l.prices)))))
	}
	return l.prices[model]
}

// ListPrice returns a model's price in US dollars for a million input tokens, and that of a cache hit as a multiple of it.
func (l *Log) ListPrice(model table.Name) (input, hit float64, known bool) {
	p := l.price(model)
	return p.input, p.hit, p.input != 0
}

// dollarsPerToken is the list price of an input token of this response, or 0 if it is not known.
func (l *Log) dollarsPerToken(r *Response) float64 {
	const million = 1e6
	p := l.price(r.Model)
	switch {
	case r.speed == fast:
		return p.fastInput / million
	case p.longInput != 0 && r.Prompt() > longPrompt:
		return p.longInput / million
	}
	return p.input / million
}

// writePrice is the mean price of the tokens that a response wrote to the cache.
func writePrice(u *rows.Usage) float64 {
	hourShare := float64(u.CacheWrite1h) / float64(max(u.CacheWrite, 1))
	return fiveMinuteWritePrice + (oneHourWritePrice-fiveMinuteWritePrice)*hourShare
}

// Dollars returns what a response's tokens cost at list prices.
func (l *Log) Dollars(r *Response) (dollars float64, known bool) {
	inputs := float64(r.Input) + outputPrice*float64(r.Output) + writePrice(&r.Usage)*float64(r.CacheWrite) + l.price(r.Model).hit*float64(r.CacheRead)
	perToken := l.dollarsPerToken(r)
	return inputs * perToken, perToken != 0
}

// Round keeps that many decimals, so that no figure shows the noise of floating point.
func Round(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}

// The decimals that are kept of a cost in input tokens, and of one in dollars.
const (
	CostDecimals   = 2
	DollarDecimals = 6
)
