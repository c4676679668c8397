package machine

// x86Form says where an opcode's operands are. "rm" is the register or memory
// of the ModRM byte, and "reg" is that byte's other register.
type x86Form uint8

const (
	formBare        x86Form = iota
	formRelative            // the immediate is a distance
	formAccumulator         // rax, immediate
	formLowBits             // the register in the opcode's low bits, immediate
	formRMAndReg            // the forms from here on have a ModRM byte
	formRegAndRM
	formRMAndConstant // rm, immediate
)

type x86Traits uint16

const (
	byteSized x86Traits = 1 << iota
	wordSized
	signExtends
	regIsFloat
	rmIsFloat
	flagsOnly
	// special opcodes are finished by refine.
	special

	floats = regIsFloat | rmIsFloat
)

// Sizes of an immediate that depend on the size of the operands.
const (
	upTo32Bits = 5
	upTo64Bits = 9
)

type x86Opcode struct {
	op        Op
	form      x86Form
	immediate uint8
	traits    x86Traits
}

// x86Opcodes has the one-byte opcodes, and then those after 0F, 0F 38 and 0F 3A.
// It holds the integer and SSE instructions of user code; the rest are Invalid.
type x86Opcodes [4 << 8]x86Opcode

const (
	map0F   = 1 << 8
	map0F38 = 2 << 8
	map0F3A = 3 << 8
)

// arithmeticOps is in the order of the opcodes: add, or, adc, sbb, and, sub, xor, cmp.
var arithmeticOps = [8]Op{Add, Or, Other, Other, Other, Subtract, Other, Compare}

func (t *x86Opcodes) set(entry x86Opcode, opcodes ...int) {
	for _, opcode := range opcodes {
		t[opcode] = entry
	}
}

func (t *x86Opcodes) setRange(entry x86Opcode, first, last int) {
	for opcode := first; opcode <= last; opcode++ {
		t[opcode] = entry
	}
}

// setSized sets the opcode for bytes, and the next for wider operands.
func (t *x86Opcodes) setSized(opcode int, op Op, form x86Form, immediate uint8, traits x86Traits) {
	t[opcode] = x86Opcode{op, form, min(immediate, 1), traits | byteSized}
	t[opcode+1] = x86Opcode{op, form, immediate, traits}
}

func newX86Opcodes() *x86Opcodes {
	t := new(x86Opcodes)
	for i, op := range arithmeticOps {
		t.setSized(8*i, op, formRMAndReg, 0, 0)
		t.setSized(8*i+2, op, formRegAndRM, 0, 0)
		t.setSized(8*i+4, op, formAccumulator, upTo32Bits, 0)
	}
	t[0x31].traits, t[0x33].traits = special, special                             // xor
	t.setRange(x86Opcode{Move, formLowBits, 0, special}, 0x50, 0x5F)              // push, pop
	t.set(x86Opcode{Move, formRegAndRM, 0, signExtends | special}, 0x63)          // movsxd
	t.set(x86Opcode{Move, formBare, upTo32Bits, special}, 0x68)                   // push
	t.set(x86Opcode{Move, formBare, 1, special}, 0x6A)                            // push
	t.set(x86Opcode{Other, formRegAndRM, upTo32Bits, 0}, 0x69)                    // imul
	t.set(x86Opcode{Other, formRegAndRM, 1, 0}, 0x6B)                             // imul
	t.setRange(x86Opcode{Branch, formRelative, 1, 0}, 0x70, 0x7F)                 // jcc
	t.setSized(0x80, Other, formRMAndConstant, upTo32Bits, special)               // arithmetic
	t.set(x86Opcode{Other, formRMAndConstant, 1, special}, 0x83)                  // arithmetic
	t.setSized(0x84, Other, formRMAndReg, 0, flagsOnly)                           // test
	t.setSized(0x86, Exchange, formRMAndReg, 0, 0)                                // xchg
	t.setSized(0x88, Move, formRMAndReg, 0, 0)                                    // mov
	t.setSized(0x8A, Move, formRegAndRM, 0, 0)                                    // mov
	t.set(x86Opcode{Address, formRegAndRM, 0, 0}, 0x8D)                           // lea
	t.setRange(x86Opcode{Exchange, formLowBits, 0, special}, 0x90, 0x97)          // xchg, nop
	t.set(x86Opcode{Other, formBare, 0, special}, 0x98, 0x99)                     // cdqe, cdq
	t.setSized(0xA8, Other, formAccumulator, upTo32Bits, flagsOnly)               // test
	t.setRange(x86Opcode{Move, formLowBits, 1, byteSized}, 0xB0, 0xB7)            // mov
	t.setRange(x86Opcode{Move, formLowBits, upTo64Bits, 0}, 0xB8, 0xBF)           // mov
	t.setSized(0xC0, Other, formRMAndConstant, 1, special)                        // shifts
	t.set(x86Opcode{Return, formBare, 2, 0}, 0xC2)                                // ret
	t.set(x86Opcode{Return, formBare, 0, 0}, 0xC3)                                // ret
	t.setSized(0xC6, Move, formRMAndConstant, upTo32Bits, 0)                      // mov
	t.set(x86Opcode{Address, formBare, 0, special}, 0xC9)                         // leave
	t.set(x86Opcode{Trap, formBare, 0, 0}, 0xCC, 0xD6, 0xF4, map0F|0x0B)          // int3, undefined, hlt, ud2
	t.setSized(0xD0, Other, formRMAndConstant, 0, 0)                              // shifts
	t.setSized(0xD2, Other, formRMAndConstant, 0, 0)                              // shifts
	t.set(x86Opcode{Call, formRelative, 4, 0}, 0xE8)                              // call
	t.set(x86Opcode{Jump, formRelative, 4, 0}, 0xE9)                              // jmp
	t.set(x86Opcode{Jump, formRelative, 1, 0}, 0xEB)                              // jmp
	t.set(x86Opcode{Nop, formBare, 0, 0}, 0xF5, 0xF8, 0xF9)                       // cmc, clc, stc
	t.setSized(0xF6, Other, formRMAndConstant, 0, special)                        // test, not, neg, mul, div
	t.setSized(0xFE, Other, formRMAndConstant, 0, special)                        // inc, dec, call, jmp, push
	t.set(x86Opcode{Nop, formRegAndRM, 0, 0}, map0F|0x18, map0F|0x1F, map0F|0xAE) // prefetch, nop, fences
	t.setRange(x86Opcode{Select, formRegAndRM, 0, 0}, map0F|0x40, map0F|0x4F)     // cmov
	t.setRange(x86Opcode{Branch, formRelative, 4, 0}, map0F|0x80, map0F|0x8F)     // jcc
	t.setRange(x86Opcode{Other, formRMAndConstant, 0, 0}, map0F|0x90, map0F|0x9F) // setcc
	t.set(x86Opcode{Other, formRMAndReg, 0, flagsOnly}, map0F|0xA3)               // bt
	t.set(x86Opcode{Other, formRMAndReg, 0, 0}, map0F|0xAB, map0F|0xB3)           // bts, btr
	t.set(x86Opcode{Other, formRMAndConstant, 1, special}, map0F|0xBA)            // bt, bts, btr, btc
	t.set(x86Opcode{Other, formRegAndRM, 0, 0}, map0F|0xAF, map0F|0xB8)           // imul, popcnt
	t.set(x86Opcode{Other, formRegAndRM, 0, 0}, map0F|0xBC, map0F|0xBD)           // bsf, bsr
	t.setSized(map0F|0xB0, Other, formRMAndReg, 0, 0)                             // cmpxchg
	t.setSized(map0F|0xC0, Other, formRMAndReg, 0, 0)                             // xadd
	t.set(x86Opcode{Move, formRegAndRM, 0, byteSized}, map0F|0xB6)                // movzx
	t.set(x86Opcode{Move, formRegAndRM, 0, wordSized}, map0F|0xB7)                // movzx
	t.set(x86Opcode{Move, formRegAndRM, 0, byteSized | signExtends}, map0F|0xBE)  // movsx
	t.set(x86Opcode{Move, formRegAndRM, 0, wordSized | signExtends}, map0F|0xBF)  // movsx
	t.setRange(x86Opcode{Other, formLowBits, 0, 0}, map0F|0xC8, map0F|0xCF)       // bswap
	t.setVectorOpcodes()
	return t
}

