package machine

// refine finishes an instruction whose meaning depends on more than its opcode.
// extension is the reg field of the ModRM byte, which selects within a group.
func refine(opcode int, extension, prefix byte, in *Instruction) {
	const shl, shr, bt = 4, 5, 4
	switch opcode {
	case 0x80, 0x81, 0x83:
		in.Op = arithmeticOps[extension&7]
		if in.Op == Compare {
			in.To = None
		}
	case 0x31, 0x33, map0F | 0x57, map0F | 0xEF: // xor with itself
		if in.A == in.B {
			in.Op, in.B = Move, Immediate
		}
	case 0x50, 0x51, 0x52, 0x53, 0x54, 0x55, 0x56, 0x57:
		push(in.A, in)
	case 0x58, 0x59, 0x5A, 0x5B, 0x5C, 0x5D, 0x5E, 0x5F:
		in.B, in.Base, in.Step, in.Size = Memory, rsp, 1, 8
	case 0x68, 0x6A:
		push(Immediate, in)
	case 0x63:
		in.Size = 4
	case 0x90, 0x91, 0x92, 0x93, 0x94, 0x95, 0x96, 0x97:
		in.B = rax
	case 0x98:
		in.To = rax
	case 0x99:
		in.To = rdx
	case 0xC0, 0xC1:
		in.Op = [8]Op{Other, Other, Other, Other, shl: ShiftLeft, shr: ShiftRight, Other, Other}[extension&7]
	case 0xC9: // leave, without its reload of rbp
		in.To, in.Base, in.Offset, in.Size = rsp, rbp, 8, 8
	case 0xF6, 0xF7:
		refineUnary(extension, in)
	case 0xFE, 0xFF:
		refineIndirect(extension, in)
	case map0F | 0xBA:
		if extension == bt {
			in.To = None
		}
	default:
		refineVectorMove(opcode, prefix, in)
	}
}

func push(source Register, in *Instruction) {
	in.Op, in.To, in.B, in.Size = Move, Memory, source, 8
	in.Base, in.Index, in.Shift, in.Offset, in.Step = rsp, None, 0, -StepSize, -1
}

func refineUnary(extension byte, in *Instruction) {
	const test, undefined, firstMultiplication = 0, 1, 4
	switch {
	case extension == test:
		in.To = None
	case extension == undefined:
		in.Op = Invalid
	case extension >= firstMultiplication:
		in.To, in.Second, in.B = rax, rdx, rax
	}
}

func refineIndirect(extension byte, in *Instruction) {
	const inc, dec, call, jmp, pushRM = 0, 1, 2, 4, 6
	switch {
	case extension == inc:
		in.Op, in.Value = Add, 1
	case extension == dec:
	case in.Size == 1:
		in.Op = Invalid
	case extension == call:
		in.Op, in.To, in.B, in.Size = CallIndirect, None, in.A, 8
	case extension == jmp:
		in.Op, in.To, in.B, in.Size = JumpIndirect, None, in.A, 8
	case extension == pushRM:
		push(None, in) // one instruction has room for one memory operand only
	default:
		in.Op = Invalid
	}
}

func refineVectorMove(opcode int, prefix byte, in *Instruction) {
	scalar := opcode&^1 == map0F|0x10
	switch {
	case opcode == map0F|0x7E && prefix == prefixSingle: // with this prefix, movq loads
		in.To, in.B, in.Size = in.B, in.A, 8
		if in.B != Memory {
			in.B += xmm0
		}
	case opcode == map0F|0x7E:
	case opcode == map0F|0xD6, scalar && prefix == prefixDouble:
		in.Size = 8
	case scalar && prefix == prefixSingle:
		in.Size = 4
	default:
		in.Size = 16
	}
}
