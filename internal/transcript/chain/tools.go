package chain

import (
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// ToolUse is a tool call and, once it has come, its result.
type ToolUse struct {
	// The offsets are those of the two rows, and the indexes those of the blocks within them.
	CallOffset, ResultOffset int64
	// Response names the API response that made the call.
	Response rows.ID
	// Time, Node, Copies and HasTimestamp are of the result's row.
	Time int64
	Node table.Ref
	// Path indexes Tools.Paths, unless Access is NoAccess.
	Path                   int32
	CallIndex, ResultIndex uint16
	Copies                 uint16
	Access                 rows.FileAccess
	HasTimestamp, Failed   bool
}

// Tools is the tool use of the main conversation.
type Tools struct {
	// ToolUses are in the order of their results.
	ToolUses table.List[ToolUse]
	// Unanswered holds the calls that have no result, by their id.
	Unanswered map[rows.ID]ToolUse
	// Paths are the files that the calls name, as they spell them.
	Paths       []string
	pathNumbers map[string]int32
}

func (t *Tools) addBlocks(r *rows.Row, at table.Ref, n *Node) {
	if t.Unanswered == nil {
		t.Unanswered, t.pathNumbers = map[rows.ID]ToolUse{}, map[string]int32{}
	}
	for i := range r.Blocks {
		b := &r.Blocks[i]
		if r.Kind == rows.Assistant && b.Kind == rows.Call {
			call := ToolUse{CallOffset: r.Offset, CallIndex: b.Index, Response: n.Response, Access: b.Access}
			if b.Access != rows.NoAccess {
				call.Path = t.numberPath(b.Path)
			}
			t.Unanswered[b.CallID] = call
			continue
		}
		if r.Kind != rows.User || b.Kind != rows.Result {
			continue
		}
		use, called := t.Unanswered[b.CallID]
		if !called {
			continue
		}
		delete(t.Unanswered, b.CallID)
		use.ResultOffset, use.ResultIndex, use.Node, use.Copies = r.Offset, b.Index, at, n.Copies
		use.Time, use.HasTimestamp, use.Failed = r.Time, r.HasTimestamp(), b.Failed
		if use.Access == rows.WholeRead && !b.PlainText {
			use.Access = rows.NoAccess // an image or a notebook, which is never compared
		}
		t.ToolUses.Add(use)
	}
}

func (t *Tools) numberPath(escaped []byte) int32 {
	number, known := t.pathNumbers[string(escaped)]
	if !known {
		number = int32(len(t.Paths))
		t.Paths = append(t.Paths, rows.Unescape(escaped))
		t.pathNumbers[string(escaped)] = number
	}
	return number
}
