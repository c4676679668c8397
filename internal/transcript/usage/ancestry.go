package usage

import (
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

// events is a set of things that happened between two responses.
type events uint8

const (
	compacted events = 1 << iota
	resumed
)

// ancestry is what lies above a row in the tree.
type ancestry struct {
	// response is the nearest response, or 0.
	response table.Ref
	// time is that of the newest row since, and so about when the next request started. It is 0 if unknown.
	time int64
}

// fileState is what the Log keeps only while it reads one file.
type fileState struct {
	// ancestries has what the children of each node of the tree inherit.
	ancestries table.List[ancestry]
	// latest stands in for the ancestry of a row whose parent is lost.
	latest ancestry
	// events are those since the last response.
	events events
	exits  exitWatch
}

func (f *fileState) watch(r *rows.Row) {
	if r.CompactBoundary {
		f.events |= compacted
	}
	startsAnew := f.exits.observe(r)
	if startsAnew {
		f.events |= resumed
	}
}

// inherited returns the ancestry of a row, with its own time unless it is part of a response.
func (f *fileState) inherited(r *rows.Row, tree *chain.Tree, at table.Ref) (own ancestry) {
	var parent table.Ref
	if at != 0 {
		parent = tree.Nodes.At(at).Parent
	}
	if r.Parent == 0 && r.LogicalParent != 0 {
		parent = tree.Find(r.LogicalParent)
	}
	switch {
	case parent != 0 && parent <= f.ancestries.Last():
		own = *f.ancestries.At(parent)
	case at == 0 || r.Parent != 0 || r.CompactBoundary:
		own = f.latest
	}
	switch {
	case r.Kind == rows.Assistant || at == 0:
	case r.Time == 0:
		own.time = 0
	default:
		own.time = max(own.time, r.Time)
	}
	return own
}

func (f *fileState) record(at table.Ref, own ancestry) {
	f.latest = own
	if at > f.ancestries.Last() {
		f.ancestries.Add(own)
	} else if at != 0 {
		*f.ancestries.At(at) = own
	}
}
