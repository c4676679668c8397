package chain

import (
	"cmp"
	"slices"

	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// place says what a resume does with a row.
type place uint8

const (
	lost place = iota
	onChain
	// besideChain is a row that a resume fetches back, such as the result of a parallel call.
	besideChain
	// compacted is a row that a summary has replaced.
	compacted
	// elsewhere is a subagent's row in the file of the main conversation.
	elsewhere
)

// OnChain reports whether a row of a closed tree is on the chain.
func (t *Tree) OnChain(at table.Ref) bool { return t.Nodes.At(at).place == onChain }

// Loaded reports whether a resume loads a row: it is on the chain, or is fetched back from beside it.
func (t *Tree) Loaded(at table.Ref) bool { return t.OnChain(at) || t.Nodes.At(at).place == besideChain }

// SetAside reports a row that no resume is meant to load: a summary has replaced it, or it is a subagent's.
func (t *Tree) SetAside(at table.Ref) bool {
	return t.Nodes.At(at).place == compacted || t.Nodes.At(at).place == elsewhere
}

func (t *Tree) markLoaded() {
	t.top = t.markChain(cmp.Or(t.main.node, t.subagent.node))
	// The rows above the compaction that the chain starts from were left behind on purpose.
	var compaction table.Ref
	switch {
	case t.top == 0:
	case t.Nodes.At(t.top).is(compactBoundary):
		compaction = t.top
	case t.Nodes.At(t.top).uuid == t.keptHead:
		compaction = t.boundary
		t.markChain(compaction)
	}
	if t.keptTail != 0 && compaction == t.boundary {
		t.markChain(t.Find(t.keptTail))
	}
	split := t.splitResponses(min(compaction, cmp.Or(t.Find(t.keptHead), compaction)))
	for at, n := range t.Nodes.All() {
		switch {
		case n.place == onChain:
		case n.is(sidechain) && t.main.node != 0:
			n.place = elsewhere
		case split[n.Response] || t.belongsWithParent(n):
			n.place = besideChain
		case at < compaction:
			n.place = compacted
		}
	}
}

// markChain walks up from a row, and returns the last row that it marked.
func (t *Tree) markChain(from table.Ref) (top table.Ref) {
	for from != 0 && !t.OnChain(from) {
		n := t.Nodes.At(from)
		n.place, top = onChain, from
		if n.uuid == t.keptHead {
			break
		}
		from = n.Parent
	}
	return top
}

// splitResponses finds the responses that have a row on the chain, and another off it after the given row.
func (t *Tree) splitResponses(after table.Ref) map[rows.ID]bool {
	split := map[rows.ID]bool{}
	for at, n := range t.Nodes.All() {
		if n.Response != 0 && n.place != onChain && at > after {
			split[n.Response] = false
		}
	}
	for _, n := range t.Nodes.All() {
		if n.place != onChain {
			continue
		}
		if _, hasRowOffChain := split[n.Response]; hasRowOffChain {
			split[n.Response] = true
		}
	}
	return split
}

// belongsWithParent reports whether a row is no turn of its own, but part of a loaded one.
func (t *Tree) belongsWithParent(n *Node) bool {
	if n.Parent == 0 || !t.Loaded(n.Parent) {
		return false
	}
	isSummary := t.Nodes.At(n.Parent).is(compactBoundary)
	return !n.is(message) || n.is(toolResult) || isSummary
}

// Reach counts the rows of the conversation by what a resume does with them.
type Reach struct {
	// Tree counts the rows that have a place in the tree. Those that are neither Loaded nor Compacted are lost.
	Tree      int `json:"tree_rows"`
	Loaded    int `json:"reachable_rows"`
	Compacted int `json:"compacted_rows"`
}

// Branch is some messages that a resume does not load, and the rows that go with them.
type Branch struct {
	// Line is where the chain leaves them: the row at which it forks, or else its own first row.
	Line int
	Fork bool
	// FirstLine and LastLine bound the lost rows.
	FirstLine, LastLine, Rows int
	hasMessage                bool
}

// Reach returns the counts of a closed tree, and its lost branches.
func (t *Tree) Reach() (reach Reach, branches []Branch) {
	// branchOf indexes branches, for each lost row and each fork. It counts from 1.
	var branchOf []int32
	for at, n := range t.Nodes.All() {
		switch n.place {
		case elsewhere:
			continue
		case onChain, besideChain:
			reach.Loaded++
		case compacted:
			reach.Compacted++
		case lost:
			if branchOf == nil {
				branchOf = make([]int32, t.Nodes.Last()+1)
			}
			// Rows that are cut off from the chain altogether share the entry of the zero Ref.
			parent := n.Parent
			if parent != 0 && branchOf[parent] == 0 && !t.Loaded(parent) {
				parent = 0
			}
			if branchOf[parent] == 0 {
				branches = append(branches, Branch{Line: int(t.Nodes.At(cmp.Or(parent, t.top)).Line), Fork: parent != 0, FirstLine: int(n.Line)})
				branchOf[parent] = int32(len(branches))
			}
			branchOf[at] = branchOf[parent]
			b := &branches[branchOf[at]-1]
			b.LastLine, b.Rows, b.hasMessage = max(b.LastLine, int(n.Line)), b.Rows+1, b.hasMessage || n.is(message)
		}
		reach.Tree++
	}
	return reach, slices.DeleteFunc(branches, func(b Branch) bool { return !b.hasMessage })
}

// EndMessage returns the last user or assistant row of the chain.
func (t *Tree) EndMessage() table.Ref {
	return t.lastOnChain(func(n *Node) bool { return n.is(message) })
}

// RunningResponse returns the response that ends the chain, with or without results of its calls, or 0 if a prompt does.
func (t *Tree) RunningResponse() rows.ID {
	at := t.lastOnChain(func(n *Node) bool { return n.is(message) && !n.is(toolResult) })
	if at == 0 {
		return 0
	}
	return t.Nodes.At(at).Response
}

func (t *Tree) lastOnChain(wanted func(*Node) bool) table.Ref {
	at := cmp.Or(t.main.node, t.subagent.node)
	// The limit on steps ends a walk through rows that are each other's parents.
	for steps := t.Nodes.Last(); steps > 0 && at != 0 && !wanted(t.Nodes.At(at)); steps-- {
		at = t.Nodes.At(at).Parent
	}
	return at
}
