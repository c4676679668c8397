package stubs

import (
	"fmt"

	"ccassay/internal/aot/machine"
)

// The instance is the state of the running program, and a register always points into it.
// The fields closest to that point are the same in every known build.
const (
	fieldRopeAllocator  = -0xA8
	FieldOne            = -0x70 // the boxed number 1
	fieldArrayAllocator = -0x20
	FieldEmptyString    = -0x08
	fieldRuntime        = 0x00 // the addresses of the runtime's operations
	fieldHardStackLimit = 0x30
	FieldLazyClosures   = 0x50
	FieldCharacters     = 0x58 // the strings of one character
	FieldNumberTag      = 0x60
	FieldNotCellMask    = 0x68
)

// How the engine holds values.
const (
	// NumberTag is added to an int32, and subtracted from a double, to box it.
	NumberTag = -2 << 48
	// NotCellMask is also the boxed number 2, and is used as that.
	NotCellMask = NumberTag | 2
	// PointerShift makes an address in the heap fit 32 bits.
	PointerShift = 3
)

// Offsets are the fields of the instance that move from build to build. One is 0 if no stub uses it.
type Offsets struct {
	// Literals is an array of 32-bit pointers to strings. The others point to their tables.
	Literals, Allocations, Closures, Keys, Text int64
	// numberTag is only voted on as a check of the fixed fields.
	numberTag int64
}

// leastMajority is the percentage of its votes that an offset must have.
const leastMajority = 90

// ballot counts the offsets at which one pattern was seen.
type ballot map[int64]int

func (b ballot) winner(name string) (int64, error) {
	var best int64
	total := 0
	for offset, votes := range b {
		total += votes
		if votes > b[best] || votes == b[best] && offset < best {
			best = offset
		}
	}
	if 100*b[best] < leastMajority*total {
		return 0, fmt.Errorf("its stubs disagree on where the %s: %d of %d agree", name, b[best], total)
	}
	return best, nil
}

type election struct{ literals, allocations, closures, keys, text, numberTag ballot }

// vote finds the offsets by the way in which the stubs use them. Each run of
// instructions that a return or a jump ends is traced by itself.
func (l *Library) vote() (err error) {
	e := election{ballot{}, ballot{}, ballot{}, ballot{}, ballot{}, ballot{}}
	p := &l.scratch
	p.reset(l.arch)
	var in machine.Instruction
	for at, steps := l.start, 0; at < l.end; {
		at = l.arch.Decode(l.code, at, &in)
		if in.Op == machine.Or && in.B == machine.Memory && in.Base == l.arch.Instance && in.Offset > 0 && in.Offset <= FieldNotCellMask+8 {
			e.numberTag[int64(in.Offset)]++
		}
		p.step(&in)
		steps++
		if in.Op > machine.Branch || in.Op == machine.Invalid || steps == longestPath {
			e.count(p)
			p.reset(l.arch)
			steps = 0
		}
	}
	for _, seat := range []struct {
		offset *int64
		ballot ballot
		name   string
	}{
		{&l.Offsets.Literals, e.literals, "literals are"}, {&l.Offsets.Allocations, e.allocations, "allocations are"},
		{&l.Offsets.Closures, e.closures, "closures are"}, {&l.Offsets.Keys, e.keys, "keys are"},
		{&l.Offsets.Text, e.text, "text is"}, {&l.Offsets.numberTag, e.numberTag, "number tag is"},
	} {
		*seat.offset, err = seat.ballot.winner(seat.name)
		if err != nil {
			return err
		}
	}
	if tag := l.Offsets.numberTag; tag != 0 && tag != FieldNumberTag {
		return fmt.Errorf("its number tag is at %#x of the instance, and not at %#x", tag, FieldNumberTag)
	}
	return nil
}

func (e election) count(p *path) {
	for _, event := range p.events {
		switch event.kind {
		case loaded:
			e.countLoad(p, event)
		case stored:
			// A new closure gets its entry from the table of closures.
			entry := p.atomOf(event.b)
			table, _, ok := p.tableEntry(entry)
			if ok && entry.size == 8 && event.a.index == 0 && event.a.offset == ClosureEntryAt {
				e.closures[table]++
			}
		case added:
			table, ok := p.instanceField(event.b.base)
			if ok && table != fieldRuntime && p.atomOf(event.a).kind == atomInput && p.comparedLength() > 0 {
				e.text[table]++
			}
		}
	}
}

func (e election) countLoad(p *path, load event) {
	value := p.atomOf(load.b)
	if value.size != 4 || load.a.shift != 2 || p.input(load.a.index) == machine.None {
		return
	}
	table, _, isEntry := p.tableEntry(value)
	switch {
	case load.a.base == p.instance().base && load.a.offset > 0:
		e.literals[load.a.offset]++
	case isEntry && value.signed:
		e.allocations[table]++
	case isEntry && table != FieldLazyClosures && p.holds(load.b):
		e.keys[table]++
	}
}

// holds reports whether a value outlives the path, in a register that is not a stub's scratch, or in memory.
func (p *path) holds(value term) bool {
	copies := 0
	for _, held := range p.registers {
		if held == value {
			copies++
		}
	}
	for _, e := range p.events {
		if e.kind == stored && e.b == value {
			copies++
		}
	}
	return copies > 1
}

// tableEntry matches an element, chosen by an input, of a table that a field of the instance points to.
func (p *path) tableEntry(a *atom) (field int64, number machine.Register, ok bool) {
	field, ok = p.instanceField(a.address.base)
	number = p.input(a.address.index)
	return field, number, ok && a.kind == atomLoad && number != machine.None && a.size == 1<<a.address.shift && a.address.offset == 0
}
