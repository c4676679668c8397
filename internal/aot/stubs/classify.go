package stubs

import "ccassay/internal/aot/machine"

// What the engine keeps where, in a cell of its heap.
const (
	cellTypeAt       = 5
	ClosureEntryAt   = 8
	ElementsAt       = 8 // an array's pointer to its elements
	stringContentsAt = 8
	stringLengthAt   = 4 // in the contents
	ShapeAt          = 12
	lastIndexAt      = 24 // in a regular expression

	typeFunction = 0x26
	typeArray    = 0x30
	typeObject   = 0x61
)

// earlyForks is how many of a routine's first branches are tried when its usual path tells nothing.
const earlyForks = 4

// classify summarises a routine. Its straight path is its fast one, and says
// what becomes of the registers. That path can be a short cut, as for the
// length of an array: then one of the first branches leads to the general case.
func (l *Library) classify(at int) *Routine {
	p := l.trace(at)
	r := &Routine{Result: machine.None, Reads: p.reads &^ l.fixedRoles()}
	l.noteRegisters(p, r)
	if p.throws() {
		return &Routine{Action: Throw}
	}
	if l.matchCreation(p, r) || l.matchString(p, r) {
		return r
	}
	fast := *r
	l.matchOther(p, &fast)
	for turn := -1; turn < earlyForks; turn++ {
		p = l.trace(at, turn)
		if l.matchAccess(p, r) {
			l.countArguments(at, turn, r)
			return r
		}
		if fast.Action == Plain && l.matchIndex(p, r) {
			return r
		}
	}
	return &fast
}

// throws recognises the routines that save the whole machine for the unwinder, and the one for a full stack.
func (p *path) throws() bool {
	return p.has(stored, func(e event) bool { return e.b == p.instance() }) || p.loadsField(fieldHardStackLimit)
}

// typeTest reports whether the path checks that the cell in an input register has a type.
func (p *path) typeTest(register machine.Register, cellType int64) bool {
	first, _ := p.find(compared, func(e event) bool {
		cell, ok := p.loadedFrom(e.a, cellTypeAt)
		return ok && cell == inputOf(register)
	})
	return first.b == constant(cellType)
}

// matchOther recognises what is left when a routine neither makes a value nor uses a property.
func (l *Library) matchOther(p *path, r *Routine) {
	first, second, third := l.arch.Arguments[1], l.arch.Arguments[2], l.arch.Arguments[3]
	writesElement := func(e event) bool {
		array, ok := p.loadedFrom(term{base: e.a.base}, ElementsAt)
		return ok && array == inputOf(first) && p.atoms[e.a.index].kind == atomLoad
	}
	switch {
	case p.typeTest(first, typeObject) && p.has(added, func(e event) bool { return e.a == inputOf(third) && e.b == inputOf(second) }):
		r.Action, r.Operands, r.Result = Clone, []Operand{input(first)}, l.arch.Result
	case p.typeTest(second, typeArray) && p.has(loaded, func(e event) bool { return e.a == p.sum(inputOf(first), constant(ElementsAt), 0) }):
		r.Action, r.Operands = AppendAll, []Operand{input(first), input(second)}
	case p.has(stored, writesElement):
		store, _ := p.find(stored, writesElement)
		r.Action, r.Operands = Append, []Operand{input(first), l.operand(p, store.b)}
	case len(p.events) > 0 && p.events[0] == event{compared, inputOf(l.arch.Result), inputOf(first), first}:
		r.Action, r.Operands = CompareValues, []Operand{input(l.arch.Result), input(first)}
	case l.isSpread(p, r):
		r.Action, r.Operands = Spread, []Operand{input(first), input(second)}
	case p.hasTarget:
		l.matchOperation(p, r)
	case p.end == machine.Return:
		l.noteStores(p, r, term{})
	default:
		r.lose(l.arch.Result)
	}
}

func (r *Routine) lose(register machine.Register) {
	r.Lost |= 1 << register
	for i, output := range r.Outputs {
		if output.Register == register {
			r.Outputs[i].Value = Operand{}
		}
	}
}

// matchOperation recognises a call through the runtime's table of addresses.
func (l *Library) matchOperation(p *path, r *Routine) {
	entry := p.atomOf(p.target).address
	number := term{base: entry.index, offset: entry.offset}
	if field, ok := p.instanceField(entry.index); ok && field == fieldRuntime {
		entry.base, number.base = entry.index, entry.base
	}
	field, ok := p.instanceField(entry.base)
	if !ok || field != fieldRuntime {
		r.lose(l.arch.Result)
		return
	}
	r.Number = l.operand(p, number)
	if p.end == machine.Return && p.registers[l.arch.Arguments[3]] == inputOf(l.arch.Arguments[3]) {
		r.Action, r.Result = SlowPath, p.holder(func(t term) bool { return p.atomOf(t).kind == atomResult })
		return
	}
	r.Action, r.Result, r.Outputs, r.Lost = Operation, l.arch.Result, nil, ^l.arch.Preserved
	for _, register := range l.arch.Arguments[1:4] {
		r.Operands = append(r.Operands, input(register))
	}
}

// isSpread recognises a spread into an object. It returns at once if its source
// is no object, and otherwise clears the three arguments that could leave keys out.
func (l *Library) isSpread(p *path, r *Routine) bool {
	if p.forks != 1 || r.Reads != 1<<l.arch.Arguments[2] || !l.Contains(p.firstFork) {
		return false
	}
	var in machine.Instruction
	at := p.firstFork
	for _, register := range l.arch.Arguments[3:6] {
		at = l.arch.Decode(l.code, at, &in)
		if in.Op != machine.Set || in.To != register || in.Value != 0 {
			return false
		}
	}
	return true
}
