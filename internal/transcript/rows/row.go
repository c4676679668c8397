// Package rows reads transcripts. A transcript is a file of JSON objects, one
// to a line, and each object is called a row.
package rows

// ID is the hash of an identifier in a transcript. The zero ID means that there
// is none. IDs can be compared only within one call of Scan.
type ID uint64

// Kind is the type of a row.
type Kind uint8

// The kinds of row that are read.
const (
	Other Kind = iota
	// LastPrompt is a note for the list of conversations.
	LastPrompt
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

	UUID, Parent, LogicalParent, Session ID
	// KeptHead and KeptTail are the first and last of the rows that a compaction kept.
	KeptHead, KeptTail ID

	// Timestamp is the JSON value as written, and TimestampAt its place in the row.
	Timestamp   []byte
	TimestampAt int
	// Time is in Unix milliseconds, or 0 if the row has none.
	Time                   int64
	UUIDText, Version, CWD []byte
	// Placeholders counts Placeholder in the message's content.
	Placeholders int
	Blocks       []Block
	Response
}

// HasTimestamp reports whether JavaScript takes the timestamp for true. A repair sets it to null.
func (r *Row) HasTimestamp() bool { return truthy(r.Timestamp) }

// Response is what a row says of the API response that it is part of.
type Response struct {
	MessageID, RequestID ID
	Model                []byte
	// MissReason is the API's own explanation of a cache miss.
	MissReason []byte
	HasUsage   bool
	Usage      Usage
	// AdvisorCalls are requests to a second model, which Usage leaves out.
	AdvisorCalls []AdvisorCall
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

// Total counts every token.
func (u Usage) Total() int64 {
	return int64(u.Input) + int64(u.Output) + int64(u.CacheRead) + int64(u.CacheWrite)
}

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

// Block is a tool call or a tool result in a message's content.
type Block struct {
	// CallID joins a result to its call.
	CallID ID
	// Index is the block's place in the content.
	Index    uint16
	IsResult bool

	Access FileAccess
	Path   []byte

	// Failed marks a result that is an error, and PlainText one whose content is a string.
	Failed, PlainText bool
}
