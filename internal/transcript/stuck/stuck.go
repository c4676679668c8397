// Package stuck finds what keeps a conversation from going on: content that
// the API refuses, history that a resume loses, and failed requests.
package stuck

import (
	"math"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// The kinds of Problem.
const (
	CallWithoutResult = "call-without-result"
	ResultWithoutCall = "result-without-call"
	EmptyText         = "empty-text"
	LoneSurrogate     = "lone-surrogate"
	OffChain          = "off-chain"
	APIError          = "api-error"
)

// Problem is one finding. Which of its fields are set depends on its kind.
type Problem struct {
	Line int    `json:"line"`
	Kind string `json:"kind"`

	// ServerTool marks a call or result of a tool that the API runs itself.
	ServerTool bool `json:"server_tool,omitzero"`
	// AtEnd marks a call that nothing but results follows, or an API error that no response follows.
	AtEnd bool `json:"at_end,omitzero"`

	// AnsweredSince marks refused content that a response follows, so that the release which wrote it has coped so far.
	AnsweredSince bool `json:"answered_since,omitzero"`

	// Status and Reason describe an API error, and InARow counts it and those just before it.
	Status int    `json:"status,omitzero"`
	Reason string `json:"reason,omitzero"`
	InARow int    `json:"in_a_row,omitzero"`

	// These describe rows off the chain. If Fork is set, they branch off at Line.
	// Otherwise the chain starts at Line, and nothing links it to them.
	Fork      bool `json:"fork,omitzero"`
	FirstLine int  `json:"first_line,omitzero"`
	LastLine  int  `json:"last_line,omitzero"`
	Rows      int  `json:"rows,omitzero"`
	// Share is Rows over all the rows of the tree, from 0 to 1.
	Share float64 `json:"share,omitzero"`
}

// Finder reads the rows of one file.
type Finder struct {
	tools  table.List[toolBlock]
	flaws  table.List[flaw]
	errors errorRuns
	// lastResponse is the latest response, and lastResponseLine its first row.
	lastResponse     rows.ID
	lastResponseLine int
	// thinkingOf is the response whose latest block was thinking, or 0.
	thinkingOf rows.ID
	// blankAfterThinking is the flaw of the latest block, if that was a blank text after thinking.
	blankAfterThinking table.Ref
}

// flaw is text that the API refuses.
type flaw struct {
	node table.Ref
	kind flawKind
}

type flawKind uint8

const (
	withdrawn flawKind = iota
	emptyText
	loneSurrogate
)

// Clear readies the finder for the next file, and keeps its memory.
func (f *Finder) Clear() {
	*f = Finder{tools: f.tools, flaws: f.flaws}
	f.tools.Clear()
	f.flaws.Clear()
}

// Add takes a row that is no copy of an earlier one, and its place in the tree.
func (f *Finder) Add(r *rows.Row, at table.Ref) {
	if r.Kind == rows.Assistant {
		f.errors.add(r)
	}
	if r.Kind == rows.Assistant && !r.Synthetic() && !r.APIError && r.MessageID != f.lastResponse {
		f.lastResponse, f.lastResponseLine = r.MessageID, int(r.Line)
	}
	if r.APIError {
		return // it is shown to the user, and never sent
	}
	if r.LoneSurrogate {
		f.flaws.Add(flaw{at, loneSurrogate})
	}
	for i := range r.Blocks {
		f.addBlock(&r.Blocks[i], r.MessageID, at)
	}
}

func (f *Finder) addBlock(b *rows.Block, response rows.ID, at table.Ref) {
	afterThinking, blankBefore := response != 0 && f.thinkingOf == response, f.blankAfterThinking
	f.thinkingOf, f.blankAfterThinking = 0, 0
	switch b.Kind {
	case rows.Thinking:
		f.thinkingOf = response
		if afterThinking && blankBefore != 0 {
			// The API itself puts a blank text between two thinking blocks, and recent releases send it back.
			f.flaws.At(blankBefore).kind = withdrawn
		}
	case rows.BlankText:
		blank := f.flaws.Add(flaw{at, emptyText})
		if afterThinking {
			f.thinkingOf, f.blankAfterThinking = response, blank
		}
	case rows.Call, rows.Result, rows.ServerCall, rows.ServerResult:
		f.tools.Add(toolBlock{b.CallID, at, b.Kind})
		if b.Kind == rows.Result && b.HoldsBlankText {
			f.flaws.Add(flaw{at, emptyText})
		}
	}
}

// Report passes on each problem of a closed tree, and returns how far a resume reaches.
// Of the content, it looks only at the rows that a resume loads.
func (f *Finder) Report(tree *chain.Tree, report func(Problem)) chain.Reach {
	refused := func(p Problem) {
		p.AnsweredSince = p.Line < f.lastResponseLine
		report(p)
	}
	var last flaw
	for _, found := range f.flaws.All() {
		if found.kind == withdrawn || *found == last || !tree.Loaded(found.node) {
			continue
		}
		last = *found
		kind := EmptyText
		if found.kind == loneSurrogate {
			kind = LoneSurrogate
		}
		refused(Problem{Line: int(tree.Nodes.At(found.node).Line), Kind: kind})
	}
	reportUnpaired(&f.tools, tree, refused)
	f.errors.report(report)
	reach, branches := tree.Reach()
	for _, b := range branches {
		const shareScale = 1e4
		report(Problem{
			Line: b.Line, Kind: OffChain, Fork: b.Fork, FirstLine: b.FirstLine, LastLine: b.LastLine, Rows: b.Rows,
			Share: math.Round(shareScale*float64(b.Rows)/float64(reach.Tree)) / shareScale,
		})
	}
	return reach
}
