package finders

import (
	"bytes"
	"hash/maphash"
	"iter"
	"math/bits"
	"unsafe"
)

// Distinct yields each non-empty string once, at its first place in the lists.
func (t *Tables) Distinct() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		first, slot := t.firstSlots(), 0
		for _, list := range t.Lists {
			for i := range list.Spans {
				slot++
				if !first[slot-1] {
					continue
				}
				text := list.Text(i)
				if !yield(Entry{List: list.Name, Index: i, Text: unsafe.String(unsafe.SliceData(text), len(text))}) {
					return
				}
			}
		}
	}
}

// firstSlots marks the slots, numbered through all lists, whose text no earlier slot has. Hashing all
// of them first lets the table's cache misses overlap, which a map of strings would wait for one by one.
func (t *Tables) firstSlots() []bool {
	hashes, seed := make([]uint32, 0, t.Slots()), maphash.MakeSeed()
	var decoded []byte
	for _, list := range t.Lists {
		for _, span := range list.Spans {
			var hash uint32 // stays 0 for an unused slot
			if span.End > span.Start {
				decoded = span.Encoding.AppendDecoded(decoded[:0], list.Pool[span.Start:span.End])
				hash = uint32(maphash.Bytes(seed, decoded)) | 1
			}
			hashes = append(hashes, hash)
		}
	}
	type cell struct{ hash, slot uint32 }
	size := bits.Len(uint(len(hashes) + len(hashes)/8))
	cells, first := make([]cell, 1<<size), make([]bool, len(hashes))
	for slot, hash := range hashes {
		for at := int(hash >> (32 - size)); hash != 0; at = (at + 1) & (len(cells) - 1) {
			if cells[at].hash == 0 {
				cells[at], first[slot] = cell{hash, uint32(slot)}, true
				break
			}
			if cells[at].hash == hash && bytes.Equal(t.slotText(slot), t.slotText(int(cells[at].slot))) {
				break
			}
		}
	}
	return first
}

func (t *Tables) slotText(slot int) []byte {
	list, i := t.Slot(slot)
	return list.Text(i)
}
