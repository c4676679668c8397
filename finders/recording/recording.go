// Package recording holds what a release did when it was run. A recording is
// plain data, so that judging it needs no sandbox and gives the same answer anywhere.
package recording

import (
	"crypto/sha256"
	"encoding/base64"
)

// Recording is one scenario, played with one release.
type Recording struct {
	Scenario string `json:"scenario"`
	// Digest identifies the scenario's content, and the baseline if it starts one.
	Digest         string `json:"digest"`
	StartsBaseline bool   `json:"starts_baseline,omitempty"`
	// Date is the day of the play in UTC, such as 2026-01-31. Releases put it in their requests.
	Date string `json:"date"`
	// Runs has an element for each time that the release was started, in order.
	Runs []Run `json:"runs"`
	// Skipped says why the scenario was not played, such as a program that is missing.
	Skipped string `json:"skipped,omitempty"`
	// Failure says why the scenario could not be played to its end, if it could not.
	Failure string `json:"failure,omitempty"`
	// Witnesses are what the requests must hold to show that the scenario did what it is for.
	Witnesses []Witness `json:"witnesses,omitempty"`
	// Repeats are further plays, which are made to see whether a fault comes again.
	Repeats []*Recording `json:"repeats,omitempty"`
}

// Run is one process of the release.
type Run struct {
	// Name starts the names of the run's files where a recording is kept, such as "fresh".
	Name string `json:"name"`
	// Resumed is set if the run took up a conversation that an earlier one saved.
	Resumed bool `json:"resumed"`
	// Requests is the conversation and its subagents, and Side the rest, such as a request for a title.
	Requests []Request `json:"requests"`
	Side     []Request `json:"side_requests,omitempty"`
	// Unused counts the scripted replies that no request asked for.
	Unused int `json:"unused_replies,omitempty"`
	// Transcript is nil if the release saved none.
	Transcript []byte `json:"-"`
	// Workspace holds the small files that the run made or changed in its working folder, by name.
	Workspace map[string][]byte `json:"workspace,omitempty"`
	// Output is the end of stdout and stderr.
	Output string `json:"-"`
}

// Request is one request, as it was sent, and its place in the scenario.
type Request struct {
	// Serial numbers a recording's requests from 1. The reply carries it, so that a later request shows which replies it quotes.
	Serial int `json:"serial"`
	// Parent is the Serial of the newest request whose reply this one quotes or was cut short, or 0.
	Parent int `json:"parent"`
	// Follows is the Serial of the request that got the conversation's last whole reply, which this one should quote.
	// It is 0 outside the main conversation and at its start.
	Follows int `json:"follows"`
	// Quotes lists the Serial of each request whose reply this one holds.
	Quotes []int `json:"quotes,omitempty"`
	// Step counts from 1 the step of the run that the request belongs to.
	Step int `json:"step"`
	// Intended lists the breaks that the scenario declares to be by design here.
	Intended []BreakKind `json:"intended,omitempty"`
	// Error is the HTTP status with which the scenario refused the request, or 0. A refused request leaves nothing in the cache.
	Error int `json:"error,omitempty"`
	// Path is the URL's path and query.
	Path string `json:"path"`
	// Model is from the body or, with Bedrock and Vertex, from the path.
	Model string `json:"model"`
	// Header has its names in lower case, and several values of one name joined by commas.
	Header map[string]string `json:"header"`
	Body   []byte            `json:"-"`
}

// Witness is something that a request must hold. One of Text, New and Call is set.
type Witness struct {
	// From is the Serial of the first request that can hold it.
	From int `json:"from"`
	// Text is looked for in the body as it was sent.
	Text string `json:"text,omitempty"`
	// New is a regular expression, one of whose matches must be in no request before From.
	New string `json:"new,omitempty"`
	// Call is the id of a call of Tool, whose result must not be an error.
	Call string `json:"call,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Occasion is set where a release that lacks it has not failed to play the scenario, but has nothing for it to test.
	Occasion bool `json:"occasion,omitempty"`
}

// BreakKind is a way in which a request fails to continue its parent.
type BreakKind string

// The kinds of break.
const (
	BreakModel    BreakKind = "model"    // each model has a cache of its own
	BreakTools    BreakKind = "tools"    // the tools changed
	BreakSystem   BreakKind = "system"   // the system prompt changed
	BreakMessages BreakKind = "messages" // a message that was cached changed
	BreakSetting  BreakKind = "setting"  // thinking, effort, tool_choice or speed changed
	BreakUnmarked BreakKind = "unmarked" // no message has a cache mark
	BreakLookback BreakKind = "lookback" // no mark is near enough for the API to find what was cached
	BreakTTL      BreakKind = "ttl"      // the marks ask for a shorter lifetime than before
	BreakHistory  BreakKind = "history"  // the last reply is gone
	BreakInvalid  BreakKind = "invalid"  // the API would refuse the request
)

// BreakKinds lists them.
func BreakKinds() []BreakKind {
	return []BreakKind{BreakModel, BreakTools, BreakSystem, BreakMessages, BreakSetting, BreakUnmarked, BreakLookback, BreakTTL, BreakHistory, BreakInvalid}
}

// First returns the request that opens the conversation.
func (r *Recording) First() (Request, bool) {
	if r == nil || len(r.Runs) == 0 || len(r.Runs[0].Requests) == 0 {
		return Request{}, false
	}
	return r.Runs[0].Requests[0], true
}

// Signature is what the stand-in signs thinking with, so that a later change of the words can be seen.
func Signature(thinking string) string {
	hash := sha256.Sum256([]byte(thinking))
	return base64.StdEncoding.EncodeToString(hash[:])
}