func (t *x86Opcodes) setVectorOpcodes() {
	compute, computeWithByte := x86Opcode{Other, formRegAndRM, 0, floats}, x86Opcode{Other, formRegAndRM, 1, floats}
	t.setRange(compute, map0F|0x12, map0F|0x16)
	t.setRange(compute, map0F|0x51, map0F|0x6D)
	t.setRange(compute, map0F|0x74, map0F|0x76)
	t.setRange(compute, map0F|0xD1, map0F|0xFE)
	t.setRange(compute, map0F38, map0F38|0x41)
	t.setRange(computeWithByte, map0F3A|0x08, map0F3A|0x0F)
	t.set(computeWithByte, map0F|0x70, map0F|0xC2, map0F|0xC6, map0F3A|0x21)
	t.set(x86Opcode{Other, formRMAndReg, 0, floats}, map0F|0x13, map0F|0x17)                            // movlps, movhps
	t.set(x86Opcode{Other, formRegAndRM, 0, floats | special}, map0F|0x57, map0F|0xEF)                  // xorps, pxor
	t.set(x86Opcode{Move, formRegAndRM, 0, floats | special}, map0F|0x10, map0F|0x28, map0F|0x6F)       // movups, movsd, movdqu
	t.set(x86Opcode{Move, formRMAndReg, 0, floats | special}, map0F|0x11, map0F|0x29, map0F|0x7F)       // the same, to rm
	t.set(x86Opcode{Move, formRMAndReg, 0, floats | special}, map0F|0xD6)                               // movq
	t.set(x86Opcode{Move, formRegAndRM, 0, regIsFloat}, map0F|0x6E)                                     // movq
	t.set(x86Opcode{Move, formRMAndReg, 0, regIsFloat | special}, map0F|0x7E)                           // movq
	t.set(x86Opcode{Other, formRegAndRM, 0, regIsFloat}, map0F|0x2A)                                    // cvtsi2sd
	t.set(x86Opcode{Other, formRegAndRM, 0, rmIsFloat}, map0F|0x2C, map0F|0x2D, map0F|0x50, map0F|0xD7) // cvttsd2si, movmsk
	t.set(x86Opcode{Other, formRegAndRM, 0, floats | flagsOnly}, map0F|0x2E, map0F|0x2F, map0F38|0x17)  // ucomisd, ptest
	t.setRange(x86Opcode{Other, formRMAndConstant, 1, rmIsFloat}, map0F|0x71, map0F|0x73)               // shifts
	t.set(x86Opcode{Other, formRegAndRM, 1, regIsFloat}, map0F|0xC4, map0F3A|0x20, map0F3A|0x22)        // pinsr
	t.set(x86Opcode{Other, formRegAndRM, 1, rmIsFloat}, map0F|0xC5)                                     // pextrw
	t.setRange(x86Opcode{Other, formRMAndReg, 1, regIsFloat}, map0F3A|0x14, map0F3A|0x17)               // pextr
}
