package aot

import "ccassay/internal/aot/stubs"

// scratch is the nodes of the function at hand. Most are of use only on the way, and never reach the graph.
// Here the payload of tagNode indexes nodes.
type scratch struct {
	nodes    []node
	operands []word
	members  []member
	// inspected lists the values whose shape was loaded.
	inspected []word
	// inFrame lists the objects and closures that were built in the frame.
	inFrame []frameObject
	// kept lists the nodes that go into the graph, and stored the keys of one of them.
	kept   []int32
	stored []word
	// stretch counts the places at which ways part or meet. Code between two of them runs as one.
	stretch uint32
	// parameters counts up to the last one that the function looks at.
	parameters uint8
	// parameterShapes is node.shape for each parameter.
	parameterShapes [1 << positionBits]int32

	// memo remembers recent nodes and facts, so that a slow path finds the value that its fast path made.
	memo       [1 << memoBits]memoEntry
	generation uint32
}

type node struct {
	kind nodeKind
	// changed is set for a nodeLoop whose value the loop changes.
	changed bool
	// inner is set for a concatenation that is a piece of another.
	inner bool
	// telling is set for a value that is worth keeping as one branch of a join, whatever the other is.
	telling bool
	// reach counts up to the last parameter that a join can be.
	reach        uint8
	offset       int32
	first, count int32
	// lastMember indexes members, plus one.
	lastMember int32
	// variable is the module variable that the node was assigned to.
	variable word
	// shape is the one that the value was last compared with, plus one.
	shape int32
	// simplest is what a join or a stand-in comes to, once that is known.
	simplest word
	// final is the node's position in the chunk.
	final word
}

// member is a link in the list of what was stored in a node, newest first.
type member struct {
	key, value word
	previous   int32
	// stretch is the value of scratch.stretch when it was stored.
	stretch uint32
}

const memoBits = 11

type memoEntry struct {
	a, b  word
	stamp uint32
	value word
}

// Facts are remembered beside the kinds of node.
const (
	// factShape is the shape that a variable or a constant was last compared with.
	factShape = nodeNone
	// factHalfSlot is what was stored in the upper half of a slot.
	factHalfSlot = nodeVariable
)

func (s *scratch) reset() {
	s.nodes, s.operands, s.members = s.nodes[:0], s.operands[:0], s.members[:0]
	s.inspected, s.inFrame, s.parameters = s.inspected[:0], s.inFrame[:0], 0
	clear(s.parameterShapes[:])
	s.generation++
}

// recall returns the place of a fact in the memo, and whether the fact is there.
func (s *scratch) recall(kind nodeKind, a, b word) (*memoEntry, bool) {
	const spread, mix = 0x9E3779B1, 0x85EBCA6B
	entry := &s.memo[(uint32(a)*spread+uint32(b)+uint32(kind))*mix>>(32-memoBits)]
	return entry, entry.a == a && entry.b == b && entry.stamp == s.stamp(kind)
}

func (s *scratch) stamp(kind nodeKind) uint32 { return s.generation<<kindBits | uint32(kind) }

func (w *walker) add(kind nodeKind, operands ...word) word {
	const telling = 1<<nodeConcat | 1<<nodeObject | 1<<nodeClosure | 1<<nodeArray | 1<<nodeCall
	w.nodes = append(doubled(w.nodes, 1), node{
		kind: kind, telling: telling>>kind&1 != 0, offset: int32(w.offset), first: int32(len(w.operands)), count: int32(len(operands)),
	})
	w.operands = append(doubled(w.operands, len(operands)), operands...)
	return tagNode.with(len(w.nodes) - 1)
}

// once is add for a node that need not be there twice.
func (w *walker) once(kind nodeKind, a, b word) word {
	entry, found := w.recall(kind, a, b)
	if !found {
		*entry = memoEntry{a, b, w.stamp(kind), w.add(kind, a, b)}
	}
	return entry.value
}

// use notes that the function loads a text, a variable or a constant.
func (w *walker) use(value word) word {
	if value != unknown {
		w.once(nodeUse, value, unknown)
	}
	return value
}

// nodeOf returns the node that a value is, if it is of a kind.
func (s *scratch) nodeOf(value word, kind nodeKind) *node {
	if value.tag() != tagNode || s.nodes[value.number()].kind != kind {
		return nil
	}
	return &s.nodes[value.number()]
}

func (s *scratch) operandsOf(n *node) []word { return s.operands[n.first : n.first+n.count] }

func (s *scratch) addMember(n *node, key, value word) {
	s.members = append(s.members, member{key, value, n.lastMember, s.stretch})
	n.lastMember = int32(len(s.members))
}

// memberOf returns the last store under a key, or nil. It looks only so far back, which keeps a huge object linear.
func (s *scratch) memberOf(n *node, key word) *member {
	const furthest = 32
	for link, left := n.lastMember, furthest; link > 0 && left > 0; link, left = s.members[link-1].previous, left-1 {
		if s.members[link-1].key == key {
			return &s.members[link-1]
		}
	}
	return nil
}

// constant returns the word for a machine value, which can need a node.
func (w *walker) constant(value int64) word {
	switch {
	case fitsPayload(value):
		return tagRaw.with(int(value))
	case boxed(value)>>32 == boxedInt32>>32 && fitsPayload(int64(int32(value))):
		return tagInteger.with(int(int32(value)))
	}
	high, middle, low := splitBits(uint64(value))
	return w.add(nodeBits, high, middle, low)
}

// bitsOf is the inverse of constant.
func (s *scratch) bitsOf(value word) (int64, bool) {
	switch value.tag() {
	case tagRaw:
		return int64(value.signed()), true
	case tagInteger:
		return stubs.NumberTag | int64(uint32(value.signed())), true
	}
	n := s.nodeOf(value, nodeBits)
	if n == nil {
		return 0, false
	}
	return int64(joinBits(s.operandsOf(n))), true
}

// reachOf returns how many parameters the function must have for a value to be what it seems.
func (s *scratch) reachOf(value word) uint8 {
	switch value.tag() {
	case tagParameter:
		if _, position := value.parameter(); position < positionThis {
			return uint8(position) + 1
		}
	case tagNode:
		return s.nodes[value.number()].reach
	}
	return 0
}

// look notes that a value is looked at. The registers of parameters that a function does not have only hold leftovers.
func (s *scratch) look(value word) { s.parameters = max(s.parameters, s.reachOf(value)) }
