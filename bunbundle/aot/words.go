package aot

// word is the unit that a graph is made of: a tag in the low 5 bits, and a payload above them.
type word uint32

type tag uint8

const (
	tagBits     = 5
	tagCount    = 1 << tagBits
	payloadBits = 32 - tagBits
	// Signed payloads lie between -payloadLimit and payloadLimit.
	payloadLimit = 1 << (payloadBits - 1)
)

// The tags that a graph holds.
const (
	tagUnknown   tag = iota
	tagHeader        // starts a node: its kind, and its offset in the function's code
	tagNode          // the position of a node
	tagConstant      // the position of a node that was made from the image's constant data
	tagText          // the number of a text, as a value
	tagKey           // the number of a text, as the name of a property
	tagRaw           // a machine integer: 2, 6, 7 and 10 are null, false, true and undefined
	tagInteger       // a JavaScript number
	tagVariable      // the value of a module variable
	tagTarget        // a module variable that is assigned to
	tagFunction      // a function, as a value
	tagCallee        // a function that is called directly
	tagParameter     // a function and a position
	tagBuiltin       // an object of the runtime
	tagTemplate      // marks a concatenation that is no piece of another

	// The rest only stand in registers, while a function is walked.
	tagFrame    // an address, from the stack pointer on entry
	tagInstance // an address in the instance
	tagTable    // the pointer in a field of the instance
	tagShape    // the shape of the value whose number this is, in walker.inspected
	tagEntry    // the word that makes an object a closure of a function
	tagSlow     // what a slow path yields: the same as the fast path that it joins
)

const (
	unknown   word = 0
	null           = word(boxedNull)<<tagBits | word(tagRaw)
	undefined      = word(boxedUndefined)<<tagBits | word(tagRaw)
)

func (t tag) with(payload int) word { return word(payload)<<tagBits | word(t) }

func (w word) tag() tag     { return tag(w & (tagCount - 1)) }
func (w word) number() int  { return int(w >> tagBits) }
func (w word) signed() int  { return int(int32(w) >> tagBits) }
func (w word) isNode() bool { return w.tag() == tagNode || w.tag() == tagConstant }

func fitsPayload(n int64) bool { return n > -payloadLimit && n < payloadLimit }

// nodeKind says what a node is. A node is a header and the words up to the next header.
type nodeKind uint8

// The kinds of node, each with its operands. A member is a key and a value: the
// key is a raw offset in an object without names, and unknown for a spread.
const (
	nodeNone       nodeKind = iota
	nodeUse                 // a text, variable or constant that the function loads
	nodeRead                // key, receiver
	nodeCall                // callee or key, receiver, arguments
	nodeNew                 // the same
	nodeStore               // member, receiver
	nodeAssign              // target, value
	nodeReturn              // value
	nodeCompare             // text or variable, subject
	nodeRegexp              // text, raw flags
	nodeClosure             // function, members: what it captures
	nodeObject              // raw shape, members
	nodeConcat              // tagTemplate or unknown, pieces
	nodeArray               // elements
	nodeOperation           // raw number of the operation, operands
	nodeSpread              // the array that is spread into another
	nodeGetter              // closure
	nodeIndex               // holder, computed key
	nodeSlot                // raw offset, base: a word of an object whose layout is not known here
	nodeJoin                // the values that branches bring
	nodeVariable            // target, the values that it is given
	nodeBoxInteger          // a machine integer that becomes a number
	nodeBoxDouble           // the bits of a double that become a number
	nodeBits                // 64 bits, as three raw words from the top down

	// The rest are left out of the graph.
	nodeLoop    // the value on entry to a loop, and the one that comes round
	nodeCode    // an address in the code, as for nodeBits
	nodeElement // an address in a table of the instance: the table, raw offset
	nodeOpaque  // an unknown value that must be told from other unknown values
	nodeOffset  // the distance of a string from the start of a table
)

const (
	kindBits      = 5
	largestOffset = 1<<(payloadBits-kindBits) - 1
)

func header(kind nodeKind, offset int) word {
	return tagHeader.with(min(offset, largestOffset)<<kindBits | int(kind))
}

func (w word) kind() nodeKind { return nodeKind(w.number() & (1<<kindBits - 1)) }
func (w word) offset() int    { return w.number() >> kindBits }

// A parameter's position is below positionThis, or one of these two.
const (
	positionBits    = 4
	positionThis    = 1<<positionBits - 2
	positionClosure = 1<<positionBits - 1
	mostFunctions   = 1 << (payloadBits - positionBits)
)

func parameter(function, position int) word {
	return tagParameter.with(function<<positionBits | position)
}

func (w word) parameter() (function, position int) {
	return w.number() >> positionBits, w.number() & (1<<positionBits - 1)
}

const bitsInWord = 22

func splitBits(bits uint64) (high, middle, low word) {
	const mask = 1<<bitsInWord - 1
	return tagRaw.with(int(bits >> (2 * bitsInWord))), tagRaw.with(int(bits >> bitsInWord & mask)), tagRaw.with(int(bits & mask))
}

func joinBits(parts []word) (bits uint64) {
	for _, part := range parts {
		bits = bits<<bitsInWord | uint64(part.number())
	}
	return bits
}

// at returns an element, or zero if there is none: no table is trusted to be as long as another says.
func at[T any](table []T, i int) (element T) {
	if uint(i) < uint(len(table)) {
		element = table[i]
	}
	return element
}

// between returns table[from:to], or nothing if that is no part of it.
func between[T any](table []T, from, to uint32) []T {
	if from > to || int(to) > len(table) {
		return nil
	}
	return table[from:to:to]
}

// u32At and u24At read 0 past the end.
func u32At(b []byte, offset int) int {
	if offset < 0 || offset > len(b)-4 {
		return 0
	}
	return int(le.Uint32(b[offset:]))
}

func u24At(b []byte, offset int) int { return u16At(b, offset) | int(at(b, offset+2))<<16 }

func u16At(b []byte, offset int) int { return int(at(b, offset)) | int(at(b, offset+1))<<8 }
