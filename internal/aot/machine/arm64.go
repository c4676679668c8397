package machine

import "math/bits"

const (
	x29, x30, sp   Register = 29, 30, 31
	v0             Register = 32
	arm64Registers          = 64
	arm64Length             = 4
	// largestData is above every number that the compiler puts among instructions. No instruction is this small.
	largestData = 1 << 25
)

// ARM64 describes arm64. The convention is the same on every system.
func ARM64() *Architecture {
	return &Architecture{
		Name: "arm64", Decode: decodeARM64, Copy: ARM64, Alignment: arm64Length,
		Registers: arm64Registers, FirstFloat: v0,
		Stack: sp, Frame: x29, Link: x30, Instance: 26, Heap: 25, NumberTag: 27, NotCellMask: 28,
		Result: 0, This: 8, Callee: 10, Count: 9, Request: 9,
		Arguments: []Register{0, 1, 2, 3, 4, 5, 6, 7}, ClosureArguments: 8,
		Pieces:    []Register{11, 0, 12, 1, 3},
		Preserved: setOf(19, 20, 21, 22, 23, 24, 25, 26, 27, 28, x29, sp, v0+8, v0+9, v0+10, v0+11, v0+12, v0+13, v0+14, v0+15),
	}
}

// arm64Word is an instruction. Most keep their registers in the same places:
//
//	31 64-bit   25-28 class   16-20 Rm   10-14 Rt2   5-9 Rn   0-4 Rd or Rt
//
// Register 31 is the stack pointer in an address, and zero nearly everywhere else.
type arm64Word uint32

func (w arm64Word) field(low, width uint) uint32 { return uint32(w) >> low & (1<<width - 1) }
func (w arm64Word) bit(n uint) bool              { return w>>n&1 != 0 }

func (w arm64Word) signedField(low, width uint) int64 {
	return int64(int32(w<<(32-low-width)) >> (32 - width))
}

func (w arm64Word) rd() Register { return Register(w.field(0, 5)) }
func (w arm64Word) rn() Register { return Register(w.field(5, 5)) }
func (w arm64Word) rm() Register { return Register(w.field(16, 5)) }

// source reads register 31 as the immediate 0.
func source(r Register) Register {
	if r == sp {
		return Immediate
	}
	return r
}

// destination drops a write to register 31.
func destination(r Register) Register {
	if r == sp {
		return None
	}
	return r
}

func decodeARM64(code []byte, at int, in *Instruction) int {
	in.reset()
	if at+arm64Length > len(code) {
		return at + arm64Length
	}
	w := arm64Word(le.Uint32(code[at:]))
	in.Size = 4 << (w >> 31)
	switch w.field(25, 4) {
	case 0b0000:
		if w < largestData {
			in.Op, in.Value = Data, int64(w)
		}
	case 0b1000, 0b1001:
		w.withImmediate(at, in)
	case 0b1010, 0b1011:
		w.control(at, in)
	case 0b0100, 0b0110, 0b1100, 0b1110:
		w.access(at, in)
	case 0b0101:
		w.withShiftedRegister(in)
	case 0b1101:
		w.withRegisters(in)
	case 0b0111, 0b1111:
		w.floatingPoint(in)
	}
	in.simplify()
	return at + arm64Length
}

func (w arm64Word) withImmediate(at int, in *Instruction) {
	const pageBits = 12
	in.Op, in.To, in.A, in.B = Other, destination(w.rd()), w.rn(), Immediate
	operation := w.field(29, 2)
	switch w.field(23, 3) {
	case 0b000, 0b001: // adr, adrp
		distance := w.signedField(5, 19)<<2 | int64(operation)
		if w.bit(31) {
			at, distance = at>>pageBits<<pageBits, distance<<pageBits
		}
		in.Op, in.Base, in.Offset, in.Size = Address, Code, int32(int64(at)+distance), 8
	case 0b010: // add, sub, cmn, cmp
		in.Value = int64(w.field(10, 12) << (pageBits * w.field(22, 1)))
		w.addOrSubtract(w.rd(), in)
		if in.Op == Other { // cmn
			in.Op, in.Value = Compare, -in.Value
		}
	case 0b100: // and, orr, eor, ands
		in.Value = w.bitmask(in)
		if operation != 0b11 {
			in.To = w.rd()
		}
		if operation == 0b01 && in.Op != Invalid {
			in.orOrMove()
		}
	case 0b101:
		w.moveWide(in)
	case 0b110:
		w.bitField(in)
	case 0b011:
		in.Op = Invalid
	}
}

