package aot

import (
	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// run executes a block, and hands the state on to the blocks that it leads to.
func (w *walker) run(b *block) {
	w.running = nil
	instructions := w.instructions[b.first:b.end]
	for i := range instructions {
		in := &instructions[i]
		w.offset = int(in.offset)
		// The usual moves are repeated from step, which spares them a second dispatch.
		switch in.Op {
		case machine.Nop, machine.Trap:
		case machine.Copy:
			w.registers[in.To&registerMask] = narrowed(w.registers[in.B&registerMask], in.Size)
		case machine.Set:
			w.registers[in.To&registerMask] = w.constant(in.Value)
		case machine.Load:
			w.registers[in.To&registerMask] = narrowed(w.load(&in.Instruction, int(in.Offset)), in.Size)
		case machine.Store:
			w.store(&in.Instruction, int(in.Offset), narrowed(w.registers[in.B&registerMask], in.Size))
		case machine.Compare:
			w.compare(w.read(&in.Instruction, in.A), w.read(&in.Instruction, in.B))
		case machine.Call:
			w.call(in)
		case machine.Branch:
			w.handOn(b, in.Value, false)
		case machine.Jump:
			w.handOn(b, in.Value, true)
		case machine.CallIndirect:
			w.returnWith(unknown)
		case machine.BranchOut:
			before := w.registers
			w.call(in)
			w.noteReturn()
			w.registers = before
		case machine.TailCall:
			w.call(in)
			w.noteReturn()
		case machine.Return:
			w.noteReturn()
		case machine.JumpIndirect:
			w.once(nodeReturn, unknown, unknown)
		default:
			w.step(&in.Instruction)
		}
	}
	if instructions[len(instructions)-1].Op <= machine.Branch {
		w.handOn(b, int64(b.end), true)
	}
}

func (w *walker) noteReturn() { w.once(nodeReturn, w.value(w.registers[w.arch.Result]), unknown) }

// narrowed returns what is left of a value in a register or a field of some size. The low half of a boxed integer is the integer.
func narrowed(value word, size uint8) word {
	if value.tag() == tagInteger && size <= 4 {
		return tagRaw.with(value.signed())
	}
	return value
}

// registerMask spares the test of an index into walker.registers.
const registerMask = 2*machine.MaxRegisters - 1

// step executes an instruction that does not transfer control.
func (w *walker) step(in *machine.Instruction) {
	switch in.Op {
	case machine.Move, machine.Copy, machine.Set, machine.Load, machine.Store:
		w.write(in, in.To, w.read(in, in.B))
	case machine.Other:
		w.look(w.registers[in.A&registerMask])
		w.look(w.registers[in.B&registerMask])
		w.forget(in, in.To)
		w.forget(in, in.Second)
	case machine.Address:
		w.write(in, in.To, w.addressOf(in))
	case machine.Add, machine.Or, machine.Subtract:
		w.combine(in)
	case machine.MovePair:
		w.movePair(in)
	case machine.Insert:
		value := unknown
		if bits, known := w.bitsOf(w.read(in, in.A)); known {
			value = w.constant(stubs.Inserted(bits, in))
		}
		w.write(in, in.To, value)
	case machine.Select:
		w.write(in, in.To, w.join(w.read(in, in.A), w.read(in, in.B)))
	case machine.Exchange:
		a, b := w.read(in, in.A), w.read(in, in.B)
		w.write(in, in.A, b)
		w.write(in, in.B, a)
	case machine.ShiftLeft:
		w.write(in, in.To, w.scaledSum(machine.None, tagRaw.with(0), w.read(in, in.A), uint8(in.Value), 0))
	case machine.ShiftRight:
		// A pointer is the same value in 32 bits.
		value := w.read(in, in.A)
		if in.Value != stubs.PointerShift || value.tag() == tagRaw {
			value = unknown
		}
		w.write(in, in.To, value)
	}
	if in.Step != 0 {
		w.registers[in.Base&registerMask] = moved(w.registers[in.Base&registerMask], machine.StepSize*int(in.Step))
	}
}

func (w *walker) read(in *machine.Instruction, operand machine.Register) word {
	switch {
	case operand < machine.None:
		return w.registers[operand]
	case operand == machine.Immediate:
		return w.constant(in.Value)
	case operand == machine.Memory:
		return w.load(in, int(in.Offset))
	}
	return unknown
}

func (w *walker) write(in *machine.Instruction, operand machine.Register, value word) {
	value = narrowed(value, in.Size)
	switch {
	case operand < machine.None:
		w.registers[operand] = value
	case operand == machine.Memory:
		w.store(in, int(in.Offset), value)
	}
}

// forget is write for an unknown value. Arithmetic on memory is on counters and flags, and is no store.
func (w *walker) forget(in *machine.Instruction, operand machine.Register) {
	switch {
	case operand < machine.None:
		w.registers[operand] = unknown
	case operand == machine.Memory && w.registers[in.Base&registerMask].tag() == tagFrame:
		w.store(in, int(in.Offset), unknown)
	}
}

func (w *walker) movePair(in *machine.Instruction) {
	first, second := int(in.Offset), int(in.Offset)+int(in.Size)
	if in.To == machine.Memory {
		w.store(in, first, w.read(in, in.B))
		w.store(in, second, w.read(in, in.Second))
		return
	}
	a, b := w.load(in, first), w.load(in, second)
	w.write(in, in.To, a)
	w.write(in, in.Second, b)
}
