package transcript

import (
	"bytes"
	"slices"

	"ccassay/finders"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// History is what the model has been told and has said in one conversation, since its last compaction.
type History struct {
	Path     string
	Messages []Message
}

// Message is one user or assistant row.
type Message struct {
	Line int
	Role string
	// Content is JSON, as it is written in the row.
	Content []byte
	// Loaded is false for a message that is off the chain.
	Loaded bool

	node table.Ref
}

// Resumed is what a release sent when it resumed a copy of a conversation. It holds none of the conversation's text.
type Resumed struct {
	// Unknown says why there is no answer, and then the rest is empty.
	Unknown finders.Unknown `json:"unknown,omitempty"`
	// Valid is false if the request breaks one of the API's rules, which Violations names.
	Valid      *bool                `json:"valid"`
	Violations finders.List[string] `json:"violations"`
	// Whole is false if the request lacks some of the Messages: those on the MissingLines.
	Whole        *bool             `json:"whole_history"`
	Messages     int               `json:"messages"`
	MissingLines finders.List[int] `json:"missing_lines"`
}

// keepsHistory holds while the first file is read.
func (in *inspector) keepsHistory() bool {
	return in.result.History != nil && in.result.Conversations == nil
}

// keepMessage passes over the rows that Claude Code made up without a request, and so does not send.
func (in *inspector) keepMessage(r *rows.Row, at table.Ref) {
	role := map[rows.Kind]string{rows.User: "user", rows.Assistant: "assistant"}[r.Kind]
	if role != "" && at != 0 && !r.APIError && !r.Synthetic() {
		in.result.History.Messages = append(in.result.History.Messages, Message{Line: int(r.Line), Role: role, Content: bytes.Clone(r.Content), node: at})
	}
}

// closeHistory needs the closed tree.
func (in *inspector) closeHistory() {
	h := in.result.History
	h.Messages = slices.DeleteFunc(h.Messages, func(m Message) bool { return in.tree.SetAside(m.node) })
	for i := range h.Messages {
		h.Messages[i].Loaded = in.tree.Loaded(h.Messages[i].node)
	}
}
