// Package rows reads transcripts. A transcript is a file of JSON objects, one
// to a line, and each object is called a row.
package rows

import "slices"

// ID is the hash of an identifier in a transcript. The zero ID means that there
// is none. IDs can be compared only within one call of Scan.
type ID uint64

// Kind is the type of a row.
type Kind uint8

// The kinds of row that are told apart.
const (
	Other Kind = iota
	// LastPrompt is a note for the list of conversations.
	LastPrompt
	// CostState is the note of costs that a process leaves as it exits.
	CostState
	// APIRequest records a request, and APIRequestShape the system prompt and tools that requests share.
	APIRequest
	APIRequestShape
	User
	Assistant
	// Auxiliary is an attachment, a system notice or a progress report.
	Auxiliary
)

// InTree reports whether rows of this kind have a place in the conversation's tree.
func (k Kind) InTree() bool { return k >= User }

// Row is what is needed of one line. Its slices point into the line, keep their
// JSON escapes, and are valid only until the Handler returns.
type Row struct {
	// Offset is the row's place in the file, and Line counts from 1.
	Offset int64
	Line   int32
	Kind   Kind

	// Sidechain marks a subagent's row, and Meta a user row that the user did not type.
	Sidechain, Meta bool
	// CompactBoundary marks the place where the history was replaced by a summary.
	CompactBoundary bool
	// ResumeHook marks the output of a hook that runs when a conversation is resumed.
	ResumeHook bool
	// NamesLeaf marks a LastPrompt row that also says which row ends the conversation.
	NamesLeaf bool
	// LoneSurrogate is set if the message's content, or an attachment, has half of a UTF-16 pair.
	LoneSurrogate bool

	UUID, Parent, LogicalParent, Session ID
	// KeptHead and KeptTail are the first and last of the rows that a compaction kept.
	KeptHead, KeptTail ID

	// Timestamp is the JSON value as written, and TimestampAt its place in the row.
	Timestamp   []byte
	TimestampAt int
	// Time is in Unix milliseconds, or 0 if the row has none.
	Time                   int64
	UUIDText, Version, CWD []byte
	// Attachment is the type of an attachment row.
	Attachment []byte
	// Content is the message's content as written.
	Content []byte
	// Placeholders counts Placeholder in the message's content.
	Placeholders int
	Blocks       []Block
	Response
	// Request is set for the kinds APIRequest and APIRequestShape.
	Request *Request
}

// HasTimestamp reports whether JavaScript takes the timestamp for true. A repair sets it to null.
func (r *Row) HasTimestamp() bool { return truthy(r.Timestamp) }

// HasToolResult reports whether a user row answers a tool call, and so is no prompt.
func (r *Row) HasToolResult() bool {
	return slices.ContainsFunc(r.Blocks, func(b Block) bool { return b.Kind == Result })
}

// Response is what a row says of the API response that it is part of.
type Response struct {
	MessageID, RequestID ID
	// RequestRef is the Request.ID of the row that records the request.
	RequestRef           ID
	Model, Effort, Speed []byte
	// CacheRequested is "5m", "1h" or "off", where the release records it.
	CacheRequested []byte
	// APIError marks the message that stands in for a failed request. Status is its HTTP status, or 0.
	APIError bool
	Status   uint16
	// MissReason is the API's own explanation of a cache miss.
	MissReason []byte
	HasUsage   bool
	Usage      Usage
	// AdvisorCalls are requests to a second model, which Usage leaves out.
	AdvisorCalls []AdvisorCall
	// Passes are the times that the model read the conversation, which Usage adds up.
	// A response has several when the server runs a tool in the middle of it.
	Passes []Usage
}

// Synthetic reports whether Claude Code made the message up itself, without a request.
func (r *Response) Synthetic() bool {
	return string(r.Model) == "<synthetic>" || string(r.Model) == `\u003csynthetic\u003e`
}

// Usage is the token counts of one response.
type Usage struct {
	// Input counts only the input that was neither read from the cache nor written to it.
	Input, Output, CacheRead, CacheWrite uint32
	// CacheWrite1h is the part of CacheWrite that is kept for an hour.
	CacheWrite1h uint32
}

// Cached is the part of the request that was in the cache afterwards.
func (u *Usage) Cached() int64 { return int64(u.CacheRead) + int64(u.CacheWrite) }

// Prompt is the size of the whole request.
func (u *Usage) Prompt() int64 { return u.Cached() + int64(u.Input) }

// Total counts every token.
func (u *Usage) Total() int64 { return u.Prompt() + int64(u.Output) }

// AdvisorCall is the usage of one request to an advisor model.
type AdvisorCall struct {
	Model []byte
	Usage Usage
}

// FileAccess is what a tool call does to a file.
type FileAccess uint8

// The kinds of access.
const (
	NoAccess FileAccess = iota
	// WholeRead is a Read without an offset or a limit.
	WholeRead
	// WholeWrite is a Write of some text.
	WholeWrite
	// Edit is any other change.
	Edit
)

// BlockKind is the type of a block.
type BlockKind uint8

// The kinds of block that are told apart. A server tool is one that the API runs itself.
const (
	OtherBlock BlockKind = iota
	Call
	Result
	ServerCall
	ServerResult
	Thinking
	// BlankText is a text of white space or of nothing, or a content without blocks.
	BlankText
)

// Block is one part of a message's content.
type Block struct {
	// CallID joins a result to its call.
	CallID ID
	// Index is the block's place in the content.
	Index uint16
	Kind  BlockKind

	Access FileAccess
	Path   []byte

	// Failed marks a result that is an error, and PlainText one whose content is a string.
	Failed, PlainText bool
	// HoldsBlankText marks a result with a blank text among its own blocks.
	HoldsBlankText bool
}
