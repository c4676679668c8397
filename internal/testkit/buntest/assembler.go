package buntest

// register is one of the processor's, by its own number.
type register int

// assembler writes the few instructions that compiled code needs here, for either architecture.
// The length of none depends on an address, so that addresses from one pass hold in the next.
type assembler struct {
	arm64 bool
	code  []byte
	registers
}

// registers are those to which Bun's compiler gives a role.
type registers struct {
	stack, instance, heap                 register
	result, this, callee, count, request  register
	leftPiece, rightPiece, scratch, spare register
	arguments                             []register
}

func newAssembler(arm64 bool) *assembler {
	if arm64 {
		return &assembler{arm64: true, registers: registers{31, 26, 25, 0, 8, 10, 9, 9, 11, 12, 16, 15, []register{0, 1, 2, 3}}}
	}
	return &assembler{registers: registers{4, 13, 14, 0, 0, 8, 10, 7, 0, 2, 11, 12, []register{7, 6, 2, 1}}}
}

const noIndex register = -1

func (a *assembler) word(w int) { a.code = appendU32(a.code, w) }

// x86 writes an instruction with two registers.
func (a *assembler) x86(opcode byte, reg, rm register) {
	a.code = append(a.code, byte(0x48|reg>>3<<2|rm>>3), opcode, byte(0xC0|reg&7<<3|rm&7))
}

// x86Memory writes an instruction with a register and [base + index<<shift + offset].
func (a *assembler) x86Memory(wide bool, opcode string, reg, base, index register, shift, offset int) {
	const none = 4
	index = choose(index == noIndex, none, index)
	a.code = append(append(a.code, byte(choose[register](wide, 0x48, 0x40)|reg>>3<<2|index>>3<<1|base>>3)), opcode...)
	a.code = append(a.code, byte(0x84|reg&7<<3), byte(register(shift)<<6|index&7<<3|base&7))
	a.word(offset)
}

func (a *assembler) set(to register, value uint64) {
	if !a.arm64 {
		a.code = le.AppendUint64(append(a.code, byte(0x48|to>>3), byte(0xB8|to&7)), value)
		return
	}
	for part := range 4 {
		a.word(choose(part == 0, 0xD2800000, 0xF2800000) | part<<21 | int(value>>(16*part)&0xFFFF)<<5 | int(to))
	}
}

func (a *assembler) copy(to, from register) {
	if a.arm64 {
		a.word(0xAA0003E0 | int(from)<<16 | int(to))
	} else {
		a.x86(0x8B, to, from)
	}
}

// offset puts base + distance in a register.
func (a *assembler) offset(to, base register, distance int) {
	if !a.arm64 {
		a.x86Memory(true, "\x8D", to, base, noIndex, 0, distance)
		return
	}
	operation, size := choose(distance < 0, 0xD1000000, 0x91000000), max(distance, -distance)
	a.word(operation | 1<<22 | size>>12<<10 | int(base)<<5 | int(to))
	a.word(operation | size&0xFFF<<10 | int(to)<<5 | int(to))
}

// sum puts base + index<<shift in a register.
func (a *assembler) sum(to, base, index register, shift int) {
	if a.arm64 {
		a.word(0x8B000000 | int(index)<<16 | shift<<10 | int(base)<<5 | int(to))
	} else {
		a.x86Memory(true, "\x8D", to, base, index, shift, 0)
	}
}

// The ways to access memory: the opcode on x86-64, and on arm64 with an offset of 0.
type access struct {
	wide   bool
	opcode string
	arm64  int
}

var (
	load16       = access{false, "\x0F\xB7", 0x79400000}
	load32       = access{false, "\x8B", 0xB9400000}
	loadSigned32 = access{true, "\x63", 0xB9800000}
	load64       = access{true, "\x8B", 0xF9400000}
	store64      = access{true, "\x89", 0xF9000000}
)

func (a *assembler) memory(how access, value, base register, offset int) {
	const address = 17
	switch size := 1 << (how.arm64 >> 30); {
	case !a.arm64:
		a.x86Memory(how.wide, how.opcode, value, base, noIndex, 0, offset)
	case offset >= 0 && offset/size < 1<<12:
		a.word(how.arm64 | offset/size<<10 | int(base)<<5 | int(value))
	default:
		a.offset(address, base, offset)
		a.word(how.arm64 | address<<5 | int(value))
	}
}

// element loads [base + index<<shift], where the shift is 0 or fits the size.
func (a *assembler) element(how access, to, base, index register, shift int) {
	const withOffset, withRegister = 1 << 24, 0x206800
	if a.arm64 {
		a.word(how.arm64&^withOffset | withRegister | int(index)<<16 | min(shift, 1)<<12 | int(base)<<5 | int(to))
	} else {
		a.x86Memory(how.wide, how.opcode, to, base, index, shift, 0)
	}
}

func (a *assembler) compare(left, right register) {
	if a.arm64 {
		a.word(0xEB00001F | int(right)<<16 | int(left)<<5)
	} else {
		a.x86(0x3B, left, right)
	}
}

// transfer is a way to go to another place: its opcode on x86-64, and its bits and the place of its distance on arm64.
type transfer struct {
	opcode             string
	arm64, shift, mask int
}

var (
	call          = transfer{"\xE8", 0x94000000, 0, 1<<26 - 1}
	jump          = transfer{"\xE9", 0x14000000, 0, 1<<26 - 1}
	branchIfEqual = transfer{"\x0F\x84", 0x54000000, 5, 1<<19 - 1}
)

func (a *assembler) goTo(how transfer, target int) {
	if a.arm64 {
		a.word(how.arm64 | (target-len(a.code))/4&how.mask<<how.shift)
		return
	}
	a.code = append(a.code, how.opcode...)
	a.word(target - len(a.code) - 4)
}

func (a *assembler) jumpTo(address register) {
	if a.arm64 {
		a.word(0xD61F0000 | int(address)<<5)
	} else {
		a.x86(0xFF, 4, address)
	}
}

func (a *assembler) ret()  { a.code = append(a.code, choose(a.arm64, "\xC0\x03\x5F\xD6", "\xC3")...) }
func (a *assembler) trap() { a.code = append(a.code, choose(a.arm64, "\x00\x00\x00\x00", "\xF4")...) }
