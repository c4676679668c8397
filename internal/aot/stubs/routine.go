package stubs

import "ccassay/internal/aot/machine"

// Action is what a routine does that matters to the program's meaning.
type Action uint8

// The actions, each with its Operands.
const (
	// Plain only moves values, or computes something that is not followed.
	Plain Action = iota
	// Throw never returns.
	Throw
	// Read gets property Number of a receiver.
	Read
	// Write sets property Number of a receiver to a value.
	Write
	// WriteField sets a field of a receiver to a value. Number is where its record is in the receiver's layout.
	WriteField
	// Index gets the property of a receiver that a computed key names.
	Index
	// CallMethod calls method Number of a receiver, with Number and Count as for Read and CallValue.
	CallMethod
	// CallValue calls a callee with a receiver. It has Count arguments.
	CallValue
	// Construct is CallValue for new. The callee is also the first argument.
	Construct
	// Allocate makes an object of allocation Number. With an operand, it is built at that address in the frame.
	Allocate
	// Closure makes closure Number, likewise.
	Closure
	// LazyClosure gets closure Number, which captures nothing and is made once.
	LazyClosure
	// Concatenate joins its pieces.
	Concatenate
	// Array makes an array of its elements.
	Array
	// ConstantArray makes the array of request Number.
	ConstantArray
	// Append adds a value to an array, and AppendAll the elements of another.
	Append
	AppendAll
	// Clone copies a source into a new object, and Spread into a target that comes first.
	Clone
	Spread
	// Regexp makes a regular expression from its number and its flags.
	Regexp
	// CompareText compares a subject with Count bytes of the image's text, at offset Number.
	CompareText
	// CompareShortText compares a subject with the Count bytes of Number.
	CompareShortText
	// CompareValues compares two values.
	CompareValues
	// Operation calls operation Number of the runtime, and SlowPath does so while keeping all other registers.
	Operation
	SlowPath

	// Actions counts them.
	Actions
)

// Routine is a summary of a piece of shared code that has branches.
// All its operands stand for the registers as they are on entry.
type Routine struct {
	Action   Action
	Operands []Operand
	Number   Operand
	Count    Operand
	// BySite is set where Number is a site. Otherwise it is a name.
	BySite bool
	// SkipsWord is set if the routine takes a number from behind its call, which on arm64 is no instruction.
	SkipsWord bool
	// Result receives what the action yields.
	Result machine.Register
	// Outputs are the registers that get a known value, and Lost has a bit for each that gets an unknown one.
	Outputs []Output
	Lost    uint64
	// Reads has a bit for each register whose value the routine looks at.
	Reads uint64
	// Stores are writes to an object: to the one that the action makes, if their Base is Unknown.
	Stores []Store
}

// Output is a value that a routine leaves in a register.
type Output struct {
	Register machine.Register
	Value    Operand
}

// Store is a value that a routine writes at an offset from a base.
type Store struct {
	Base, Value Operand
	Offset      int32
}

// Operand says how a value follows from the registers.
type Operand struct {
	Kind     OperandKind
	Register machine.Register
	Value    int64
}

// OperandKind is the kind of an Operand.
type OperandKind uint8

// The kinds of operand.
const (
	Unknown OperandKind = iota
	// Constant is Value.
	Constant
	// Input is Register plus Value.
	Input
	// Literal is the literal whose number is Register plus Value.
	Literal
	// Key is the string in the key cell whose number is in Register.
	Key
	// BoxedInteger and BoxedDouble are the number in Register, as a JavaScript value.
	BoxedInteger
	BoxedDouble
)

func input(r machine.Register) Operand { return Operand{Kind: Input, Register: r} }

func fixed(value int64) Operand { return Operand{Kind: Constant, Value: value} }

func (l *Library) operand(p *path, t term) Operand {
	whole, a := p.atomOf(t.withoutOffset()), p.atomOf(t)
	table, number, isEntry := p.tableEntry(a)
	switch {
	case t.isConstant():
		return fixed(t.offset)
	case t.offset == NumberTag && whole.kind == atomInput:
		return Operand{Kind: BoxedInteger, Register: whole.register}
	case t.offset == NumberTag && whole.register >= l.arch.FirstFloat && whole.register != machine.None:
		return Operand{Kind: BoxedDouble, Register: whole.register}
	case whole.kind == atomInput:
		return Operand{Kind: Input, Register: whole.register, Value: t.offset}
	case isEntry && table == l.Offsets.Keys && table != 0:
		return Operand{Kind: Key, Register: number}
	case a.size == 4 && a.address.base == p.instance().base && a.address.shift == 2 && number != machine.None && a.address.offset == l.Offsets.Literals:
		return Operand{Kind: Literal, Register: number}
	}
	return Operand{}
}

func (l *Library) fixedRoles() uint64 {
	a := l.arch
	return 1<<a.Stack | 1<<a.Frame | 1<<a.Instance | 1<<a.Heap | 1<<a.NumberTag | 1<<a.NotCellMask | 1<<a.Link
}

// noteRegisters records what a path leaves in the registers.
func (l *Library) noteRegisters(p *path, r *Routine) {
	for register := range machine.Register(l.arch.Registers) {
		value := p.registers[register]
		if value == inputOf(register) || l.fixedRoles()>>register&1 != 0 {
			continue
		}
		// A constant is only what this path yields: another path has another.
		if operand := l.operand(p, value); operand.Kind > Constant && operand.Value == 0 {
			r.Outputs = append(r.Outputs, Output{register, operand})
		} else {
			r.Lost |= 1 << register
		}
	}
}

// noteStores records the values that a path writes into an object that it was given, or into made.
func (l *Library) noteStores(p *path, r *Routine, made term) {
	for _, e := range p.events {
		if e.kind != stored || e.a.index != 0 || e.a.base == inputOf(l.arch.Stack).base {
			continue
		}
		store := Store{Base: l.operand(p, e.a.withoutOffset()), Value: l.operand(p, e.b), Offset: int32(e.a.offset)}
		switch {
		case store.Value.Kind <= Constant:
		case e.a.withoutOffset() == made:
			store.Base = Operand{}
			r.Stores = append(r.Stores, store)
		case store.Base.Kind == Input:
			r.Stores = append(r.Stores, store)
		}
	}
}

// holder returns a register that holds a value at the end of a path, preferring the usual one for results.
func (p *path) holder(matches func(term) bool) machine.Register {
	if !matches(p.registers[p.arch.Result]) {
		for register, value := range p.registers[:p.arch.Registers] {
			if matches(value) {
				return machine.Register(register)
			}
		}
		return machine.None
	}
	return p.arch.Result
}

// find returns the first event of a kind that matches.
func (p *path) find(kind eventKind, matches func(event) bool) (event, bool) {
	for _, e := range p.events {
		if e.kind == kind && matches(e) {
			return e, true
		}
	}
	return event{}, false
}

func (p *path) has(kind eventKind, matches func(event) bool) bool {
	_, found := p.find(kind, matches)
	return found
}

func (p *path) loadsField(field int64) bool {
	return p.has(loaded, func(e event) bool { return e.a.withoutOffset() == p.instance() && e.a.offset == field })
}
