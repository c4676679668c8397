package transcript

import "iter"

// ref is a place in a list, counted from 1. 0 refers to nothing.
type ref int32

const pageSize = 1 << 10

// list grows without copying, which keeps the peak of memory at the size of the data.
type list[T any] struct {
	pages []*[pageSize]T
	last  ref
}

func (l *list[T]) add(item T) ref {
	if int(l.last)/pageSize == len(l.pages) {
		l.pages = append(l.pages, new([pageSize]T))
	}
	l.last++
	*l.at(l.last) = item
	return l.last
}

func (l *list[T]) at(r ref) *T { return &l.pages[uint32(r-1)/pageSize][uint32(r-1)%pageSize] }

func (l *list[T]) all() iter.Seq2[ref, *T] {
	return func(yield func(ref, *T) bool) {
		for r := ref(1); r <= l.last; r++ {
			if !yield(r, l.at(r)) {
				return
			}
		}
	}
}

// index finds the entries of a list by id, in a quarter of the memory that a map
// takes. A slot holds a ref below 32 bits of the id, which also choose its place.
type index struct {
	slots []uint64
	used  int
}

// find returns the first entry of that id which is accepted, or 0.
func (x *index) find(key id, accept func(ref) bool) ref {
	if x.used == 0 {
		return 0
	}
	mask := uint64(len(x.slots) - 1)
	for at := uint64(key >> 32); x.slots[at&mask] != 0; at++ {
		if slot := x.slots[at&mask]; slot>>32 == uint64(key>>32) && accept(ref(slot)) {
			return ref(slot)
		}
	}
	return 0
}

func (x *index) add(key id, r ref) {
	if x.used++; 4*x.used > 3*len(x.slots) {
		old := x.slots
		x.slots = make([]uint64, max(2*len(old), pageSize))
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
	}
	x.place(uint64(key>>32)<<32 | uint64(r))
}

func (x *index) place(slot uint64) {
	mask, at := uint64(len(x.slots)-1), slot>>32
	for x.slots[at&mask] != 0 {
		at++
	}
	x.slots[at&mask] = slot
}

// emptied keeps the slots for reuse, unless clearing them would cost more than filling them did.
func (x *index) emptied() index {
	if len(x.slots) > 8*max(x.used, pageSize) {
		return index{}
	}
	clear(x.slots)
	return index{slots: x.slots}
}

// names numbers the few distinct strings that rows repeat. 0 is the empty name.
type names struct {
	numbers map[string]uint16
	texts   []string
	latest  uint16
}

func (n *names) number(escaped []byte) uint16 {
	const most, longest = 1<<16 - 1, 256
	if len(escaped) == 0 || len(escaped) > longest {
		return 0
	}
	if n.text(n.latest) == string(escaped) {
		return n.latest
	}
	if n.latest = n.numbers[string(escaped)]; n.latest == 0 && len(n.texts) < most {
		if n.numbers == nil {
			n.numbers = map[string]uint16{}
		}
		n.texts = append(n.texts, string(escaped))
		n.latest = uint16(len(n.texts))
		n.numbers[string(escaped)] = n.latest
	}
	return n.latest
}

func (n *names) text(number uint16) string {
	if number == 0 {
		return ""
	}
	return n.texts[number-1]
}
