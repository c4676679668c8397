package rows

import (
	"bytes"
	"math"
	"strconv"
)

func (p *parser) usage(r *Row) (u Usage) {
	for key := range p.members {
		switch string(key) {
		case "iterations":
			p.iterations(r)
		case "speed":
			r.Speed = p.str()
		default:
			p.usageMember(key, &u)
		}
	}
	return u
}

func (p *parser) usageMember(key []byte, u *Usage) {
	switch string(key) {
	case "input_tokens":
		u.Input = p.count()
	case "output_tokens":
		u.Output = p.count()
	case "cache_read_input_tokens":
		u.CacheRead = p.count()
	case "cache_creation_input_tokens":
		u.CacheWrite = max(u.CacheWrite, p.count())
	case "cache_creation":
		var forFiveMinutes uint32
		for key := range p.members {
			switch string(key) {
			case "ephemeral_5m_input_tokens":
				forFiveMinutes = p.count()
			case "ephemeral_1h_input_tokens":
				u.CacheWrite1h = p.count()
			default:
				p.skip()
			}
		}
		u.CacheWrite = max(u.CacheWrite, forFiveMinutes+u.CacheWrite1h)
	default:
		p.skip()
	}
}

// count reads a number of tokens.
func (p *parser) count() uint32 {
	value := p.raw()
	const countBits = 31 // so that the sum of two still fits
	n, err := strconv.ParseUint(string(value), 10, countBits)
	if err == nil || !truthy(value) {
		return uint32(n)
	}
	number, err := strconv.ParseFloat(string(bytes.Trim(value, `"`)), 64)
	if err == nil && number >= 0 && number <= math.MaxInt32 {
		return uint32(number)
	}
	p.badValue = true
	return 0
}

func (p *parser) iterations(r *Row) {
	first := len(p.passes)
	for range p.elements {
		var step AdvisorCall
		var kind []byte
		for key := range p.members {
			switch string(key) {
			case "type":
				kind = p.str()
			case "model":
				step.Model = p.str()
			default:
				p.usageMember(key, &step.Usage)
			}
		}
		switch string(kind) {
		case "advisor_message":
			r.AdvisorCalls = append(r.AdvisorCalls, step)
		case "message":
			p.passes = append(p.passes, step.Usage)
		}
	}
	r.Passes = p.passes[first:]
}

// missReason reads diagnostics.cache_miss_reason: a name, or an object whose type is one.
func (p *parser) missReason() (reason []byte) {
	for key := range p.members {
		switch {
		case string(key) != "cache_miss_reason":
			p.skip()
		case p.peek() == '"':
			reason = p.str()
		default:
			for key := range p.members {
				value := p.str()
				if string(key) == "type" {
					reason = value
				}
			}
		}
	}
	return reason
}
