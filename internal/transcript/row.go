package transcript

import (
	"encoding/json"
	"hash/maphash"
	"strconv"
	"time"
	"unicode/utf8"
)

// id stands for an identifier in a transcript. 0 means that there is none.
type id uint64

type rowKind uint8

const (
	otherRow rowKind = iota
	lastPromptRow
	// The kinds from here on are the ones that form the conversation's tree.
	userRow
	assistantRow
	auxiliaryRow
)

// row is what is needed of one line. Its slices point into the line.
type row struct {
	offset int64
	// line counts from 1 once the row has been handed on.
	line int32
	kind rowKind

	sidechain, meta, boundary, resumeHook bool

	uuid, parent, logicalParent, session id
	// keptHead and keptTail bound the messages that a compaction kept.
	keptHead, keptTail id

	// stamp is the timestamp as written, and stampAt its place in the line.
	stamp   []byte
	stampAt int
	// time is in Unix milliseconds, or 0.
	time         int64
	version, cwd []byte
	placeholders int
	blocks       []block
	reply
}

// rowParser reads lines into rows, whose blocks share one array.
type rowParser struct {
	cursor
	seed   maphash.Seed
	blocks []block
	// doubtful is set by a time or a count that is not one.
	doubtful bool
}

// parse reports whether the line is one JSON object.
func (p *rowParser) parse(line []byte, r *row) bool {
	p.cursor, p.doubtful = cursor{text: line}, false
	if p.peek() != '{' {
		return false
	}
	p.members(r, false)
	p.peek()
	return !p.bad && p.at == len(line)
}

func (p *rowParser) members(r *row, nested bool) {
	for more := p.enter('{'); more; more = p.next('}') {
		switch string(p.key()) {
		case "type":
			r.kind = kindOf(p.str())
		case "uuid":
			uuid := p.str()
			r.uuid, p.bad = hashID(p.seed, uuid), p.bad || !utf8.Valid(uuid)
		case "parentUuid":
			r.parent = p.id()
		case "logicalParentUuid":
			r.logicalParent = p.id()
		case "sessionId":
			r.session = p.id()
		case "requestId":
			r.request = p.id()
		case "isSidechain":
			r.sidechain = p.isTrue()
		case "isMeta":
			r.meta = p.isTrue()
		case "subtype":
			r.boundary = string(p.str()) == "compact_boundary"
		case "version":
			r.version = p.str()
		case "cwd":
			r.cwd = p.str()
		case "timestamp":
			r.stamp = p.raw()
			r.stampAt, r.time = p.at-len(r.stamp), p.time(r.stamp)
		case "message":
			p.message(r)
		case "compactMetadata":
			p.compactMetadata(r)
		case "data", "attachment":
			p.payload(r, nested)
		default:
			p.skip()
		}
	}
}

func kindOf(name []byte) rowKind {
	switch string(name) {
	case "user":
		return userRow
	case "assistant":
		return assistantRow
	case "attachment", "system", "progress":
		return auxiliaryRow
	case "last-prompt":
		return lastPromptRow
	}
	return otherRow
}

func (p *rowParser) id() id { return hashID(p.seed, p.str()) }

func hashID(seed maphash.Seed, name []byte) id {
	if len(name) == 0 {
		return 0
	}
	return id(maphash.Bytes(seed, name) | 1)
}

func (p *rowParser) time(stamp []byte) int64 {
	var moment time.Time
	if !truthy(stamp) {
		return 0
	}
	if moment.UnmarshalJSON(stamp) == nil {
		return moment.UnixMilli()
	}
	// JavaScript reads these spellings too.
	for _, layout := range [...]string{`"2006-01-02T15:04:05Z0700"`, `"2006-01-02 15:04:05Z07:00"`} {
		if moment, err := time.Parse(layout, string(stamp)); err == nil {
			return moment.UnixMilli()
		}
	}
	milliseconds, err := strconv.ParseInt(string(stamp), 10, 48)
	if err != nil {
		// A repair's record holds the uuid and the timestamp as JSON text, so it could not restore other bytes.
		p.doubtful, p.bad = true, p.bad || !json.Valid(stamp) || !utf8.Valid(stamp)
		return 0
	}
	return milliseconds
}

func (p *rowParser) compactMetadata(r *row) {
	for more := p.enter('{'); more; more = p.next('}') {
		if string(p.key()) != "preservedSegment" {
			p.skip()
			continue
		}
		for more := p.enter('{'); more; more = p.next('}') {
			switch string(p.key()) {
			case "headUuid":
				r.keptHead = p.id()
			case "tailUuid":
				r.keptTail = p.id()
			default:
				p.skip()
			}
		}
	}
}

// payload reads an attachment, or the data of a progress row, which may relay a subagent's row.
func (p *rowParser) payload(r *row, nested bool) {
	for more := p.enter('{'); more; more = p.next('}') {
		switch key := p.key(); {
		case string(key) == "hookName":
			r.resumeHook = string(p.str()) == "SessionStart:resume"
		case string(key) == "message" && !nested:
			var relayed row
			p.members(&relayed, true)
			r.reply = relayed.reply
		default:
			p.skip()
		}
	}
}
