package stubs

import "ccassay/internal/aot/machine"

// layoutAt is where the engine's description of a shape points to its layout record.
const layoutAt = 0x78

// matchAccess recognises the reading and writing of properties, and calls.
func (l *Library) matchAccess(p *path, r *Routine) bool {
	arch := l.arch
	// A site has a 16-bit slot in the instance. A name is added to the shape's place in a table.
	site, bySite := p.find(loaded, func(e event) bool {
		return p.atomOf(e.b).size == 2 && e.a.base == p.instance().base && e.a.shift == 0 && e.a.offset == 0 && p.input(e.a.index) != machine.None
	})
	name, byName := p.find(added, func(e event) bool {
		row := p.atomOf(e.a)
		_, inTable := p.instanceField(row.address.base)
		return e.register == arch.Count && row.size == 4 && inTable
	})
	field, byField := p.find(added, func(e event) bool {
		_, isLayout := p.loadedFrom(e.a, layoutAt)
		return isLayout && e.register == arch.Count
	})
	receiver, hasReceiver := p.find(loaded, func(e event) bool {
		return e.a.index == 0 && (e.a.offset == 0 || e.a.offset == ShapeAt) && p.input(e.a.base) != machine.None && e.a.base != p.instance().base
	})
	switch {
	case p.callsClosure && p.registers[arch.Callee].base <= atomID(arch.Registers) && !bySite && !byName:
		r.Action, r.Count = CallValue, l.operand(p, p.registers[arch.Count])
		r.Operands = []Operand{l.operand(p, p.registers[arch.Callee]), l.operand(p, p.registers[arch.This])}
	case p.typeTest(arch.Callee, typeFunction) && !bySite && !byName:
		r.Action, r.Count, r.Operands = Construct, input(arch.Count), []Operand{input(arch.Callee), {}}
	case !hasReceiver:
		return false
	case bySite:
		r.Number, r.BySite = input(p.input(site.a.index)), true
		l.matchUse(p, r, receiver, receiver.register == arch.This && r.Number.Register == arch.Count)
	case byName:
		r.Number = l.operand(p, name.b)
		l.matchUse(p, r, receiver, p.callsClosure || p.has(compared, func(e event) bool { return e.a == inputOf(arch.Stack) }))
	case byField:
		r.Action, r.Number = WriteField, l.operand(p, field.b)
		r.Operands = []Operand{l.operand(p, receiver.a.withoutOffset()), input(arch.Arguments[1])}
	default:
		return false
	}
	if r.Action != Write && r.Action != WriteField {
		r.Result = arch.Result
	}
	return true
}

// matchIndex recognises a read by a computed key. It compares the key with an entry
// of a table in the instance, and returns what it then finds in the receiver.
func (l *Library) matchIndex(p *path, r *Routine) bool {
	lookUp, looksUp := p.find(compared, func(e event) bool {
		entry := p.atomOf(e.a)
		return entry.kind == atomLoad && entry.address.base == p.instance().base && entry.address.index != 0 && p.atomOf(e.b).kind == atomInput
	})
	found := p.atomOf(p.registers[l.arch.Result])
	if !looksUp || p.end != machine.Return || found.kind != atomLoad || found.address.index == 0 || p.input(found.address.base) == machine.None {
		return false
	}
	r.Action, r.Result, r.Operands = Index, l.arch.Result, []Operand{input(p.input(found.address.base)), l.operand(p, lookUp.b)}
	return true
}

// matchUse tells what is done with a property once it is found.
func (l *Library) matchUse(p *path, r *Routine, receiver event, calls bool) {
	r.Action, r.Operands = Read, []Operand{l.operand(p, receiver.a.withoutOffset())}
	store, writes := p.find(stored, func(e event) bool { return e.a.base == receiver.a.base && e.a.index != 0 })
	switch {
	case calls:
		r.Action = CallMethod
	case writes:
		r.Action, r.Operands = Write, append(r.Operands, l.operand(p, store.b))
	}
}

// lateForks is how many branches are tried in the search for a method's call.
const lateForks = 16

// countArguments finds the count that a routine for methods passes on. It is
// only known on a path that reaches the call, which no other register outlives.
func (l *Library) countArguments(at, turn int, r *Routine) {
	if r.Action != CallMethod && r.Action != CallValue && r.Action != Construct {
		return
	}
	r.Outputs, r.Lost = nil, ^l.arch.Preserved
	for first := turn; first < lateForks && r.Action == CallMethod; first++ {
		for second := first; second < first+lateForks; second++ {
			p := l.trace(at, turn, first, second)
			if p.callsClosure {
				r.Count = l.operand(p, p.registers[l.arch.Count])
				return
			}
			if second >= p.forks {
				break
			}
		}
	}
}
