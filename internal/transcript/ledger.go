package transcript

// event is something that happened between two responses.
type event uint8

const (
	compacted event = 1 << iota
	resumed
)

// lineage is the latest response above a row in the tree, and what has happened since.
type lineage struct {
	response ref
	since    event
}

// response is one API response, however many rows and files repeat it.
type response struct {
	message id
	time    int64
	request uint32
	usage
	previous ref
	// conversation and line are where it was first seen.
	conversation, line         int32
	model, version, missReason uint16
	since                      event
	// billed is false for a message that Claude Code made up itself.
	billed, sidechain bool
	// relayed is true while it is known only from a parent's progress rows.
	relayed bool
}

// ledger holds the responses of every file that is read.
type ledger struct {
	responses                 list[response]
	byMessage                 index
	models, versions, reasons names
}

// enter records the response that a row belongs to.
func (l *ledger) enter(r *row, conversation int32, above lineage) ref {
	relayed := r.kind == auxiliaryRow
	entry := response{
		message: r.message, request: uint32(r.request), time: r.time, usage: r.usage,
		conversation: conversation, line: r.line,
		model: l.models.number(r.model), version: l.versions.number(r.version), missReason: l.reasons.number(r.missReason),
		billed: r.metered && !isSynthetic(r.model), sidechain: r.sidechain || relayed, relayed: relayed,
	}
	for i, step := range r.advice {
		advisor := entry
		advisor.usage, advisor.model, advisor.missReason = step.usage, l.models.number(step.model), 0
		if advisor.message != 0 {
			advisor.message += id(i+1) << 32
		}
		l.merge(&advisor)
	}
	if !relayed {
		entry.previous, entry.since = above.response, above.since
	}
	return l.merge(&entry)
}

func isSynthetic(model []byte) bool {
	return string(model) == "<synthetic>" || string(model) == `\u003csynthetic\u003e`
}

func (l *ledger) merge(entry *response) ref {
	if entry.message == 0 {
		return l.responses.add(*entry)
	}
	at := l.byMessage.find(entry.message, func(r ref) bool {
		// A sidechain replays its parent's message under a request id of its own.
		known := l.responses.at(r)
		return known.message == entry.message &&
			(known.request == entry.request || known.sidechain || entry.sidechain || known.request == 0 || entry.request == 0)
	})
	if at == 0 {
		at = l.responses.add(*entry)
		l.byMessage.add(entry.message, at)
		return at
	}
	known := l.responses.at(at)
	replay := known.request != entry.request && known.sidechain != entry.sidechain
	if replay && entry.sidechain {
		return at
	}
	if replay || known.relayed && !entry.relayed {
		*known, *entry = *entry, *known
	}
	if !replay && entry.total() > known.total() {
		known.usage = entry.usage
	}
	known.billed = known.billed || entry.billed
	known.missReason = max(known.missReason, entry.missReason)
	return at
}
