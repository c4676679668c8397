// Package standin is a stand-in for the Messages API. It records what a
// release sends and answers from a script.
package standin

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"ccassay/internal/messages"
)

const (
	maxRequestBytes = 4 << 20
	maxTotalBytes   = 32 << 20
	maxRequests     = 64
)

// Server answers one run of a release. Requests that are part of the
// conversation take the Replies in order; any other gets a short text.
type Server struct {
	// Name sets this run's message ids apart from those of the conversation's other runs.
	Name string
	// Prompt is what the user typed.
	Prompt  string
	Replies []Reply

	mutex     sync.Mutex
	recording Recording
	bytes     int
	// received also counts the requests that were turned away.
	received int
}

// Request is a request, and when a Server chose its reply.
type Request struct {
	messages.Request
	Answered time.Time
}

// Recording is what a Server received.
type Recording struct {
	// Requests is the conversation; Side is the rest, such as a request for a title.
	Requests, Side []Request
	// Refused says why a request was turned away, if one was.
	Refused error
	// Busy is the time spent on answering.
	Busy time.Duration
}

// Recording returns what has been received so far.
func (s *Server) Recording() Recording {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.recording
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/messages" {
		refuse(w, http.StatusNotFound, "not_found_error", "the stand-in serves only POST /v1/messages")
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	if err != nil {
		return // the release gave the request up
	}
	request, reply, id, err := s.record(body)
	if err != nil {
		refuse(w, http.StatusBadRequest, "invalid_request_error", err.Error())
		return
	}
	time.Sleep(reply.Delay)
	reply.send(w, request, id)
}

func (s *Server) record(body []byte) (request Request, reply Reply, id string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer func(started time.Time) { s.recording.Busy += time.Since(started) + reply.Delay }(time.Now())

	s.received++
	s.bytes += len(body)
	switch {
	case len(body) > maxRequestBytes:
		err = fmt.Errorf("a request is over %d MiB", maxRequestBytes>>20)
	case s.bytes > maxTotalBytes || s.received > maxRequests:
		err = fmt.Errorf("one run sent over %d requests or %d MiB", maxRequests, maxTotalBytes>>20)
	default:
		request.Request, err = messages.Parse(body)
	}
	if err != nil {
		s.recording.Refused = err
		return request, reply, "", err
	}
	request.Answered = time.Now()
	reply = Say("Done.")
	if !s.inConversation(request) {
		s.recording.Side = append(s.recording.Side, request)
	} else {
		if next := len(s.recording.Requests); next < len(s.Replies) {
			reply = s.Replies[next]
		}
		s.recording.Requests = append(s.recording.Requests, request)
	}
	return request, reply, fmt.Sprintf("%s_%d", s.Name, s.received), nil
}

// inConversation tells the conversation from titles, which offer no tools, and
// from warm-ups, which lack the prompt. A slash command is not sent as typed.
func (s *Server) inConversation(request Request) bool {
	if strings.HasPrefix(s.Prompt, "/") {
		return len(request.Tools) > 0
	}
	// The start is enough, and lets through a release that alters the rest.
	const enough = 24
	opening := strings.TrimSpace(s.Prompt[:min(len(s.Prompt), enough)])
	return len(request.Tools) > 0 && slices.ContainsFunc(request.Messages, func(b messages.Block) bool { return strings.Contains(b.Text, opening) })
}

func refuse(w http.ResponseWriter, status int, kind, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":%q,"message":%s}}`, kind, jsonString(message))
}
