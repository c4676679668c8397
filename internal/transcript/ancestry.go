package transcript

import (
	"cmp"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// ancestries finds the response above each row of one file.
type ancestries struct {
	// byNode has an entry for each node of the tree.
	byNode table.List[ancestry]
	// latest stands in for the ancestry of a row whose parent is lost.
	latest  ancestry
	session rows.ID
	exited  bool
}

// above returns what a row inherits from its parent.
func (a *ancestries) above(r *rows.Row, tree *chain.Tree) (above ancestry) {
	from := tree.Find(cmp.Or(r.Parent, r.LogicalParent))
	if from != 0 {
		above = *a.byNode.At(from)
	} else if r.Parent != 0 || r.CompactBoundary {
		above = a.latest
	}
	if r.CompactBoundary {
		above.since |= compacted
	}
	// No row records a resume, but a process writes last-prompt as it exits.
	prompt := r.Kind == rows.User && len(r.Blocks) == 0
	if r.ResumeHook || a.exited && prompt || r.Session != a.session && r.Session != 0 && a.session != 0 {
		above.since |= resumed
	}
	a.session, a.exited = r.Session, a.exited && r.Kind == rows.Auxiliary
	return above
}

// set records what the children of a node inherit.
func (a *ancestries) set(at table.Ref, below ancestry) {
	a.latest = below
	if at > a.byNode.Last() {
		a.byNode.Add(below)
	} else if at != 0 {
		*a.byNode.At(at) = below
	}
}
