package usage

import (
	"math"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// request is what an api-request row records.
type request struct {
	// start is in Unix milliseconds.
	start    int64
	settings *settings
	// shared counts the opening messages that it has in common with the request before it, or is unknownCount.
	shared int32
	// marked counts its messages up to the last cache mark.
	marked int32
	// before is the request before it in the file.
	before table.Ref
}

const unknownCount = -1

// settings is all of a request but its messages. Equal settings are stored once.
type settings struct {
	shape                                   rows.ID
	betas                                   string
	thinking, toolChoice, contextManagement rows.ID
	effort                                  table.Name
	unmarked                                bool
}

// requestLog holds the recorded requests of every file.
type requestLog struct {
	all      table.List[request]
	settings map[settings]*settings
	shapes   map[rows.ID]*rows.Shape

	// These are of the file that is being read. messages are those of its latest request, if known.
	byID     map[rows.ID]table.Ref
	latest   table.Ref
	latestID rows.ID
	messages []rows.ID
}

func (l *requestLog) nextFile() { l.byID, l.latest, l.latestID, l.messages = nil, 0, 0, nil }

// find returns the place of a request, and makes one if its row is still to come.
func (l *requestLog) find(id rows.ID) table.Ref {
	if id == 0 {
		return 0
	}
	if l.byID == nil {
		l.byID = map[rows.ID]table.Ref{}
	}
	if l.byID[id] == 0 {
		l.byID[id] = l.all.Add(request{})
	}
	return l.byID[id]
}

func (l *requestLog) add(r *rows.Row, words *table.Names) {
	if l.settings == nil {
		l.settings, l.shapes = map[settings]*settings{}, map[rows.ID]*rows.Shape{}
	}
	q := r.Request
	if r.Kind == rows.APIRequestShape && l.shapes[q.ShapeHash] == nil {
		l.shapes[q.ShapeHash] = q.Shape
	}
	if r.Kind != rows.APIRequest || q.ID == 0 {
		return
	}
	key := settings{q.ShapeHash, string(q.Betas), q.Thinking, q.ToolChoice, q.ContextManagement, words.Number(q.Effort), q.Unmarked}
	if l.settings[key] == nil {
		l.settings[key] = new(key)
	}
	at := l.find(q.ID)
	if l.all.At(at).settings != nil {
		return // a copy
	}
	*l.all.At(at) = request{start: r.Time, settings: l.settings[key], shared: l.follow(q), marked: int32(q.MarkedMessages), before: l.latest}
	l.latest, l.latestID = at, q.ID
}

// follow moves on to the messages of the next request, and counts those that it shares with the one before.
func (l *requestLog) follow(q *rows.Request) int32 {
	if q.Keep > 0 && (q.Base != l.latestID || q.Keep > len(l.messages)) {
		l.messages = nil
		return unknownCount
	}
	known, shared := len(l.messages) > 0, q.Keep
	// A new process lists every message again, so Keep alone may be too low.
	for _, message := range q.Tail {
		if shared == len(l.messages) || l.messages[shared] != message {
			break
		}
		shared++
	}
	l.messages = append(l.messages[:q.Keep], q.Tail...)
	if !known {
		return unknownCount
	}
	return int32(shared)
}

// recorded returns a request, or nil if the transcript has no row for it.
func (l *requestLog) recorded(at table.Ref) *request {
	if at == 0 || l.all.At(at).settings == nil {
		return nil
	}
	return l.all.At(at)
}

// sharedMessages counts the opening messages that stayed the same from one request to a later one, or is unknownCount.
func (l *requestLog) sharedMessages(earlier, later table.Ref) int32 {
	// Only retries and rewinds lie between the two. The limit keeps many rewinds to one place from taking quadratic time.
	const mostBetween = 1000
	shared := int32(math.MaxInt32)
	for range mostBetween {
		if later == earlier {
			return shared
		}
		if later == 0 {
			break
		}
		shared, later = min(shared, l.all.At(later).shared), l.all.At(later).before
	}
	return unknownCount
}
