package transcript

import (
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// event is something that happened between two responses.
type event uint8

const (
	compacted event = 1 << iota
	resumed
)

// ancestry is the latest response above a row in the tree, and what has happened since.
type ancestry struct {
	response table.Ref
	since    event
}

// response is one API response, however many rows and files repeat it.
type response struct {
	message rows.ID
	time    int64
	request uint32
	rows.Usage
	previous table.Ref
	// conversation and line are where it was first seen.
	conversation, line         int32
	model, version, missReason table.Name
	since                      event
	// billed is false for a message that Claude Code made up itself.
	billed, sidechain bool
	// relayed is true while it is known only from a parent's progress rows.
	relayed bool
}

// responseLog holds the responses of every file that is read.
type responseLog struct {
	responses                 table.List[response]
	byMessage                 table.Index
	models, versions, reasons table.Names
}

// enter records the response that a row belongs to.
func (l *responseLog) enter(r *rows.Row, conversation int32, above ancestry) table.Ref {
	relayed := r.Kind == rows.Auxiliary
	entry := response{
		message: r.MessageID, request: uint32(r.RequestID), time: r.Time, Usage: r.Usage,
		conversation: conversation, line: r.Line,
		model: l.models.Number(r.Model), version: l.versions.Number(r.Version), missReason: l.reasons.Number(r.MissReason),
		billed: r.HasUsage && !r.Synthetic(), sidechain: r.Sidechain || relayed, relayed: relayed,
	}
	for i, step := range r.AdvisorCalls {
		advisor := entry
		advisor.Usage, advisor.model, advisor.missReason = step.Usage, l.models.Number(step.Model), 0
		if advisor.message != 0 {
			advisor.message += rows.ID(i+1) << 32
		}
		l.merge(&advisor)
	}
	if !relayed {
		entry.previous, entry.since = above.response, above.since
	}
	return l.merge(&entry)
}

func (l *responseLog) merge(entry *response) table.Ref {
	if entry.message == 0 {
		return l.responses.Add(*entry)
	}
	at := l.byMessage.Find(uint64(entry.message), func(r table.Ref) bool {
		// A sidechain replays its parent's message under a request id of its own.
		known := l.responses.At(r)
		return known.message == entry.message &&
			(known.request == entry.request || known.sidechain || entry.sidechain || known.request == 0 || entry.request == 0)
	})
	if at == 0 {
		at = l.responses.Add(*entry)
		l.byMessage.Add(uint64(entry.message), at)
		return at
	}
	known := l.responses.At(at)
	replay := known.request != entry.request && known.sidechain != entry.sidechain
	if replay && entry.sidechain {
		return at
	}
	if replay || known.relayed && !entry.relayed {
		*known, *entry = *entry, *known
	}
	if !replay && entry.Total() > known.Total() {
		known.Usage = entry.Usage
	}
	known.billed = known.billed || entry.billed
	known.missReason = max(known.missReason, entry.missReason)
	return at
}
