// Package usage follows the API responses in transcripts: their tokens, where
// the prompt cache missed, why, and what that cost.
package usage

import (
	"cmp"
	"math"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// Response is one API response, however many rows and files repeat it.
type Response struct {
	message rows.ID
	// Time is that of its first row, in Unix milliseconds, or 0.
	Time int64
	rows.Usage
	// requestID is half of the hash, which is enough to tell two requests for one message apart.
	requestID uint32
	// previous is the response above it in the conversation, and request the record of its request. Either can be 0.
	previous, request table.Ref
	// wait is the milliseconds from the start of the request to Time.
	wait int32
	// Conversation and Line are where it was first seen.
	Conversation, Line int32
	Model, Version     table.Name
	missReason, effort table.Name
	speed              speed
	cacheRequested     lifetime
	since              events
	// Billed is false for a message that Claude Code made up itself, such as an APIError.
	Billed, APIError bool
	// Sidechain is true of a subagent's response, and of an advisor's.
	Sidechain bool
	// relayed is true while the response is known only from its parent's progress rows.
	relayed bool
}

// OpensConversation reports whether the request held nothing but a first prompt and what Claude Code adds to it.
func (r *Response) OpensConversation() bool {
	return r.previous == 0 && !r.Sidechain && r.since&compacted == 0 && r.Prompt() > 0
}

type speed uint8

const (
	unknownSpeed speed = iota
	standard
	fast
)

func speedOf(name []byte) speed {
	switch string(name) {
	case "standard":
		return standard
	case "fast":
		return fast
	}
	return unknownSpeed
}

// lifetime is how long a request asked for its prefix to be cached.
type lifetime uint8

const (
	unknownLifetime lifetime = iota
	cachingOff
	fiveMinutes
	oneHour
)

func lifetimeOf(name []byte) lifetime {
	switch string(name) {
	case "off":
		return cachingOff
	case "5m":
		return fiveMinutes
	case "1h":
		return oneHour
	}
	return unknownLifetime
}

// Log holds the responses of every file that is read.
type Log struct {
	Responses        table.List[Response]
	Models, Versions table.Names

	byMessage table.Index
	// words numbers the efforts and the API's reasons for a miss.
	words    table.Names
	requests requestLog
	// passes has the first and last pass of the few responses that had several.
	passes map[table.Ref]*[2]rows.Usage
	// prices is by model, and is filled as they are asked for.
	prices []price

	conversation int32
	file         fileState
}

// NextFile ends a file. Conversations are numbered from 0, a file each.
func (l *Log) NextFile() {
	l.conversation++
	l.file = fileState{ancestries: l.file.ancestries}
	l.file.ancestries.Clear()
	l.requests.nextFile()
}

// EndOfInput drops what only the reading of files needs.
func (l *Log) EndOfInput() { l.file, l.byMessage = fileState{}, table.Index{} }

// Add takes a row, and its place in the file's tree if it has one.
func (l *Log) Add(r *rows.Row, tree *chain.Tree, at table.Ref) {
	l.file.watch(r)
	if r.Request != nil && !r.Kind.InTree() {
		l.requests.add(r, &l.words)
	}
	if at == 0 && !r.HasUsage {
		return
	}
	own := l.file.inherited(r, tree, at)
	if r.HasUsage || r.APIError {
		response := l.enter(r, own)
		if r.Kind != rows.Auxiliary && l.Responses.At(response).Billed {
			own = ancestry{response: response}
			if at == 0 || tree.Nodes.At(at).Copies == 0 {
				l.file.events = 0
			}
		}
	}
	l.file.record(at, own)
}

// enter records the response that a row is part of.
func (l *Log) enter(r *rows.Row, above ancestry) table.Ref {
	relayed := r.Kind == rows.Auxiliary
	entry := Response{
		message: r.MessageID, requestID: uint32(r.RequestID), Time: r.Time, Usage: r.Usage,
		Conversation: l.conversation, Line: r.Line,
		Model: l.Models.Number(r.Model), Version: l.Versions.Number(r.Version),
		missReason: l.words.Number(r.MissReason), effort: l.words.Number(r.Effort),
		speed: speedOf(r.Speed), cacheRequested: lifetimeOf(r.CacheRequested),
		Billed: r.HasUsage && !r.Synthetic() && !r.APIError, APIError: r.APIError, Sidechain: r.Sidechain || relayed, relayed: relayed,
	}
	l.enterAdvisorCalls(r, entry)
	if !relayed {
		entry.previous, entry.since, entry.request = above.response, l.file.events, l.requests.find(r.RequestRef)
	}
	if above.time != 0 && r.Time > above.time {
		entry.wait = int32(min(r.Time-above.time, math.MaxInt32))
	}
	if r.APIError {
		entry.message, entry.Model = cmp.Or(r.MessageID, r.UUID), 0
		if above.response != 0 {
			entry.Model = l.Responses.At(above.response).Model // the row itself names none
		}
	}
	at := l.merge(&entry)
	if len(r.Passes) > 1 {
		if l.passes == nil {
			l.passes = map[table.Ref]*[2]rows.Usage{}
		}
		l.passes[at] = &[2]rows.Usage{r.Passes[0], r.Passes[len(r.Passes)-1]}
	}
	return at
}

func (l *Log) enterAdvisorCalls(r *rows.Row, caller Response) {
	const hashHalf = 32
	for i, call := range r.AdvisorCalls {
		advisor := caller
		advisor.Usage, advisor.Model, advisor.Sidechain = call.Usage, l.Models.Number(call.Model), true
		advisor.missReason, advisor.speed = 0, unknownSpeed
		if advisor.message != 0 {
			advisor.message += rows.ID(i+1) << hashHalf // an id of its own, which is the same in every copy
		}
		l.merge(&advisor)
	}
}

// merge adds a response, or folds it into the earlier row of the same one.
func (l *Log) merge(entry *Response) table.Ref {
	if entry.message == 0 {
		return l.Responses.Add(*entry)
	}
	at := l.byMessage.Find(uint64(entry.message), func(r table.Ref) bool {
		// A subagent replays its parent's message under a request id of its own.
		known := l.Responses.At(r)
		return known.message == entry.message &&
			(known.requestID == entry.requestID || known.Sidechain || entry.Sidechain || known.requestID == 0 || entry.requestID == 0)
	})
	if at == 0 {
		at = l.Responses.Add(*entry)
		l.byMessage.Add(uint64(entry.message), at)
		return at
	}
	known := l.Responses.At(at)
	replay := known.requestID != entry.requestID && known.Sidechain != entry.Sidechain
	if replay && entry.Sidechain {
		return at
	}
	if replay || known.relayed && !entry.relayed {
		*known, *entry = *entry, *known // the original takes the place of its copy
	}
	if !replay && entry.Total() > known.Total() {
		known.Usage = entry.Usage
	}
	known.Billed = known.Billed || entry.Billed
	known.missReason, known.speed = cmp.Or(known.missReason, entry.missReason), max(known.speed, entry.speed)
	return at
}
