// Package conversation reads the recording of the plainest scenario: write a file,
// read another, edit both, and resume. Several checks judge that one recording.
package conversation

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/recording"
	"ccassay/internal/billing"
	"ccassay/internal/messages"
	"ccassay/internal/quote"
)

// What the scenario types and edits. A test holds these to its file.
const (
	Scenario    = "conversation"
	FirstPrompt = "Please explain the build system of this repo"
	// ResumePrompt alone has the placeholder, after the compared prefix, so that a release that alters it is not also blamed for the prefix.
	ResumePrompt  = "Now tell me what the field in this log means: [" + billing.Placeholder + "]"
	WrittenFile   = "written.txt"
	ReadFile      = "read.txt"
	EditedLine    = "the line after the edit"
	ScriptedCalls = 4
)

// EditedFiles names the two files that the release edits.
func EditedFiles() []string { return []string{WrittenFile, ReadFile} }

// Resumed is a conversation that was played and then resumed.
type Resumed struct {
	Fresh recording.Run
	// Before is the request that wrote the cache, and After the one that should read it.
	Before, After messages.Request

	all []messages.Request
}

// Read takes a whole recording of the scenario.
func Read(played *recording.Recording) (Resumed, finders.Unknown) {
	if played == nil || len(played.Runs) != 2 || len(played.Runs[0].Requests) == 0 || len(played.Runs[1].Requests) == 0 {
		return Resumed{}, "the recording does not hold a fresh and a resumed run"
	}
	c := Resumed{Fresh: played.Runs[0]}
	var parser messages.Parser
	for _, sent := range slices.Concat(c.Fresh.Requests, played.Runs[1].Requests) {
		request, err := parser.Reparse(sent.Body)
		if err != nil {
			return Resumed{}, finders.Unknown(err.Error())
		}
		request.Model = cmp.Or(sent.Model, request.Model)
		c.all = append(c.all, request)
	}
	c.Before, c.After = c.all[len(c.Fresh.Requests)-1], c.all[len(c.Fresh.Requests)]
	if !slices.ContainsFunc(c.After.Messages, FromAssistant) {
		return Resumed{}, "the resumed run sent none of the earlier replies, so it did not resume the conversation"
	}
	return c, ""
}

// Observer makes a check's Observe of a function that judges the conversation.
func Observer(judge func(Resumed, *finders.Finding) finders.Unknown) func([]*recording.Recording, *finders.Finding) finders.Unknown {
	return func(recordings []*recording.Recording, finding *finders.Finding) finders.Unknown {
		c, unknown := Read(recordings[0])
		if unknown != "" {
			return unknown
		}
		return judge(c, finding)
	}
}

// WhyEditsFailed returns nothing if the fresh run wrote, read and edited as scripted.
func (c Resumed) WhyEditsFailed() finders.Unknown {
	results := c.Before.ToolResults()
	if at := slices.IndexFunc(results, func(b messages.Block) bool { return b.Failed }); at >= 0 {
		return finders.Unknown("a scripted tool call failed: " + Brief(results[at].Text))
	}
	if len(results) < ScriptedCalls {
		return finders.Unknown(fmt.Sprintf("the fresh run answered %d of the %d scripted tool calls", len(results), ScriptedCalls))
	}
	for _, name := range EditedFiles() {
		if !bytes.Contains(c.Fresh.Workspace[name], []byte(EditedLine)) {
			return finders.Unknown("the scripted edit did not reach " + name)
		}
	}
	return ""
}

// FromAssistant reports a block of a reply.
func FromAssistant(block messages.Block) bool { return block.Role == "assistant" }

// OpeningBlocks returns a copy of what comes before the first reply in a request.
func OpeningBlocks(request messages.Request) []messages.Block {
	if at := slices.IndexFunc(request.Messages, FromAssistant); at >= 0 {
		return slices.Clone(request.Messages[:at])
	}
	return slices.Clone(request.Messages)
}

// NewestTurn returns what follows the last reply in a request.
func NewestTurn(request messages.Request) []messages.Block {
	for i, block := range slices.Backward(request.Messages) {
		if FromAssistant(block) {
			return request.Messages[i+1:]
		}
	}
	return request.Messages
}

// Brief copies the start of a text that came from the release.
func Brief(text string) string {
	const width = 200
	return quote.Shorten(strings.TrimSpace(text), width)
}
