package stubs

import "ccassay/internal/aot/machine"

func (p *path) step(in *machine.Instruction) {
	if !in.Op.IsMove() && in.Op != machine.MovePair {
		p.look(in.A)
		p.look(in.B)
	}
	p.look(in.Base)
	switch in.Op {
	case machine.Move, machine.Copy, machine.Set, machine.Load, machine.Store:
		p.write(in, in.To, p.read(in, in.B))
	case machine.MovePair:
		p.movePair(in)
	case machine.Address:
		p.write(in, in.To, p.address(in))
	case machine.Add, machine.Or, machine.Subtract:
		p.write(in, in.To, p.combine(in))
	case machine.Insert:
		p.write(in, in.To, constant(Inserted(p.read(in, in.A).offset, in)))
	case machine.Exchange:
		a, b := p.read(in, in.A), p.read(in, in.B)
		p.write(in, in.A, b)
		p.write(in, in.B, a)
	case machine.Compare, machine.CompareByte:
		p.events = append(p.events, event{compared, p.read(in, in.A), p.read(in, in.B), in.B})
	case machine.Select:
		// A routine selects only to give a missing argument its default.
		p.write(in, in.To, p.read(in, in.A))
	case machine.Other, machine.ShiftLeft, machine.ShiftRight:
		p.compute(in)
	case machine.Call:
		p.registers[p.arch.Result] = p.newAtom(atom{kind: atomResult, register: machine.None})
	case machine.CallIndirect, machine.JumpIndirect:
		p.leave(in)
	}
	if in.Step != 0 {
		p.registers[in.Base].offset += machine.StepSize * int64(in.Step)
	}
}

func (p *path) look(r machine.Register) {
	if r < machine.None {
		p.reads |= 1 << p.input(p.registers[r].base)
	}
}

// Inserted applies an Insert instruction to a constant.
func Inserted(value int64, in *machine.Instruction) int64 {
	const fieldMask = 1<<16 - 1
	return value&^(fieldMask<<in.Shift) | in.Value<<in.Shift
}

func (p *path) compute(in *machine.Instruction) {
	a, b := p.read(in, in.A), constant(0)
	if in.B != machine.None {
		b = p.read(in, in.B)
	}
	if in.A < p.arch.FirstFloat && in.B >= p.arch.FirstFloat && in.B < machine.None {
		a = b // a conversion does not read its destination
	}
	p.write(in, in.To, p.derive(a, b))
	p.write(in, in.Second, p.derive())
}

func (p *path) movePair(in *machine.Instruction) {
	first := p.address(in)
	second := p.sum(first, constant(int64(in.Size)), 0)
	if in.To == machine.Memory {
		p.events = append(p.events, event{stored, first, p.read(in, in.B), in.Base}, event{stored, second, p.read(in, in.Second), in.Base})
		return
	}
	p.write(in, in.To, p.load(in, first))
	p.write(in, in.Second, p.load(in, second))
}

func (p *path) combine(in *machine.Instruction) term {
	a, b, shift := p.read(in, in.A), p.read(in, in.B), in.Shift
	if in.A == machine.Memory || in.B == machine.Memory {
		shift = 0
	}
	switch {
	case in.Op == machine.Subtract && b.isConstant():
		b.offset = -b.offset
	case in.Op == machine.Subtract:
		return p.derive(a, b)
	default:
		p.events = append(p.events, event{added, a, b, in.B})
	}
	return p.scaledSum(in.A, a, b, shift)
}

// leave notes where an indirect call or jump goes. A call into the runtime keeps only the preserved registers.
func (p *path) leave(in *machine.Instruction) {
	target := p.read(in, in.B)
	for _, part := range [...]atomID{target.base, target.index} {
		closure, ok := p.loadedFrom(term{base: part}, ClosureEntryAt)
		p.callsClosure = p.callsClosure || ok && closure == p.registers[p.arch.Callee]
	}
	if !p.hasTarget {
		p.target, p.hasTarget = target, true
	}
	if in.Op == machine.JumpIndirect {
		return
	}
	for r := range p.arch.Registers {
		if p.arch.Preserved>>r&1 == 0 {
			p.registers[r] = p.derive()
		}
	}
	p.registers[p.arch.Result] = p.newAtom(atom{kind: atomResult, register: machine.None})
}
