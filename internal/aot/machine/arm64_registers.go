package machine

func (w arm64Word) withShiftedRegister(in *Instruction) {
	const orr, uxtx = 0b01, 0b011
	in.Op, in.To, in.A, in.B = Other, destination(w.rd()), source(w.rn()), source(w.rm())
	shiftsLeft, amount := w.field(22, 2) == 0, uint8(w.field(10, 6))
	switch arithmetic, extends := w.bit(24), w.bit(21); {
	case arithmetic && extends:
		// Here register 31 is the stack pointer. An extension from 32 bits keeps every value that is followed.
		in.A = w.rn()
		if w.field(13, 2) >= uxtx-1 {
			in.Shift = uint8(w.field(10, 3))
			w.addOrSubtract(w.rd(), in)
		}
	case arithmetic && shiftsLeft:
		in.Shift = amount
		w.addOrSubtract(in.To, in)
	case !arithmetic && !extends && shiftsLeft && w.field(29, 2) == orr && (amount == 0 || w.rn() != sp):
		in.A, in.Shift = w.rn(), amount
		in.orOrMove()
	}
}

func (w arm64Word) withRegisters(in *Instruction) {
	const conditionalCompare, conditionalSelect = 0b0010, 0b0100
	in.Op, in.To, in.A, in.B = Other, destination(w.rd()), source(w.rn()), source(w.rm())
	switch w.field(21, 4) {
	case conditionalCompare:
		in.To = None
	case conditionalSelect:
		if !w.bit(30) && !w.bit(10) {
			in.Op = Select
		}
	}
}

func (w arm64Word) floatingPoint(in *Instruction) {
	in.Op, in.To, in.A, in.Size = Other, v0+w.rd(), v0+w.rn(), 8
	scalar := w.field(24, 7) == 0b0011110 && w.bit(21)
	switch {
	case !scalar:
		w.vector(in)
	case w.field(10, 6) == 0:
		w.conversion(in)
	case w.field(10, 4) == 0b1000, w.field(10, 2) == 0b01: // fcmp, fccmp
		in.To = None
	case w.field(10, 11) == 0b00000010000: // fmov
		in.Op, in.B = Move, in.A
	case w.field(10, 3) == 0b100 && w.field(22, 2) == 1: // fmov of a double: sign, 3 bits of exponent, 4 of fraction
		exponent := uint64(1) << 62
		if w.bit(19) {
			exponent = 0xFF << 54
		}
		in.Op, in.B, in.Value = Move, Immediate, int64(uint64(w.field(20, 1))<<63|exponent|uint64(w.field(13, 6))<<48)
	case w.field(10, 2) == 0b11: // fcsel
		in.Op, in.B = Select, v0+w.rm()
	case w.field(10, 2) == 0b10:
		in.B = v0 + w.rm()
	}
}

func (w arm64Word) vector(in *Instruction) {
	const moveToGeneral, moveToGeneralMask = 0x0E002C00, 0xBFE0EC00 // smov, umov
	const zero, zeroMask = 0x2F00E400, 0xBFFFFFE0                   // movi of 0
	switch {
	case w&moveToGeneralMask == moveToGeneral:
		in.To = destination(w.rd())
	case w&zeroMask == zero:
		in.Op, in.B = Move, Immediate
	}
}

// conversion moves or converts between a general and a floating-point register.
func (w arm64Word) conversion(in *Instruction) {
	const scvtf, ucvtf, fmovToGeneral, fmovFromGeneral = 2, 3, 6, 7
	opcode := w.field(16, 3)
	if opcode == scvtf || opcode == ucvtf || opcode == fmovFromGeneral {
		in.A = source(w.rn())
	} else {
		in.To = destination(w.rd())
	}
	if opcode >= fmovToGeneral && w.field(19, 2) == 0 {
		in.Op, in.B, in.Size = Move, in.A, 4<<(w>>31)
	}
}

// access decodes loads and stores. Bit 26 selects the floating-point registers.
func (w arm64Word) access(at int, in *Instruction) {
	in.Base = w.rn()
	switch w.field(28, 2) {
	case 0b11:
		w.single(in)
	case 0b10:
		w.pair(in)
	case 0b01: // relative to the instruction
		if !w.bit(24) {
			in.Op, in.Base, in.Offset, in.Size = Move, Code, int32(int64(at)+arm64Length*w.signedField(5, 19)), 4<<w.field(30, 1)
			w.transfer(true, in)
		}
	default: // exclusive, ordered and structured accesses
		in.Op = Other
		if w.bit(22) {
			in.To = w.transferred(w.rd(), true)
		}
	}
}

func (w arm64Word) transferred(r Register, loads bool) Register {
	switch {
	case w.bit(26):
		return v0 + r
	case loads:
		return destination(r)
	}
	return source(r)
}

func (w arm64Word) transfer(loads bool, in *Instruction) {
	in.To, in.B = Memory, w.transferred(w.rd(), loads)
	if loads {
		in.To, in.B = in.B, Memory
	}
}

// index applies the two bits that say whether Base is changed before the access, after it or not at all.
func (in *Instruction) index(mode uint32, offset int64) {
	const after, before = 0b01, 0b11
	if mode != after {
		in.Offset = int32(offset)
	}
	if mode == after || mode == before {
		in.Step = int8(offset / StepSize)
	}
}

func (w arm64Word) single(in *Instruction) {
	const quadword = 4
	scale, loads := w.field(30, 2), w.bit(22)
	in.Op = Move
	switch {
	case !w.bit(23):
	case w.bit(26):
		scale = quadword
	case scale == 3: // prfm
		in.Op = Nop
	default:
		loads, in.Signed = true, true
	}
	in.Size = 1 << scale
	w.transfer(loads, in)
	switch {
	case w.bit(24):
		in.Offset = int32(w.field(10, 12) << scale)
	case !w.bit(21):
		in.index(w.field(10, 2), w.signedField(12, 9))
	case w.field(10, 2) == 0b10:
		in.Index, in.Shift = destination(w.rm()), uint8(scale*w.field(12, 1))
	default: // atomics
		in.Op, in.To, in.B = Other, destination(w.rd()), None
	}
}

func (w arm64Word) pair(in *Instruction) {
	scale, loads := 2+w.field(31, 1), w.bit(22)
	if w.bit(26) {
		scale = 2 + w.field(30, 2)
	}
	in.Op, in.Size, in.Second = MovePair, 1<<scale, w.transferred(Register(w.field(10, 5)), loads)
	w.transfer(loads, in)
	in.index(w.field(23, 2), w.signedField(15, 7)<<scale)
}
