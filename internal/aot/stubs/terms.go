package stubs

import "ccassay/internal/aot/machine"

// term is what a register holds while a routine is traced: base + index<<shift + offset.
// base and index number atoms, and 0 stands for none, so a constant has neither.
type term struct {
	base, index atomID
	shift       uint8
	offset      int64
}

type atomID int32

// atom is a value that cannot be taken apart further.
type atom struct {
	kind atomKind
	// register is the one that held an input, or the only input that a derived value comes from.
	register machine.Register
	// The rest describes a load.
	size    uint8
	signed  bool
	address term
}

type atomKind uint8

const (
	// atomInput is what a register held when the routine was entered.
	atomInput atomKind = iota + 1
	atomLoad
	// atomResult is what a call returned.
	atomResult
	atomDerived
)

func constant(value int64) term { return term{offset: value} }

func (t term) isConstant() bool { return t.base == 0 && t.index == 0 }

// inputOf relies on the inputs being the first atoms, in the order of their registers.
func inputOf(r machine.Register) term { return term{base: atomID(r) + 1} }

func (t term) withoutOffset() term {
	t.offset = 0
	return t
}

func (p *path) newAtom(a atom) term {
	p.atoms = append(p.atoms, a)
	return term{base: atomID(len(p.atoms) - 1)}
}

// atomOf returns the atom that a term is, or one of no kind if it is more than that.
func (p *path) atomOf(t term) *atom {
	if t.index != 0 || t.offset != 0 {
		return &p.atoms[0]
	}
	return &p.atoms[t.base]
}

// input returns the register whose first value an atom is, or None.
func (p *path) input(id atomID) machine.Register {
	if p.atoms[id].kind != atomInput {
		return machine.None
	}
	return p.atoms[id].register
}

// derive makes a value of which it is only known where it comes from.
func (p *path) derive(from ...term) term {
	origin, origins := machine.None, 0
	for _, t := range from {
		for _, id := range [...]atomID{t.base, t.index} {
			if id != 0 && (origins == 0 || p.atoms[id].register != origin) {
				origin, origins = p.atoms[id].register, origins+1
			}
		}
	}
	if origins != 1 {
		origin = machine.None
	}
	return p.newAtom(atom{kind: atomDerived, register: origin})
}

// sum is a + b<<shift. The instance comes first in it, so that patterns need try one order only.
func (p *path) sum(a, b term, shift uint8) term {
	offset := a.offset + b.offset<<shift
	if shift == 0 && (a.isConstant() || b.base == p.instance().base) {
		a, b = b, a
	}
	switch {
	case b.isConstant():
		a.offset = offset
		return a
	case a.index == 0 && b.index == 0:
		return term{a.base, b.base, shift, offset}
	case a.index == 0 && b.base == 0 && shift == 0:
		return term{a.base, b.index, b.shift, offset}
	}
	return p.derive(a, b)
}

func (p *path) instance() term { return inputOf(p.arch.Instance) }

// instanceField reports whether an atom was loaded from a fixed place in the instance, and from which.
func (p *path) instanceField(id atomID) (int64, bool) {
	a := &p.atoms[id]
	return a.address.offset, a.kind == atomLoad && a.address.withoutOffset() == p.instance()
}

// loadedFrom reports whether a term is what lies at an offset from something, and returns that something.
func (p *path) loadedFrom(t term, offset int64) (term, bool) {
	a := p.atomOf(t)
	return a.address.withoutOffset(), a.kind == atomLoad && a.address.index == 0 && a.address.offset == offset
}
