// Package table holds the containers that keep a transcript's millions of small records in little memory.
package table

import "iter"

// Ref is a place in a List, counted from 1. The zero Ref refers to nothing.
type Ref int32

const pageSize = 1 << 10

// List grows a page at a time. A slice would need twice its size while it is copied.
type List[T any] struct {
	pages []*[pageSize]T
	last  Ref
}

// Add appends an item and returns its place.
func (l *List[T]) Add(item T) Ref {
	if int(l.last)/pageSize == len(l.pages) {
		l.pages = append(l.pages, new([pageSize]T))
	}
	l.last++
	*l.At(l.last) = item
	return l.last
}

// At returns the item at a place. The pointer stays valid as the list grows.
func (l *List[T]) At(r Ref) *T { return &l.pages[uint32(r-1)/pageSize][uint32(r-1)%pageSize] }

// Last is the place of the newest item, and so the number of items.
func (l *List[T]) Last() Ref { return l.last }

// Clear empties the list and keeps its memory for the next items.
func (l *List[T]) Clear() { l.last = 0 }

// All yields the items in the order in which they were added.
func (l *List[T]) All() iter.Seq2[Ref, *T] {
	return func(yield func(Ref, *T) bool) {
		for r := Ref(1); r <= l.last; r++ {
			if !yield(r, l.At(r)) {
				return
			}
		}
	}
}

// Index finds the items of a List by a hash, in a quarter of the memory that a map takes.
// It is an open-addressed table whose slots hold the upper half of the hash above a Ref.
type Index struct {
	slots []uint64
	used  int
}

const refBits = 32

// Find returns the first item with that hash that matches, or 0.
// Only half of the hash is stored, so matches must compare the whole key.
func (x *Index) Find(hash uint64, matches func(Ref) bool) Ref {
	if x.used == 0 {
		return 0
	}
	mask := uint64(len(x.slots) - 1)
	for at := hash >> refBits; x.slots[at&mask] != 0; at++ {
		slot := x.slots[at&mask]
		if slot>>refBits == hash>>refBits && matches(Ref(slot)) {
			return Ref(slot)
		}
	}
	return 0
}

// Add records the place of an item.
func (x *Index) Add(hash uint64, r Ref) {
	x.used++
	if x.used > len(x.slots)*3/4 {
		old := x.slots
		x.slots = make([]uint64, max(2*len(old), pageSize))
		for _, slot := range old {
			if slot != 0 {
				x.place(slot)
			}
		}
	}
	x.place(hash>>refBits<<refBits | uint64(r))
}

func (x *Index) place(slot uint64) {
	mask, at := uint64(len(x.slots)-1), slot>>refBits
	for x.slots[at&mask] != 0 {
		at++
	}
	x.slots[at&mask] = slot
}

// Clear empties the index. It drops slots that were mostly unused, or else one
// large file would make every small file after it pay for clearing them.
func (x *Index) Clear() {
	const mostSlotsPerItem = 8
	if len(x.slots) > mostSlotsPerItem*max(x.used, pageSize) {
		x.slots = nil
	}
	clear(x.slots)
	x.used = 0
}

// Name stands for a string in Names. The zero Name is the empty string.
type Name uint16

// Names numbers the few distinct strings that rows repeat, such as versions and models.
type Names struct {
	numbers map[string]Name
	texts   []string
	// latest saves a look-up, since the next row nearly always repeats it.
	latest Name
}

// Number returns the Name of a text, or 0 if it is too long or there are too many to be names.
func (n *Names) Number(text []byte) Name {
	const most, longest = 1<<16 - 1, 256
	if len(text) == 0 || len(text) > longest {
		return 0
	}
	if n.Text(n.latest) == string(text) {
		return n.latest
	}
	n.latest = n.numbers[string(text)]
	if n.latest == 0 && len(n.texts) < most {
		if n.numbers == nil {
			n.numbers = map[string]Name{}
		}
		n.texts = append(n.texts, string(text))
		n.latest = Name(len(n.texts))
		n.numbers[string(text)] = n.latest
	}
	return n.latest
}

// Text returns the string that a Name stands for.
func (n *Names) Text(name Name) string {
	if name == 0 {
		return ""
	}
	return n.texts[name-1]
}