// bitField tells the two shifts among the moves of an unsigned bit field.
func (w arm64Word) bitField(in *Instruction) {
	const ubfm = 0b10
	rotation, top, width := int64(w.field(16, 6)), int64(w.field(10, 6)), 8*int64(in.Size)
	switch {
	case w.field(29, 2) != ubfm:
	case top == width-1:
		in.Op, in.Value = ShiftRight, rotation
	case top+1 == rotation:
		in.Op, in.Value = ShiftLeft, width-rotation
	}
}

// addOrSubtract leaves cmn as Other. Where the flags are set, register 31 is no destination.
func (w arm64Word) addOrSubtract(to Register, in *Instruction) {
	subtracts, setsFlags := w.bit(30), w.bit(29)
	switch {
	case setsFlags && w.rd() == sp && subtracts:
		in.Op = Compare
	case setsFlags && w.rd() == sp:
	case subtracts:
		in.Op, in.To = Subtract, to
	default:
		in.Op, in.To = Add, to
	}
}

func (in *Instruction) orOrMove() {
	in.Op = Or
	if in.A == sp {
		in.Op, in.A = Move, None
	}
}

func (w arm64Word) moveWide(in *Instruction) {
	const movn, movz, movk = 0b00, 0b10, 0b11
	value, shift := int64(w.field(5, 16)), uint8(16*w.field(21, 2))
	switch w.field(29, 2) {
	case movn:
		in.Op, in.Value = Move, ^(value << shift)
	case movz:
		in.Op, in.Value = Move, value<<shift
	case movk:
		in.Op, in.A, in.Value, in.Shift = Insert, in.To, value, shift
	default:
		in.Op = Invalid
	}
}

// bitmask expands a logical immediate: a run of ones, rotated within an element that repeats.
func (w arm64Word) bitmask(in *Instruction) int64 {
	sizeAndRun := w.field(22, 1)<<6 | w.field(10, 6) ^ 0x3F
	if sizeAndRun < 2 {
		in.Op = Invalid
		return 0
	}
	size := uint32(1) << (bits.Len32(sizeAndRun) - 1)
	pattern := uint64(2)<<(w.field(10, 6)&(size-1)) - 1
	for ; size < 64; size *= 2 {
		pattern |= pattern << size
	}
	return int64(bits.RotateLeft64(pattern, -int(w.field(16, 6))))
}

func (w arm64Word) control(at int, in *Instruction) {
	const br, blr, ret, registerMask = 0xD61F0000, 0xD63F0000, 0xD65F0000, 0x1F << 5
	distance := w.signedField(5, 19)
	switch {
	case w.field(26, 6) == 0b000101:
		in.Op, distance = Jump, w.signedField(0, 26)
	case w.field(26, 6) == 0b100101:
		in.Op, distance = Call, w.signedField(0, 26)
	case w.field(24, 8) == 0x54:
		in.Op = Branch
	case w.field(25, 6) == 0b011010: // cbz, cbnz
		in.Op, in.A = Branch, source(w.rd())
	case w.field(25, 6) == 0b011011: // tbz, tbnz
		in.Op, in.A, distance = Branch, source(w.rd()), w.signedField(5, 14)
	case w&^registerMask == br:
		in.Op, in.B = JumpIndirect, w.rn()
	case w&^registerMask == blr:
		in.Op, in.B = CallIndirect, w.rn()
	case w&^registerMask == ret:
		in.Op = Return
	case w.field(24, 8) == 0xD4: // brk, hlt
		in.Op = Trap
	case w.field(21, 11) == 0b11010101001: // mrs
		in.Op, in.To = Other, destination(w.rd())
	case w.field(21, 11) == 0b11010101000: // hints and barriers
		in.Op = Nop
	}
	if in.Op == Jump || in.Op == Call || in.Op == Branch {
		in.Value = int64(at) + arm64Length*distance
	}
}
