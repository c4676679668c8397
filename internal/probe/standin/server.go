// Package standin is a stand-in for the Messages API and for MCP servers. It
// records what a release sends and answers from a scenario.
package standin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/messages"
)

const (
	maxRequestBytes = 4 << 20
	maxTotalBytes   = 32 << 20
	maxRequests     = 64
)

// Server answers one conversation, over any number of runs of a release, one at a time.
type Server struct {
	mutex sync.Mutex
	// changed is closed and replaced whenever something happens that a driver may be waiting for.
	changed chan struct{}
	parser  messages.Parser
	// serial is that of the last request, and follows that of the last whole reply in the main conversation.
	serial, follows int
	// cut is the serial of the last request there whose reply was cut. It wrote to the cache, though nothing may quote it.
	cut       int
	witnesses []recording.Witness
	values    map[string]string

	run runState
}

// runState is what a Server forgets between runs.
type runState struct {
	Received
	steps []scenario.Step
	// step indexes steps.
	step    int
	threads []*thread
	servers map[string]*mcpServer
	// count and bytes include the requests that were turned away.
	count, bytes int
	isOffScript  bool
}

// Received is what one run sent.
type Received struct {
	// Requests is the conversation and its subagents; Side is the rest, such as a request for a title.
	Requests, Side []recording.Request
	// Unused counts the scripted replies that were never asked for.
	Unused int
	// Refused says why a request was turned away, if one was.
	Refused error
}

// NewServer returns a server with no run begun.
func NewServer() *Server { return &Server{changed: make(chan struct{}), values: map[string]string{}} }

// Begin readies the server for a run, at its first step.
func (s *Server) Begin(run scenario.Run, servers map[string]scenario.MCPServer) {
	s.update(func() {
		s.run = runState{steps: run.Steps, threads: threadsOf(run.Steps), servers: mcpServersOf(run, servers)}
		if run.Start == scenario.New {
			s.follows, s.cut = 0, 0
		}
		s.enter(0)
	})
}

// Enter moves on to the step with that index.
func (s *Server) Enter(step int) {
	s.update(func() {
		if step != s.run.step {
			s.enter(step)
		}
	})
}

func (s *Server) enter(index int) {
	s.run.step = index
	step := s.run.steps[index]
	for _, text := range step.Witness {
		s.witnesses = append(s.witnesses, recording.Witness{From: s.serial + 1, Text: text})
	}
	if step.WitnessNew != "" {
		s.witnesses = append(s.witnesses, recording.Witness{From: s.serial + 1, New: step.WitnessNew})
	}
}

// End returns what the run sent.
func (s *Server) End() Received {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	received := s.run.Received
	for _, t := range s.run.threads {
		received.Unused += t.unused()
	}
	return received
}

// Witnesses returns those of the steps that were entered and of the calls that were made.
func (s *Server) Witnesses() []recording.Witness {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.witnesses)
}

// Expand fills in a text's placeholders from what the release has sent so far.
func (s *Server) Expand(text string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return scenario.Expand(text, s.values)
}

func (s *Server) update(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// await reports whether a condition, which is tested under the lock, came true before the context ended.
func (s *Server) await(ctx context.Context, holds func() bool) bool {
	for {
		s.mutex.Lock()
		done, changed := holds(), s.changed
		s.mutex.Unlock()
		if done {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if name, ok := strings.CutPrefix(r.URL.Path, MCPPath); ok {
		s.serveMCP(w, r, name)
		return
	}
	endpoint, served := endpointOf(r)
	if !served {
		refuse(w, http.StatusNotFound, "the stand-in serves only the Messages API")
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	if err != nil {
		return // the release gave the request up
	}
	if endpoint.countsTokens {
		const bytesPerToken = 4
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"input_tokens":%d}`, len(body)/bytesPerToken)
		return
	}
	var answer response
	s.update(func() {
		answer, err = s.record(recording.Request{Path: r.URL.RequestURI(), Model: endpoint.model, Header: headerOf(r), Body: body})
	})
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	if Pause(r.Context(), answer.Delay) {
		answer.send(r.Context(), w, endpoint, func() { s.update(answer.sent) })
	}
}

// Pause reports whether the time passed before the context ended.
func Pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) record(sent recording.Request) (response, error) {
	request, err := s.admit(sent.Body)
	if err != nil {
		s.run.Refused = err
		return response{}, err
	}
	s.serial++
	sent.Serial, sent.Step, sent.Model, sent.Quotes = s.serial, s.run.step+1, cmp.Or(sent.Model, request.Model), quotedReplies(request)
	if len(sent.Quotes) > 0 {
		sent.Parent = slices.Max(sent.Quotes)
	}
	answer := response{Reply: closingReply(), serial: sent.Serial, model: sent.Model, streams: request.Fields["stream"] == "true", sent: func() {}}
	// Titles offer no tools, and warm-ups have neither a prompt nor a reply.
	t := s.run.threadOf(request)
	if len(request.Tools) == 0 || t == nil && sent.Parent == 0 {
		s.run.Side = append(s.run.Side, sent)
		return answer, nil
	}
	s.script(t, request, &sent, &answer)
	s.run.Requests = append(s.run.Requests, sent)
	return answer, nil
}

func (s *Server) admit(body []byte) (messages.Request, error) {
	s.run.count++
	s.run.bytes += len(body)
	switch {
	case len(body) > maxRequestBytes:
		return messages.Request{}, fmt.Errorf("a request is over %d MiB", maxRequestBytes>>20)
	case s.run.bytes > maxTotalBytes || s.run.count > maxRequests:
		return messages.Request{}, fmt.Errorf("one run sent over %d requests or %d MiB", maxRequests, maxTotalBytes>>20)
	}
	return s.parser.Parse(body)
}
