// Package chain links a transcript's rows into a tree by their parentUuid, and
// finds the chain: the path from the newest row up to the root, which a resume loads.
package chain

import (
	"bytes"
	"cmp"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// Node is a row in the tree.
type Node struct {
	uuid rows.ID
	// Response names the API response that an assistant row is part of. An API error is part of none.
	Response rows.ID
	Parent   table.Ref
	Line     int32
	// Copies counts the earlier rows with this uuid. The latest replaces them.
	Copies uint16
	traits traits
	place  place
}

// traits is a set of facts about a row.
type traits uint8

const (
	message traits = 1 << iota // a user or assistant row
	toolResult
	compactBoundary
	sidechain
)

func traitsOf(r *rows.Row) (set traits) {
	if r.Kind != rows.Auxiliary {
		set |= message
	}
	if r.HasToolResult() {
		set |= toolResult
	}
	if r.CompactBoundary {
		set |= compactBoundary
	}
	if r.Sidechain {
		set |= sidechain
	}
	return set
}

func (n *Node) is(trait traits) bool { return n.traits&trait != 0 }

// BrokenLink is a row whose parent is not in the file.
type BrokenLink struct {
	Line  int    `json:"line"`
	Field string `json:"field"`
}

// forwardLink names a row that had not been read yet.
type forwardLink struct {
	from    table.Ref
	to      rows.ID
	line    int32
	logical bool
}

// Tree is one transcript, reduced to what a resume depends on. Add every row, then Close it.
type Tree struct {
	Nodes table.List[Node]
	Tools
	// CWD is the conversation's first working folder, with its JSON escapes.
	CWD []byte
	// LastMessage is the last user or assistant row in the file, and LastMessageTime the newest time of any.
	LastMessage     table.Ref
	LastMessageTime int64
	// PromptOffset is the place of the first prompt since the latest compaction, if HasPrompt.
	PromptOffset int64
	HasPrompt    bool

	byUUID  table.Index
	forward []forwardLink
	// main and subagent are where the two kinds of conversation end. A file holds one, or in old releases both.
	main, subagent end
	// boundary is the latest compaction, and keptHead and keptTail bound the rows that it kept.
	boundary           table.Ref
	keptHead, keptTail rows.ID
	// top is the oldest row of the chain.
	top table.Ref
}

// end is the row at which a resume starts its walk: the newest, or a row below it.
type end struct {
	node table.Ref
	time int64
}

func (e *end) follow(r *rows.Row, at, parent table.Ref) {
	if r.Time > e.time || e.time == 0 || parent == e.node {
		e.node, e.time = at, max(e.time, r.Time)
	}
}

// Clear empties the tree for the next file, and keeps its memory.
func (t *Tree) Clear() {
	*t = Tree{Nodes: t.Nodes, byUUID: t.byUUID, Tools: Tools{ToolUses: t.ToolUses}}
	t.Nodes.Clear()
	t.byUUID.Clear()
	t.ToolUses.Clear()
}

// Find returns the row with that uuid, or 0.
func (t *Tree) Find(uuid rows.ID) table.Ref {
	last := t.Nodes.Last()
	if last != 0 && t.Nodes.At(last).uuid == uuid {
		return last // nearly every row's parent is the one before it
	}
	return t.byUUID.Find(uint64(uuid), func(r table.Ref) bool { return t.Nodes.At(r).uuid == uuid })
}

// Add returns the row's place in the tree, or 0 for a row that has none.
func (t *Tree) Add(r *rows.Row) table.Ref {
	if !r.Kind.InTree() || r.UUID == 0 {
		return 0
	}
	n := Node{uuid: r.UUID, Line: r.Line, traits: traitsOf(r)}
	if r.Kind == rows.Assistant && !r.APIError {
		n.Response = cmp.Or(r.MessageID, r.UUID)
	}
	if r.Parent != 0 {
		n.Parent = t.Find(r.Parent)
	}
	at := t.Find(r.UUID)
	if at == 0 {
		at = t.Nodes.Add(n)
		t.byUUID.Add(uint64(r.UUID), at)
	} else {
		n.Copies = t.Nodes.At(at).Copies + 1
		*t.Nodes.At(at) = n
	}
	switch {
	case r.Parent != 0 && n.Parent == 0:
		t.forward = append(t.forward, forwardLink{from: at, to: r.Parent, line: r.Line})
	case r.Parent == 0 && r.LogicalParent != 0:
		t.forward = append(t.forward, forwardLink{from: at, to: r.LogicalParent, line: r.Line, logical: true})
	}
	if r.CompactBoundary && (!r.Sidechain || t.main.node == 0) {
		t.boundary, t.keptHead, t.keptTail, t.HasPrompt = at, r.KeptHead, r.KeptTail, false
	}
	if r.Sidechain {
		t.subagent.follow(r, at, n.Parent)
		return at
	}
	t.main.follow(r, at, n.Parent)
	t.noteMainRow(r, at)
	t.addBlocks(r, at, &n)
	return at
}

func (t *Tree) noteMainRow(r *rows.Row, at table.Ref) {
	if r.Kind != rows.Auxiliary {
		t.LastMessage, t.LastMessageTime = at, max(t.LastMessageTime, r.Time)
	}
	if !t.HasPrompt && r.Kind == rows.User && !r.Meta {
		t.PromptOffset, t.HasPrompt = r.Offset, true
	}
	if len(r.CWD) > 0 && t.CWD == nil {
		t.CWD = bytes.Clone(r.CWD)
	}
}

// Close resolves the links to later rows, marks what a resume loads, and returns the links that lead nowhere.
func (t *Tree) Close() (broken []BrokenLink) {
	for _, link := range t.forward {
		to := t.Find(link.to)
		switch {
		case to == 0 && link.logical:
			broken = append(broken, BrokenLink{Line: int(link.line), Field: "logicalParentUuid"})
		case to == 0:
			broken = append(broken, BrokenLink{Line: int(link.line), Field: "parentUuid"})
		case !link.logical:
			t.Nodes.At(link.from).Parent = to
		}
	}
	t.markLoaded()
	return broken
}
