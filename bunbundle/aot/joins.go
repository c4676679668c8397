package aot

import "slices"

// join is the value of a register where two ways meet. The compiler gives
// most operations a fast way and a slow one, and those yield the same.
func (w *walker) join(a, b word) word {
	switch {
	case a == b || b.tag() == tagSlow:
		return a
	case a.tag() == tagSlow:
		return b
	case a == unknown && !w.isTelling(b), b == unknown && !w.isTelling(a), a.tag() >= tagFrame, b.tag() >= tagFrame:
		return unknown
	case w.covers(a, b):
		return a
	case w.covers(b, a):
		return b
	}
	joined := w.once(nodeJoin, a, b)
	n := &w.nodes[joined.number()]
	n.telling, n.reach = w.isTelling(a) || w.isTelling(b), max(w.reachOf(a), w.reachOf(b))
	return joined
}

func (s *scratch) isTelling(value word) bool {
	return value.tag() == tagText || value.tag() == tagNode && s.nodes[value.number()].telling
}

// covers reports whether a already stands for b.
func (w *walker) covers(a, b word) bool {
	switch a.tag() {
	case tagVariable:
		// A variable is given its value on first use, and the code goes on with that value.
		return b.tag() == tagNode && w.nodes[b.number()].variable == a
	case tagNode:
	default:
		return false
	}
	n := &w.nodes[a.number()]
	switch n.kind {
	case nodeRead, nodeSlot, nodeIndex, nodeBoxInteger, nodeBoxDouble:
		// A field or a numeric variable that is not set is read as undefined, and so is a?.b.
		return b == undefined
	case nodeObject:
		// A literal that starts with a spread is made by the runtime where the source is no plain object.
		return w.operands[n.first] == tagRaw.with(0) && w.nodeOf(b, nodeOperation) != nil
	case nodeJoin:
		return w.operands[n.first] == b || w.operands[n.first+1] == b
	}
	return false
}

// loopValue stands in for a value at the top of a loop. Addresses are taken not to change.
func (w *walker) loopValue(value word) word {
	if value == unknown || value.tag() >= tagFrame || w.nodeOf(value, nodeElement) != nil {
		return value
	}
	standIn := w.add(nodeLoop, value, unknown)
	n := &w.nodes[standIn.number()]
	n.telling, n.reach = w.isTelling(value), w.reachOf(value)
	return standIn
}

func (w *walker) comeRound(standIn, value word) {
	n := w.nodeOf(standIn, nodeLoop)
	if n == nil || value.tag() == tagSlow {
		return
	}
	round := n.first + 1
	if n.changed && w.operands[round] != value {
		value = w.add(nodeJoin, w.operands[round], value)
	}
	w.nodes[standIn.number()].changed, w.operands[round] = true, value
}

// deepestLoop bounds how far a value is followed through stand-ins and joins.
const deepestLoop = 32

// onEntry returns the value that a stand-in had before its loops.
func (s *scratch) onEntry(value word) word {
	for range deepestLoop {
		n := s.nodeOf(value, nodeLoop)
		if n == nil {
			break
		}
		value = s.operands[n.first]
	}
	return value
}

// onlyCarries reports whether a value is a stand-in again, by way of joins and inner loops that leave it as it is.
func (s *scratch) onlyCarries(value, standIn word) bool {
	var seen [deepestLoop]word
	pending := append(seen[:0], value)
	add := func(next word) bool {
		if !slices.Contains(pending, next) {
			pending = append(pending, next)
		}
		return len(pending) < deepestLoop
	}
	for done := 0; len(pending) > done; {
		next := pending[done]
		done++
		// A handler takes a value from the frame as it was before any loop.
		if next == standIn || next == s.onEntry(standIn) {
			continue
		}
		n := s.nodeOf(next, nodeJoin)
		if n == nil {
			n = s.nodeOf(next, nodeLoop)
		}
		if n == nil || !add(s.operands[n.first]) || (n.kind == nodeJoin || n.changed) && !add(s.operands[n.first+1]) {
			return false
		}
	}
	return true
}
