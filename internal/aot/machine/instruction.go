// Package machine decodes x86-64 and arm64 into one small set of instructions.
// It tells how values move between registers and memory, and nothing of arithmetic.
package machine

// Op is what an instruction does.
type Op uint8

// The operations. Those from Call on transfer control, and those from Branch on end a basic block.
const (
	Invalid Op = iota
	// CompareByte is Compare for a byte in memory, which is never a value of the program.
	CompareByte
	// Nop changes no register and no memory. It can test bits.
	Nop
	// Move copies B to To. The four after it are its usual cases, which are told apart once here and not at each use.
	Move
	Copy  // from a register to a register
	Set   // from an immediate to a register
	Load  // from memory to a register, without a Step
	Store // from a register to memory, without a Step
	// MovePair copies two neighbouring words: from memory to To and Second, or from B and Second to memory.
	MovePair
	// Address puts the address of the memory operand in To.
	Address
	// Add, Or and Subtract combine A with B shifted left by Shift.
	Add
	Or
	Subtract
	// ShiftLeft and ShiftRight shift A by Value bits.
	ShiftLeft
	ShiftRight
	// Insert replaces the 16 bits of To that start at bit Shift with Value.
	Insert
	// Select copies either A or B to To.
	Select
	// Exchange swaps A and B.
	Exchange
	// Compare sets the flags from A minus B.
	Compare
	// Other computes To, and Second if there is one, from A and B in some other way.
	Other
	// Data is a small number among arm64 instructions. It traps, unless the call before it steps over it.
	Data

	// Call calls the code at Value.
	Call
	// CallIndirect calls the address in B.
	CallIndirect
	// BranchOut is for the user of this package: a Branch that leaves its function.
	BranchOut
	// Branch goes to Value, or on to the next instruction.
	Branch
	// Jump goes to Value.
	Jump
	// JumpIndirect goes to the address in B.
	JumpIndirect
	// TailCall is for the user of this package: a Jump that leaves its function.
	TailCall
	Return
	Trap
)

// IsMove reports whether an operation is Move or one of its cases.
func (op Op) IsMove() bool { return op >= Move && op <= Store }

// StepSize is the unit of Instruction.Step.
const StepSize = 8

// Register numbers the general registers as the processor does, and then the floating-point ones.
type Register uint8

// MaxRegisters is the most registers that an architecture has.
const MaxRegisters = 64

// What an operand can be, besides a register.
const (
	None Register = MaxRegisters + iota
	// Immediate is the instruction's Value.
	Immediate
	// Memory is what lies at Base + Index<<Shift + Offset.
	Memory
	// Code, as a Base, is the first byte of the code.
	Code
)

// Instruction is one decoded instruction.
type Instruction struct {
	Op Op
	// Size is how many bytes an operand has.
	Size uint8
	// Signed is set for a move that extends the sign.
	Signed bool

	To, Second, A, B Register
	Base, Index      Register
	Shift            uint8
	// Step is how many words are added to Base after the access, as by a push or a pop.
	Step   int8
	Offset int32
	// Value is an immediate operand, or the offset in the code that a call or jump goes to.
	Value int64
}

// reset leaves no operand.
func (in *Instruction) reset() {
	*in = Instruction{To: None, Second: None, A: None, B: None, Base: None, Index: None}
}

// simplify is the last step of decoding.
func (in *Instruction) simplify() {
	switch {
	case in.Op == Other && in.To == None:
		in.Op = Nop
	case in.Op == Compare && in.Size == 1 && in.A == Memory:
		in.Op = CompareByte
	case in.Op != Move || in.Step != 0:
	case in.To == Memory && in.B < None:
		in.Op = Store
	case in.To >= None:
	case in.B < None:
		in.Op = Copy
	case in.B == Immediate:
		in.Op = Set
	case in.B == Memory:
		in.Op = Load
	}
}

// Architecture is a decoder, and the registers that Bun's compiler gives a fixed role.
type Architecture struct {
	Name string
	// Decode reads the instruction at an offset in code, and returns the offset of the next. Its Op is Invalid if there is none.
	// It is not safe for concurrent use: each goroutine needs a Copy.
	Decode func(code []byte, at int, in *Instruction) int
	// Copy returns the same architecture with a decoder of its own.
	Copy func() *Architecture
	// Alignment divides the offset of every instruction.
	Alignment int
	// ReturnAddressSize is how many bytes a call pushes.
	ReturnAddressSize int
	// Registers counts them all, and FirstFloat is the first that is not general.
	Registers  int
	FirstFloat Register

	Stack, Frame Register
	// Link holds the return address, where a register does.
	Link Register
	// Instance points to the state of the running program, and Heap to the start of its heap.
	Instance, Heap Register
	// NumberTag and NotCellMask hold the constants of those names, where registers do.
	NumberTag, NotCellMask Register

	Result Register
	// This, Callee and Count go with a call of a closure. Count also gives a stub its name or site.
	This, Callee, Count Register
	// Arguments are those of a direct call. A call of a closure uses the first ClosureArguments, and then the stack.
	Arguments        []Register
	ClosureArguments int
	// Request tells the stub for constant arrays which one to make.
	Request Register
	// Pieces is the order of the registers in which a concatenation takes its operands.
	Pieces []Register
	// Preserved has a bit for each register that a call leaves as it is.
	Preserved uint64
}

func setOf(registers ...Register) (set uint64) {
	for _, register := range registers {
		set |= 1 << register
	}
	return set
}
