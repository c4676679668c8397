package stubs

import (
	"slices"

	"ccassay/internal/aot/machine"
)

// longestPath is how many instructions of a routine are followed.
const longestPath = 160

// path is one way through a routine, executed with its inputs left as unknowns.
type path struct {
	arch      *machine.Architecture
	registers [machine.MaxRegisters]term
	onEntry   []term
	atoms     []atom
	// events are the loads, stores, sums and comparisons, in order.
	events []event
	outcome
}

type outcome struct {
	// reads has a bit for each input that was looked at, and not just moved.
	reads uint64
	// forks counts the branches that were passed, and firstFork is where the first one leads.
	forks, firstFork int
	// end is how the path ended.
	end machine.Op
	// target is where the first indirect call or jump went.
	target    term
	hasTarget bool
	// callsClosure is set by a jump to the code of the closure in the callee register.
	callsClosure bool
}

type eventKind uint8

const (
	loaded eventKind = iota
	stored
	added
	compared
)

// event has an address in a and the value in b, or else the two operands.
type event struct {
	kind eventKind
	a, b term
	// register is the base of an access, or the second operand of a sum or a comparison.
	register machine.Register
}

func (p *path) reset(arch *machine.Architecture) {
	if p.arch == nil {
		p.arch, p.atoms = arch, []atom{{register: machine.None}}
		for r := range machine.Register(arch.Registers) {
			p.onEntry = append(p.onEntry, p.newAtom(atom{kind: atomInput, register: r}))
		}
		// The heap starts at a multiple of 4 GiB, so the compiler also uses its register for a 32-bit zero.
		p.onEntry[arch.Heap] = constant(0)
		if arch.NumberTag != machine.None {
			p.onEntry[arch.NumberTag] = constant(NumberTag)
		}
	}
	copy(p.registers[:], p.onEntry)
	p.atoms, p.events, p.outcome = p.atoms[:1+arch.Registers], p.events[:0], outcome{}
}

// trace follows a routine. It takes the branches whose numbers are in turns, and falls through the others.
func (l *Library) trace(at int, turns ...int) *path {
	p := &l.scratch
	p.reset(l.arch)
	var in machine.Instruction
	for range longestPath {
		if !l.Contains(at) {
			break
		}
		at = l.arch.Decode(l.code, at, &in)
		p.step(&in)
		switch in.Op {
		case machine.Branch:
			if p.forks == 0 {
				p.firstFork = int(in.Value)
			}
			if slices.Contains(turns, p.forks) {
				at = int(in.Value)
			}
			p.forks++
		case machine.Jump:
			at = int(in.Value)
		case machine.Return, machine.JumpIndirect, machine.Trap, machine.Data, machine.Invalid:
			p.end = in.Op
			return p
		}
	}
	return p
}

func (p *path) address(in *machine.Instruction) term {
	address := constant(int64(in.Offset))
	switch in.Base {
	case machine.None:
	case machine.Code:
		return p.derive()
	default:
		address = p.sum(p.registers[in.Base], address, 0)
	}
	if in.Index == machine.None {
		return address
	}
	return p.scaledSum(in.Base, address, p.registers[in.Index], in.Shift)
}

// scaledSum sees through the widening of a 32-bit pointer, which leaves it the same value.
func (p *path) scaledSum(base machine.Register, a, b term, shift uint8) term {
	if base == p.arch.Heap && shift == PointerShift && a == constant(0) {
		return b
	}
	return p.sum(a, b, shift)
}

func (p *path) load(in *machine.Instruction, address term) term {
	if address == p.sum(p.instance(), constant(FieldNumberTag), 0) {
		return constant(NumberTag)
	}
	for _, e := range slices.Backward(p.events) {
		if e.kind == stored && e.a == address {
			return e.b
		}
	}
	value := p.newAtom(atom{kind: atomLoad, register: machine.None, size: in.Size, signed: in.Signed, address: address})
	p.events = append(p.events, event{loaded, address, value, in.Base})
	return value
}

func (p *path) read(in *machine.Instruction, operand machine.Register) term {
	switch operand {
	case machine.None:
		return p.derive()
	case machine.Immediate:
		return constant(in.Value)
	case machine.Memory:
		return p.load(in, p.address(in))
	}
	return p.registers[operand]
}

func (p *path) write(in *machine.Instruction, operand machine.Register, value term) {
	switch operand {
	case machine.None:
	case machine.Memory:
		p.events = append(p.events, event{stored, p.address(in), value, in.Base})
	default:
		if value.isConstant() && in.Size == 4 {
			value.offset = int64(uint32(value.offset))
		}
		p.registers[operand] = value
	}
}
