package aot

import "ccassay/internal/aot/machine"

// entry is a place at which a function is called. A function starts with moves that
// take its arguments from where a closure gets them, and a direct call skips those.
type entry struct {
	function int
	// receiver and arguments are the registers that hold them here, or None.
	receiver  machine.Register
	arguments [positionThis]machine.Register
	count     int
	captures  []capture
}

// capture is a register that holds what a closure would keep at an offset.
type capture struct {
	offset   int
	register machine.Register
}

// readOpenings copies the moves with which each function starts. A caller that
// read them in place would bring all the code back into memory, page by page.
func (p *program) readOpenings() error {
	const longest, keptInMemory = 128, 16 << 20
	arch, discarded := p.arch.Copy(), 0
	p.firstOpenings = make([]uint32, 1, len(p.starts))
	var in machine.Instruction
	for function := range p.functionCount() {
		start, limit := p.extentOf(function)
		end := start
		for end < min(limit, start+longest) {
			next := arch.Decode(p.code, end, &in)
			if in.Op != machine.Copy && in.Op != machine.Load && (in.Op != machine.MovePair || in.To == machine.Memory) {
				break
			}
			end = next
		}
		p.openings = append(p.openings, p.code[start:end]...)
		p.firstOpenings = append(p.firstOpenings, uint32(len(p.openings)))
		if end-discarded > keptInMemory {
			p.discard(p.code[discarded:end])
			discarded = end
		}
	}
	return nil
}

func (w *walker) entryAt(function, target int) *entry {
	e := w.entries[target]
	if e == nil {
		e = w.readEntry(function, target-int(w.starts[function]))
		w.entries[target] = e
	}
	return e
}

// readEntry executes the moves that an entry skips, to see where each parameter ends up.
func (p *program) readEntry(function, skipped int) *entry {
	var registers [2 * machine.MaxRegisters]word
	var in machine.Instruction
	p.setParameters(&registers, function)
	start, closure := int(p.firstOpenings[function]), parameter(function, positionClosure)
	for at := start; at < min(start+skipped, int(p.firstOpenings[function+1])); {
		at = p.arch.Decode(p.openings, at, &in)
		first, second := unknown, unknown
		switch {
		case in.Op == machine.Copy:
			first, registers[in.B] = registers[in.B], unknown
		case registers[in.Base] == closure:
			first, second = tagRaw.with(int(in.Offset)), tagRaw.with(int(in.Offset)+int(in.Size))
		}
		registers[in.To], registers[in.Second] = first, second
	}
	e := &entry{function: function, receiver: machine.None}
	e.assign(registers[:p.arch.Registers])
	return e
}

func (e *entry) assign(registers []word) {
	for position := range e.arguments {
		e.arguments[position] = machine.None
	}
	for r, content := range registers {
		_, position := content.parameter()
		switch {
		case content.tag() == tagRaw:
			e.captures = append(e.captures, capture{content.signed(), machine.Register(r)})
		case content.tag() != tagParameter || position == positionClosure:
		case position == positionThis:
			e.receiver = machine.Register(r)
		default:
			e.arguments[position], e.count = machine.Register(r), max(e.count, position+1)
		}
	}
}
