package aot

import (
	"bytes"
	"math"
)

// sectionProgram opens with a header of its own, in which each table has a u32
// offset from the start of the section and a u32 count of entries.
const (
	programMagic = "CYPD"
	constantsAt  = 0x20C
)

// programTable returns the entries of a table of sectionProgram.
func (m *Image) programTable(at, entrySize int, name string) ([]byte, error) {
	section := m.section(sectionProgram)
	if len(section) < at+extentSize || !bytes.HasPrefix(section, []byte(programMagic)) {
		return nil, imageError("its program tables have an unknown header")
	}
	table := readExtent(section[at:])
	table.size *= entrySize
	if !table.inside(section) {
		return nil, imageError("its %s run past their section", name)
	}
	return table.slice(section), nil
}

// constantTable is the image's constant arrays and objects: an unused u64, then
// one constant after another. Each starts with a u64 header:
//
//	bits 0-31 count   bits 32-34 kind   bits 35-63 operand
//
// What follows is padded to whole words:
//
//	kind 0     a spare word, then count elements
//	kind 1     count values, then a u16 field number for each
//	kind 2     the same, then a reference to a constant of kind 3
//	kind 3, 5  count values, then a u32 name number for each
//	kind 4     count words: the object as it lies in memory, without its header
type constantTable []byte

type constantHeader uint64

// The kinds of constant.
const (
	constantArray = iota
	constantFields
	constantFieldsAndNames
	constantExtraNames
	constantWords
	constantNames
	constantKinds
)

const (
	wordSize             = 8
	constantKindShift    = 32
	constantKindMask     = 7
	constantOperandShift = 35
	// An array's operand has the type of its elements in its low bits.
	elementTypeMask   = 15
	elementTypeDouble = 7
)

func (h constantHeader) count() int   { return int(uint32(h)) }
func (h constantHeader) kind() int    { return int(h >> constantKindShift & constantKindMask) }
func (h constantHeader) operand() int { return int(h >> constantOperandShift) }

// holdsDoubles reports an array whose elements are plain float64s and not boxed.
func (h constantHeader) holdsDoubles() bool { return h.operand()&elementTypeMask == elementTypeDouble }

// size is in bytes, with the header. An unknown kind fits no table.
func (h constantHeader) size() int {
	if h.kind() >= constantKinds {
		return math.MaxInt
	}
	quarter, half := (h.count()+3)/4, (h.count()+1)/2
	extra := [constantKinds]int{constantArray: 1, constantFields: quarter, constantFieldsAndNames: quarter + 1, constantExtraNames: half, constantNames: half}
	return wordSize * (1 + h.count() + extra[h.kind()])
}

func (m *Image) constants() (constantTable, error) {
	table, err := m.programTable(constantsAt, wordSize, "constants")
	if err != nil {
		return nil, err
	}
	if !constantTable(table).walk(func(int, constantHeader, []byte) bool { return true }) {
		return nil, imageError("the self-check failed: its constants do not end where their count says")
	}
	return table, nil
}

// walk visits each constant with the number of its first word and what follows
// its header. It reports whether the constants fill the table exactly.
func (t constantTable) walk(visit func(word int, header constantHeader, body []byte) bool) bool {
	for at := wordSize; at < len(t); {
		header := constantHeader(le.Uint64(t[at:]))
		size := header.size()
		if size > len(t)-at {
			return false
		}
		if !visit(at/wordSize, header, t[at+wordSize:at+size]) {
			break
		}
		at += size
	}
	return true
}

// boxed is a JavaScript value as the engine holds it in 64 bits:
//
//	FFFE 0000 xxxx xxxx   an int32
//	0002 ... to FFFC ...  a float64, plus 1<<49
//	0, 2, 6, 7, 10        a hole, null, false, true, undefined
//
// Anything else is an address. In constant data, (n+1)<<3 stands for literal
// number n, and (n+1)<<3 | 4 for the constant at word n.
type boxed uint64

const (
	boxedHole      boxed = 0
	boxedNull      boxed = 2
	boxedFalse     boxed = 6
	boxedTrue      boxed = 7
	boxedUndefined boxed = 10

	boxedInt32   boxed = 0xFFFE << 48
	doubleOffset boxed = 1 << 49

	referenceShift      = 3
	referenceTagMask    = 7
	referenceToLiteral  = 0
	referenceToConstant = 4
)

func boxNumber(x float64) boxed {
	if whole := int32(x); float64(whole) == x {
		return boxedInt32 | boxed(uint32(whole))
	}
	return boxed(math.Float64bits(x)) + doubleOffset
}

// widen gives a 32-bit pointer of constant data the form of a 64-bit one. It is
// narrowBase + n<<2, with 1 in the low bits for literal n, and 3 for the constant at word n.
func widen(pointer boxed) boxed {
	const narrowBase, shift, toLiteral, toConstant = 0x200000, 2, 1, 3
	reference := ((pointer-narrowBase)>>shift + 1) << referenceShift
	switch tag := pointer % (1 << shift); {
	case pointer >= narrowBase && tag == toLiteral:
		return reference | referenceToLiteral
	case pointer >= narrowBase && tag == toConstant:
		return reference | referenceToConstant
	}
	return boxedHole
}

func (b boxed) isNumber() bool { return b >= doubleOffset }

func (b boxed) number() float64 {
	if b >= boxedInt32 {
		return float64(int32(b))
	}
	return math.Float64frombits(uint64(b - doubleOffset))
}

// isReference tells a literal or a nested constant from a scalar.
func (b boxed) isReference() bool {
	return !b.isNumber() && (b > boxedUndefined || b == 1<<referenceShift)
}

func (b boxed) reference() (tag, number int) {
	return int(b & referenceTagMask), int(b>>referenceShift) - 1
}
