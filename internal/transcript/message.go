package transcript

import (
	"bytes"
	"math"
	"strconv"
)

// placeholder is the text that executables replace in the billing header as they send it.
const placeholder = "cch=00000"

// usage is the token counts of one response.
type usage struct {
	input, output, read, written uint32
	// writtenForAnHour is the part of written that is cached for an hour.
	writtenForAnHour uint32
}

func (u usage) total() int64 {
	return int64(u.input) + int64(u.output) + int64(u.read) + int64(u.written)
}

// reply is what a row says of an API response.
type reply struct {
	message, request  id
	model, missReason []byte
	metered           bool
	usage             usage
	// advice is the calls to an advisor model, which usage leaves out.
	advice []advice
}

type advice struct {
	model []byte
	usage usage
}

// tool is what a call means to the rebuild of the read state.
type tool uint8

const (
	otherTool tool = iota
	readTool       // of a whole file
	writeTool      // of some text
	editTool       // any other change, which the rebuild overlooks
)

// block is a tool call or a tool result.
type block struct {
	call id
	// index is the block's place in the message's content.
	index    uint16
	isResult bool

	tool tool
	path []byte

	failed, plainText bool
}

func (p *rowParser) message(r *row) {
	for more := p.enter('{'); more; more = p.next('}') {
		switch string(p.key()) {
		case "id":
			r.message = p.id()
		case "model":
			r.model = p.str()
		case "content":
			p.content(r)
		case "usage":
			r.metered = p.peek() == '{'
			r.usage = p.usage(r)
		case "diagnostics":
			r.missReason = p.missReason()
		default:
			p.skip()
		}
	}
}

func (p *rowParser) content(r *row) {
	start, first, index := p.at, len(p.blocks), uint16(0)
	for more := p.enter('['); more; more = p.next(']') {
		p.block(index)
		index++
	}
	r.blocks = p.blocks[first:]
	r.placeholders = countPlaceholders(p.text[start:p.at])
}

// countPlaceholders looks at every fifth byte, since one of the five zeros must fall there.
func countPlaceholders(text []byte) (n int) {
	const zeros, lead = 5, len(placeholder) - 5
	for at := len(placeholder) - 1; at < len(text); at += zeros {
		if text[at] != '0' || text[at-1] != '0' && text[at-1] != '=' {
			continue
		}
		if bytes.Contains(text[at-lead-zeros+1:min(at+zeros, len(text))], []byte(placeholder)) {
			n++
		}
	}
	return n
}

func (p *rowParser) block(index uint16) {
	var (
		b           = block{index: index}
		kind, name  []byte
		ranged, has bool
	)
	for more := p.enter('{'); more; more = p.next('}') {
		switch string(p.key()) {
		case "type":
			kind = p.str()
		case "id", "tool_use_id":
			b.call = p.id()
		case "name":
			name = p.str()
		case "is_error":
			b.failed = p.isTrue()
		case "content":
			b.plainText = p.str() != nil
		case "input":
			b.path, ranged, has = p.input()
		default:
			p.skip()
		}
	}
	b.isResult = string(kind) == "tool_result"
	if b.call == 0 || !b.isResult && string(kind) != "tool_use" {
		return
	}
	switch {
	case len(b.path) == 0:
	case string(name) == "Read" && !ranged:
		b.tool = readTool
	case string(name) == "Write" && has:
		b.tool = writeTool
	case string(name) == "Write" || string(name) == "Edit" || string(name) == "MultiEdit":
		b.tool = editTool
	}
	p.blocks = append(p.blocks, b)
}

func (p *rowParser) input() (path []byte, ranged, hasContent bool) {
	for more := p.enter('{'); more; more = p.next('}') {
		switch string(p.key()) {
		case "file_path":
			path = p.str()
		case "offset", "limit":
			ranged = true
			p.skip()
		case "content":
			hasContent = truthy(p.raw())
		default:
			p.skip()
		}
	}
	return path, ranged, hasContent
}

func (p *rowParser) usage(r *row) (u usage) {
	for more := p.enter('{'); more; more = p.next('}') {
		if key := p.key(); string(key) == "iterations" {
			p.iterations(r)
		} else {
			p.usageMember(key, &u)
		}
	}
	return u
}

func (p *rowParser) usageMember(key []byte, u *usage) {
	switch string(key) {
	case "input_tokens":
		u.input = p.count()
	case "output_tokens":
		u.output = p.count()
	case "cache_read_input_tokens":
		u.read = p.count()
	case "cache_creation_input_tokens":
		u.written = max(u.written, p.count())
	case "cache_creation":
		var forFiveMinutes uint32
		for more := p.enter('{'); more; more = p.next('}') {
			switch string(p.key()) {
			case "ephemeral_5m_input_tokens":
				forFiveMinutes = p.count()
			case "ephemeral_1h_input_tokens":
				u.writtenForAnHour = p.count()
			default:
				p.skip()
			}
		}
		u.written = max(u.written, forFiveMinutes+u.writtenForAnHour)
	default:
		p.skip()
	}
}

// count reads a number of tokens.
func (p *rowParser) count() uint32 {
	value := p.raw()
	n, err := strconv.ParseUint(string(value), 10, 31)
	if err == nil || !truthy(value) {
		return uint32(n)
	}
	number, err := strconv.ParseFloat(string(bytes.Trim(value, `"`)), 64)
	if err == nil && number >= 0 && number <= math.MaxInt32 {
		return uint32(number)
	}
	p.doubtful = true
	return 0
}

func (p *rowParser) iterations(r *row) {
	for more := p.enter('['); more; more = p.next(']') {
		var step advice
		byAdvisor := false
		for more := p.enter('{'); more; more = p.next('}') {
			switch key := p.key(); string(key) {
			case "type":
				byAdvisor = string(p.str()) == "advisor_message"
			case "model":
				step.model = p.str()
			default:
				p.usageMember(key, &step.usage)
			}
		}
		if byAdvisor {
			r.advice = append(r.advice, step)
		}
	}
}

// missReason reads diagnostics.cache_miss_reason: a name, or an object whose type is one.
func (p *rowParser) missReason() (reason []byte) {
	for more := p.enter('{'); more; more = p.next('}') {
		switch {
		case string(p.key()) != "cache_miss_reason":
			p.skip()
		case p.peek() == '"':
			reason = p.str()
		default:
			for more := p.enter('{'); more; more = p.next('}') {
				if key, value := p.key(), p.str(); string(key) == "type" {
					reason = value
				}
			}
		}
	}
	return reason
}
