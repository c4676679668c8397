package machine

import "encoding/binary"

var le = binary.LittleEndian

const (
	rax Register = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	_
	r12
	r13
	r14
	r15
	xmm0
	x86Registers = 32
)

// X86 describes x86-64. The convention is the same on Windows.
func X86() *Architecture {
	return &Architecture{
		Name: "x86-64", Decode: newX86Decoder().decode, Copy: X86, Alignment: 1, ReturnAddressSize: 8,
		Registers: x86Registers, FirstFloat: xmm0,
		Stack: rsp, Frame: rbp, Link: None, Instance: r13, Heap: r14, NumberTag: None, NotCellMask: None,
		Result: rax, This: rax, Callee: r8, Count: r10, Request: rdi,
		Arguments: []Register{rdi, rsi, rdx, rcx, r8, r9}, ClosureArguments: 4,
		Pieces:    []Register{rax, rdx, rsi, rcx},
		Preserved: setOf(rbx, rsp, rbp, r12, r13, r14, r15),
	}
}

// An x86-64 instruction:
//
//	prefixes | REX | opcode | ModRM | SIB | displacement | immediate
//
//	REX    0100 W R X B     W: 64 bits; R, X, B: the top bit of reg, index, and rm or base
//	ModRM  mod:2 reg:3 rm:3 mod 3: rm is a register; 1, 2: a displacement of 1 or 4 bytes
//	SIB    shift:2 index:3 base:3
const (
	rexW, rexR, rexX, rexB = 8, 4, 2, 1

	prefixWord, prefixDouble, prefixSingle, prefixLock = 0x66, 0xF2, 0xF3, 0xF0

	undefinedOpcode = 0x06
	modRegister     = 3
	rmHasSIB        = 4
	rmHasNoBase     = 5
	mostPrefixes    = 3
	// x86Window holds the longest instruction that can be put together from the parts above.
	x86Window = 32
)

type x86Bytes [x86Window]byte

func (b *x86Bytes) at(i int) byte { return b[i&(x86Window-1)] }

// opcode reads up to the end of the opcode. prefix is the one that selects among SSE instructions.
func (b *x86Bytes) opcode() (opcode, next int, prefix, rex byte) {
	first := b[0]
	for next < mostPrefixes && (first == prefixWord || first == prefixDouble || first == prefixSingle || first == prefixLock) {
		if first != prefixLock && prefix != 0 && prefix != first {
			return undefinedOpcode, next + 1, 0, 0 // no compiler combines them
		}
		if first != prefixLock {
			prefix = first
		}
		next++
		first = b.at(next)
	}
	if first&0xF0 == 0x40 {
		rex = first
		next++
		first = b.at(next)
	}
	if first != 0x0F {
		return int(first), next + 1, prefix, rex
	}
	switch second := b.at(next + 1); second {
	case 0x38:
		return map0F38 | int(b.at(next+2)), next + 3, prefix, rex
	case 0x3A:
		return map0F3A | int(b.at(next+2)), next + 3, prefix, rex
	default:
		return map0F | int(second), next + 2, prefix, rex
	}
}

// memory reads the operand that a ModRM byte describes, and returns where its displacement is and how long.
func (b *x86Bytes) memory(modRM, rex byte, next int, in *Instruction) (int, uint8) {
	displacement := [4]uint8{0, 1, 4}[modRM>>6]
	base := modRM & 7
	noBase := Code
	if base == rmHasSIB {
		sib := b.at(next)
		next++
		if index := Register(sib>>3&7 | rex&rexX<<2); index != rsp {
			in.Index, in.Shift = index, sib>>6
		}
		base, noBase = sib&7, None
	}
	in.Base = Register(base | rex&rexB<<3)
	if base == rmHasNoBase && displacement == 0 {
		in.Base, displacement = noBase, 4
	}
	return next, displacement
}

func (e x86Opcode) operandSize(prefix, rex byte) uint8 {
	switch {
	case e.traits&(byteSized|wordSized) != 0:
		return uint8(e.traits & (byteSized | wordSized))
	case rex&rexW != 0:
		return 8
	case prefix == prefixWord && e.traits&floats == 0:
		return 2
	}
	return 4
}

// template decodes all of an instruction but its numbers, and returns how many bytes that depends on and how many there are.
func (t *x86Opcodes) template(b *x86Bytes) (result x86Template, formLength, length int) {
	in := &result.Instruction
	in.reset()
	opcode, next, prefix, rex := b.opcode()
	entry := t[opcode]
	in.Op, in.Size, in.Signed = entry.op, entry.operandSize(prefix, rex), entry.traits&signExtends != 0
	var extension, displacement uint8
	switch {
	case entry.form >= formRMAndReg:
		extension = b.at(next) >> 3 & 7
		next, displacement = b.operands(entry, rex, next, in)
	case entry.form == formLowBits:
		in.A, in.B = Register(byte(opcode)&7|rex&rexB<<3), Immediate
	case entry.form == formAccumulator:
		in.A, in.B = rax, Immediate
	}
	immediate := entry.immediate
	if opcode&^1 == 0xF6 && extension == 0 { // only test has an immediate in its group
		immediate = upTo32Bits
	}
	if immediate >= upTo32Bits {
		immediate = min(in.Size, immediate-1)
	}
	result.displacement, result.immediate = numberAt(next, displacement), numberAt(next+int(displacement), immediate)
	if entry.form == formRelative {
		result.immediate.relative = -1
	}
	if entry.traits&flagsOnly == 0 && entry.op != Compare {
		in.To = in.A
	}
	if entry.traits&special != 0 {
		refine(opcode, extension, prefix, in)
	}
	if in.Base == Code {
		result.displacement.relative = -1
	}
	if in.Step < 0 {
		result.displacement = x86Number{} // that of a push from memory, whose operand is dropped
	}
	in.simplify()
	return result, next, next + int(displacement+immediate)
}

func (b *x86Bytes) operands(entry x86Opcode, rex byte, next int, in *Instruction) (int, uint8) {
	modRM := b.at(next)
	next++
	var displacement uint8
	reg, rm := Register(modRM>>3&7|rex&rexR<<1), Memory
	if entry.traits&regIsFloat != 0 {
		reg += xmm0
	}
	if modRM>>6 == modRegister {
		rm = Register(modRM&7 | rex&rexB<<3)
		if entry.traits&rmIsFloat != 0 {
			rm += xmm0
		}
	} else {
		next, displacement = b.memory(modRM, rex, next, in)
	}
	switch entry.form {
	case formRMAndReg:
		in.A, in.B = rm, reg
	case formRegAndRM:
		in.A, in.B = reg, rm
	default:
		in.A, in.B = rm, Immediate
	}
	return next, displacement
}
