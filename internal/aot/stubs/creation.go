package stubs

import (
	"slices"

	"ccassay/internal/aot/machine"
)

// matchCreation recognises the routines that make an object, a closure, an array or a regular expression.
func (l *Library) matchCreation(p *path, r *Routine) bool {
	if l.matchCell(p, r) || l.matchArray(p, r) {
		return true
	}
	operands := l.arch.Arguments
	switch {
	case p.has(stored, func(e event) bool { return e.a.offset == lastIndexAt && e.b == constant(NumberTag) }):
		r.Action, r.Result, r.Operands = Regexp, l.arch.Result, []Operand{input(operands[1]), input(operands[2])}
	case p.loadsField(FieldLazyClosures):
		r.Action, r.Result, r.Number = LazyClosure, l.arch.Result, input(operands[1])
	case p.has(loaded, p.readsAfterCall):
		r.Action, r.SkipsWord = SlowPath, true
		r.Result = p.holder(func(t term) bool { return p.atomOf(t).kind == atomResult })
	default:
		return false
	}
	return true
}

// readsAfterCall matches a load of 32 bits from where the routine will return to.
func (p *path) readsAfterCall(e event) bool {
	if p.atomOf(e.b).size != 4 {
		return false
	}
	stack, onStack := p.loadedFrom(e.a.withoutOffset(), 0)
	return onStack && stack == inputOf(p.arch.Stack) || p.arch.Link != machine.None && e.a == inputOf(p.arch.Link)
}

// matchCell recognises the making of an object or a closure, on the heap or in the caller's frame.
func (l *Library) matchCell(p *path, r *Routine) bool {
	entry, found := p.find(loaded, func(e event) bool {
		table, _, ok := p.tableEntry(p.atomOf(e.b))
		return ok && table != 0 && (table == l.Offsets.Allocations || table == l.Offsets.Closures)
	})
	cell, ok := p.newCell()
	if !found || !ok {
		return false
	}
	table, number, _ := p.tableEntry(p.atomOf(entry.b))
	r.Action, r.Number, r.Result = Closure, input(number), p.holder(func(t term) bool { return t == cell })
	if table == l.Offsets.Allocations {
		r.Action = Allocate
	}
	if p.atomOf(cell).kind == atomInput {
		r.Operands = []Operand{l.operand(p, cell)}
	}
	l.noteStores(p, r, cell)
	return true
}

// newCell returns the last thing whose header a path writes.
func (p *path) newCell() (term, bool) {
	for _, e := range slices.Backward(p.events) {
		if e.kind == stored && e.a.offset == 0 && e.a.index == 0 && e.a.base != inputOf(p.arch.Stack).base {
			return e.a, true
		}
	}
	return term{}, false
}

// matchArray goes by where a new cell's elements are: behind the cell itself, or in constant data that the caller points to.
func (l *Library) matchArray(p *path, r *Routine) bool {
	cell, made := p.newCell()
	pointer, hasElements := p.find(stored, func(e event) bool { return e.a == p.sum(cell, constant(ElementsAt), 0) })
	switch {
	case p.countsDown():
		r.Action, r.Result = Array, l.arch.Result
		return true
	case !made || !hasElements || p.atomOf(cell).kind != atomLoad:
		return false
	case pointer.b.withoutOffset() == cell:
		r.Action, r.Operands = Array, l.elements(p, pointer.b)
	case p.loadsField(fieldArrayAllocator) && p.input(pointer.b.base) != machine.None:
		r.Action, r.Number = ConstantArray, input(l.arch.Request)
	default:
		return false
	}
	r.Result = p.holder(func(t term) bool { return t == cell })
	return true
}

// countsDown recognises the routine for an empty array, which counts its calls to learn how much room to leave.
func (p *path) countsDown() bool {
	return p.has(stored, func(e event) bool { return e.a == inputOf(p.arch.Count) }) && p.forks > 0 && p.events[0].a == inputOf(p.arch.Count)
}

// elements returns what is written to the elements of a new array. Their length is the low half of the word before them.
func (l *Library) elements(p *path, start term) (elements []Operand) {
	word := func(i int64) event {
		e, _ := p.find(stored, func(e event) bool { return e.a == p.sum(start, constant(8*i), 0) })
		return e
	}
	length := word(-1).b
	for i := int64(0); length.isConstant() && i < min(int64(uint32(length.offset)), longestPath); i++ {
		elements = append(elements, l.operand(p, word(i).b))
	}
	return elements
}

// matchString recognises concatenation, and comparison with a fixed text.
func (l *Library) matchString(p *path, r *Routine) bool {
	const longestShortText = 8
	contents := func(register machine.Register) func(event) bool {
		return func(e event) bool {
			return e.a.index == 0 && e.a.offset == stringContentsAt && l.operand(p, e.a.withoutOffset()).Kind != Unknown &&
				(register == machine.None || e.register == register)
		}
	}
	if p.loadsField(fieldRopeAllocator) {
		for _, register := range l.arch.Pieces {
			if piece, found := p.find(loaded, contents(register)); found {
				r.Operands = append(r.Operands, l.operand(p, piece.a.withoutOffset()))
			}
		}
		if len(r.Operands) > 1 {
			r.Action, r.Result = Concatenate, l.arch.Result
			return true
		}
		r.Operands = nil
	}
	subject, hasSubject := p.find(loaded, contents(machine.None))
	text, hasText := p.find(added, func(e event) bool {
		field, ok := p.instanceField(e.b.base)
		return ok && field == l.Offsets.Text && field != 0
	})
	length := p.comparedLength()
	switch {
	case !hasSubject || length <= 0:
		return false
	case hasText:
		r.Action, r.Number = CompareText, l.operand(p, text.a)
	case length <= longestShortText && p.end == machine.Return && p.registers[l.arch.Result] == inputOf(l.arch.Result):
		r.Action, r.Number = CompareShortText, input(l.arch.Count)
	default:
		return false
	}
	r.Count, r.Operands = fixed(length), []Operand{l.operand(p, subject.a.withoutOffset())}
	return true
}

// comparedLength is the constant that a path compares the length of a string with, or 0.
func (p *path) comparedLength() int64 {
	comparison, _ := p.find(compared, func(e event) bool {
		contents, isLength := p.loadedFrom(e.a, stringLengthAt)
		_, isString := p.loadedFrom(contents, stringContentsAt)
		return isLength && isString && e.b.isConstant()
	})
	return comparison.b.offset
}
