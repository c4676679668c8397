package rows

import (
	"bytes"
	"encoding/json"
	"hash/maphash"
	"strconv"
	"time"
	"unicode/utf8"
)

// parser reads lines into rows.
type parser struct {
	cursor
	seed maphash.Seed
	// blocks and passes are shared by all the rows of a batch, to save an allocation for each.
	blocks []Block
	passes []Usage
	// badValue is set when a time or a token count cannot be read. The rest of the row still can.
	badValue bool
}

// Parse reads a single line, and reports whether it is one JSON object.
func Parse(line []byte) (Row, bool) {
	var r Row
	p := parser{seed: maphash.MakeSeed()}
	ok := p.parse(line, &r)
	return r, ok
}

func (p *parser) parse(line []byte, r *Row) bool {
	p.cursor, p.badValue = cursor{text: line}, false
	if p.peek() != '{' {
		return false
	}
	p.row(r, false)
	p.peek()
	return !p.malformed && p.at == len(line)
}

func (p *parser) row(r *Row, nested bool) {
	for key := range p.members {
		switch string(key) {
		case "type":
			r.Kind = kindOf(p.str())
		case "uuid":
			r.UUIDText = p.str()
			r.UUID = p.hash(r.UUIDText)
			p.malformed = p.malformed || !utf8.Valid(r.UUIDText)
		case "parentUuid":
			r.Parent = p.id()
		case "logicalParentUuid":
			r.LogicalParent = p.id()
		case "sessionId":
			r.Session = p.id()
		case "requestId":
			r.RequestID = p.id()
		case "isSidechain":
			r.Sidechain = p.isTrue()
		case "isMeta":
			r.Meta = p.isTrue()
		case "subtype":
			r.CompactBoundary = string(p.str()) == "compact_boundary"
		case "version":
			r.Version = p.str()
		case "cwd":
			r.CWD = p.str()
		case "timestamp":
			r.Timestamp = p.raw()
			r.TimestampAt, r.Time = p.at-len(r.Timestamp), p.time(r.Timestamp)
		case "message":
			p.message(r)
		case "compactMetadata":
			p.compactMetadata(r)
		case "data":
			p.payload(r, nested)
		case "attachment":
			start := p.at
			r.Attachment = p.payload(r, nested)
			r.LoneSurrogate = hasLoneSurrogate(p.text[start:p.at])
		case "leafUuid":
			r.NamesLeaf = truthy(p.raw())
		case "requestRef":
			r.RequestRef = p.id()
		case "effort":
			r.Effort = bytes.Trim(p.scalar(), `"`)
		case "promptCacheRequested":
			r.CacheRequested = p.str()
		case "isApiErrorMessage":
			r.APIError = p.isTrue()
		case "apiErrorStatus":
			r.Status = FailureStatus(bytes.Trim(p.scalar(), `"`))
		case "id", "base", "keep", "tail", "shape", "shapeHash", "params", "cacheControl":
			p.requestMember(key, r)
		default:
			p.skip()
		}
	}
}

// FailureStatus reads an HTTP status, and returns 0 for anything that is not the status of a failure.
func FailureStatus(digits []byte) uint16 {
	const lowest, highest = 400, 599
	status, err := strconv.Atoi(string(digits))
	if err != nil || status < lowest || status > highest {
		return 0
	}
	return uint16(status)
}

func kindOf(name []byte) Kind {
	switch string(name) {
	case "user":
		return User
	case "assistant":
		return Assistant
	case "attachment", "system", "progress":
		return Auxiliary
	case "last-prompt":
		return LastPrompt
	case "cost-state":
		return CostState
	case "api-request":
		return APIRequest
	case "api-request-shape":
		return APIRequestShape
	}
	return Other
}

func (p *parser) id() ID { return p.hash(p.str()) }

func (p *parser) hash(text []byte) ID {
	if len(text) == 0 {
		return 0
	}
	return ID(maphash.Bytes(p.seed, text) | 1)
}

func (p *parser) time(timestamp []byte) int64 {
	if !truthy(timestamp) {
		return 0
	}
	var moment time.Time
	err := moment.UnmarshalJSON(timestamp)
	// JavaScript reads these spellings too.
	for _, layout := range [...]string{`"2006-01-02T15:04:05Z0700"`, `"2006-01-02 15:04:05Z07:00"`} {
		if err != nil {
			moment, err = time.Parse(layout, string(timestamp))
		}
	}
	if err == nil {
		return moment.UnixMilli()
	}
	const timeBits = 48 // thousands of years, and far from overflowing
	milliseconds, err := strconv.ParseInt(string(timestamp), 10, timeBits)
	if err != nil {
		p.badValue = true
		// A repair stores the uuid and the timestamp as JSON text, so it could not restore other bytes.
		p.malformed = p.malformed || !json.Valid(timestamp) || !utf8.Valid(timestamp)
		return 0
	}
	return milliseconds
}

func (p *parser) compactMetadata(r *Row) {
	for key := range p.members {
		if string(key) != "preservedSegment" {
			p.skip()
			continue
		}
		for key := range p.members {
			switch string(key) {
			case "headUuid":
				r.KeptHead = p.id()
			case "tailUuid":
				r.KeptTail = p.id()
			default:
				p.skip()
			}
		}
	}
}

// payload reads an attachment, or the data of a progress row, which may hold a copy of a subagent's row.
func (p *parser) payload(r *Row, nested bool) (kind []byte) {
	for key := range p.members {
		switch {
		case string(key) == "type":
			kind = p.str()
		case string(key) == "hookName":
			r.ResumeHook = string(p.str()) == "SessionStart:resume"
		case string(key) == "message" && !nested:
			var relayed Row
			p.row(&relayed, true)
			r.Response = relayed.Response
		default:
			p.skip()
		}
	}
	return kind
}
