package scenario

import (
	"cmp"
	"strings"
	"time"
)

// Step is one thing that the user does, and what is then waited for.
type Step struct {
	// At most one of the next seven is set.
	Prompt string            `yaml:"prompt,omitempty"`
	Write  map[string]string `yaml:"write,omitempty"`
	// Connect lets a held MCP server answer.
	Connect   string `yaml:"connect,omitempty"`
	Interrupt bool   `yaml:"interrupt,omitempty"`
	Kill      bool   `yaml:"kill,omitempty"`
	// Mode is a permission mode to change to, and Model a model.
	Mode  string `yaml:"mode,omitempty"`
	Model string `yaml:"model,omitempty"`

	// Image is a PNG file that goes with the prompt.
	Image string `yaml:"image,omitempty"`
	// Deny refuses the permissions that the release asks for during the step.
	Deny bool `yaml:"deny,omitempty"`

	// Thread answers the main conversation. Its cue is the start of the prompt, if it has none.
	Thread `yaml:",inline"`
	// Agents answer subagents.
	Agents []Thread `yaml:"agents,omitempty"`

	// Await is one of the Await constants, with an argument after a space where it takes one.
	Await string `yaml:"await,omitempty"`

	// Witness lists texts that some request from this step on must hold, to show that the step did what it is for.
	Witness []string `yaml:"witness,omitempty"`
	// WitnessNew is a regular expression that must match some text from this step on that it did not match before.
	WitnessNew string `yaml:"witness_new,omitempty"`
	// Intended lists the kinds of break that are by design in this step's requests.
	Intended []string `yaml:"intended,omitempty"`
	// IntendedWithoutToolSearch is the same, for requests that do not offer tool search.
	IntendedWithoutToolSearch []string `yaml:"intended_without_tool_search,omitempty"`
}

// What a step can wait for.
const (
	AwaitTurn    = "turn"    // the end of the turn
	AwaitNothing = "nothing" // only for the release to have taken the prompt
	AwaitReplies = "replies" // the use of all the step's replies, of which the last may stall
	AwaitFile    = "file"    // a file of the workspace
	AwaitMCP     = "mcp"     // the release's reading of a server's newest list of tools
)

// Awaited returns what the step waits for. By default a prompt or an interruption
// waits for its turn to end, and a connection for its server.
func (s Step) Awaited() (what, argument string) {
	switch {
	case s.Await != "":
		what, argument, _ = strings.Cut(s.Await, " ")
		return what, argument
	case s.Prompt != "" || s.Interrupt:
		return AwaitTurn, ""
	case s.Connect != "":
		return AwaitMCP, s.Connect
	}
	return AwaitNothing, ""
}

// Thread is a queue of replies. A request takes the next reply of the thread whose cue stands last in it.
type Thread struct {
	Cue     string  `yaml:"cue,omitempty"`
	Replies []Reply `yaml:"replies,omitempty"`
}

// MainCue is the cue of the step's own thread. It is empty for a slash command, which is not sent as typed.
func (s Step) MainCue() string {
	// The start is enough, and lets through a release that alters the rest.
	const enough = 32
	if strings.HasPrefix(s.Prompt, "/") {
		return s.Cue
	}
	start := []rune(strings.TrimSpace(s.Prompt))
	return cmp.Or(s.Cue, strings.TrimSpace(string(start[:min(len(start), enough)])))
}

// Reply is one response of the stand-in: one Block, several Blocks, or an error.
type Reply struct {
	Block  `yaml:",inline"`
	Blocks []Block `yaml:"blocks,omitempty"`
	// Load fetches deferred tools by name. The reply is passed over where the request offers no tool search.
	Load []string `yaml:"load,omitempty"`
	// Status is an HTTP error to answer with.
	Status int `yaml:"status,omitempty"`
	// Always answers every further request of the thread too.
	Always bool `yaml:"always,omitempty"`
	// Stop replaces the usual stop_reason.
	Stop string `yaml:"stop,omitempty"`
	Cut  Cut    `yaml:"cut,omitempty"`
	// CacheRead is the number of tokens that the reply reports as read from the cache.
	CacheRead int `yaml:"cache_read,omitempty"`
	// Delay holds the reply back, as a model's thinking does.
	Delay time.Duration `yaml:"delay,omitempty"`
}

// Cut is the way in which a reply ends before its last block does.
type Cut string

// The cuts.
const (
	CutClose Cut = "close" // the connection is closed
	CutError Cut = "error" // the stream carries an error
	CutStall Cut = "stall" // nothing more comes
)

// Block is one content block of a reply: text, thinking, redacted thinking or a call of a tool.
type Block struct {
	Say      *string `yaml:"say,omitempty"`
	Think    *string `yaml:"think,omitempty"`
	Redacted bool    `yaml:"redacted,omitempty"`
	Call     string  `yaml:"call,omitempty"`
	Input    JSON    `yaml:"input,omitempty"`
	// Times makes that many calls at once, in whose input {{n}} counts from 1.
	Times int `yaml:"times,omitempty"`
	// MayFail is set where the call need not succeed. The result of any other call is a witness.
	MayFail bool `yaml:"may_fail,omitempty"`
}

// Content returns the reply's blocks, however they were written.
func (r Reply) Content() []Block {
	if r.Block != (Block{}) {
		return []Block{r.Block}
	}
	return r.Blocks
}
