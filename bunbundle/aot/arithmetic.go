package aot

import (
	"ccassay/internal/aot/machine"
	"ccassay/internal/aot/stubs"
)

// moved adds to an address or a machine integer.
func moved(address word, distance int) word {
	sum := address.signed() + distance
	if t := address.tag(); (t == tagFrame || t == tagInstance || t == tagRaw) && fitsPayload(int64(sum)) {
		return t.with(sum)
	}
	return unknown
}

func (w *walker) addressOf(in *machine.Instruction) word {
	base := w.registers[in.Base&registerMask]
	switch {
	case in.Base == machine.Code:
		high, middle, low := splitBits(uint64(uint32(in.Offset)))
		return w.add(nodeCode, high, middle, low)
	case in.Index == machine.None:
		return moved(base, int(in.Offset))
	}
	return w.scaledSum(in.Base, base, w.registers[in.Index&registerMask], in.Shift, int(in.Offset))
}

func (w *walker) scaledSum(register machine.Register, base, index word, shift uint8, offset int) word {
	switch {
	case register == w.arch.Heap && shift == stubs.PointerShift && offset == 0 && index.tag() != tagRaw:
		return index // a 32-bit pointer, widened
	case index.tag() != tagRaw || shift >= tagBits:
	case base.tag() == tagTable:
		return w.once(nodeElement, base, moved(tagRaw.with(offset), index.signed()<<shift))
	default:
		return moved(base, index.signed()<<shift+offset)
	}
	return unknown
}

func (w *walker) combine(in *machine.Instruction) {
	if in.To == machine.Memory {
		w.forget(in, in.To)
		return
	}
	a, b, shift := w.read(in, in.A), w.read(in, in.B), in.Shift
	if in.B == machine.Memory {
		shift = 0
	}
	w.look(a)
	w.look(b)
	w.write(in, in.To, w.combined(in, a, b, shift))
}

func (w *walker) combined(in *machine.Instruction, a, b word, shift uint8) word {
	numberTag := tagInteger.with(0)
	switch {
	case in.Op == machine.Subtract:
		return w.difference(a, b, shift)
	case b == numberTag && shift == 0:
		return w.boxInteger(a)
	case a == numberTag && shift == 0:
		return w.boxInteger(b)
	case in.Op == machine.Or && a.tag() == tagRaw && b.tag() == tagRaw && shift == 0:
		return a | b
	case in.Op == machine.Or:
		return unknown
	case a.tag() == tagShape && b.tag() == tagRaw:
		// A class and those that extend it have a range of shapes, and the same first fields.
		w.guard(a, b.signed())
	case a.tag() == tagSlow:
		return a
	case a.tag() == tagRaw && b.tag() == tagInstance && shift == 0:
		return moved(b, a.signed())
	}
	if code := w.nodeOf(a, nodeCode); code != nil && b.tag() == tagRaw {
		high, middle, low := splitBits(joinBits(w.operandsOf(code)) + uint64(b.signed()))
		return w.add(nodeCode, high, middle, low)
	}
	return w.scaledSum(in.A, a, b, shift, 0)
}

func (w *walker) difference(a, b word, shift uint8) word {
	switch {
	case b == tagInteger.with(0):
		return w.boxDouble(a)
	case b.tag() == tagRaw:
		return moved(a, -b.signed()<<shift)
	case b.tag() == tagTable:
		// A switch takes a string's distance from the table of heads, and compares that with the distance of each case.
		subject := unknown
		if contents := w.nodeOf(a, nodeSlot); contents != nil {
			subject = w.operands[contents.first+1]
		}
		return w.add(nodeOffset, subject)
	}
	return unknown
}

func (w *walker) boxInteger(value word) word {
	if bits, known := w.bitsOf(value); known {
		return w.constant(stubs.NumberTag | int64(uint32(bits)))
	}
	return w.box(nodeBoxInteger, value)
}

func (w *walker) boxDouble(value word) word {
	if bits, known := w.bitsOf(value); known {
		return w.constant(bits - stubs.NumberTag)
	}
	return w.box(nodeBoxDouble, value)
}

// box keeps a variable, whose number is found later. A parameter or a property is the same value boxed or not.
func (w *walker) box(kind nodeKind, value word) word {
	switch {
	case value.tag() == tagVariable:
		return w.once(kind, value, unknown)
	case value.tag() == tagParameter || w.nodeOf(value, nodeRead) != nil:
		return value
	}
	return unknown
}
