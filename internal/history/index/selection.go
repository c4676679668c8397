package index

import "encoding/binary"

// blockSet has a bit for each block of a group.
type blockSet [groupSize / 64]uint64

func (b *blockSet) add(other blockSet) {
	for i := range b {
		b[i] |= other[i]
	}
}

// selection picks the blocks of one group that are worth reading.
type selection struct {
	table    gramTable
	selected blockSet
	err      error
}

func (s *selection) unselected() (rest blockSet) {
	for i, word := range s.selected {
		rest[i] = ^word
	}
	return rest
}

// narrow keeps the blocks that have a row's bit. With none left, it spares reading the row.
func (s *selection) narrow(blocks *blockSet, number int) {
	if *blocks == (blockSet{}) || s.err != nil {
		return
	}
	var padded [groupSize / 8]byte
	row, err := s.table.row(number)
	copy(padded[:], row)
	for i := range blocks {
		blocks[i] &= binary.LittleEndian.Uint64(padded[8*i:])
	}
	s.err = err
}

func (s *selection) narrowToGrams(blocks *blockSet, text []byte) {
	for number := range rowsOf(text) {
		s.narrow(blocks, number)
	}
}

func (s *selection) narrowToEdge(blocks *blockSet, numbers edgeRows) {
	for _, number := range numbers {
		s.narrow(blocks, number)
	}
}

// selectHolders adds the blocks that can hold the whole of a needle.
func (s *selection) selectHolders(needle []byte) {
	blocks := s.unselected()
	s.narrowToGrams(&blocks, needle)
	s.selected.add(blocks)
}

func (s *selection) has(place int) bool { return s.selected[place/64]>>(place%64)&1 != 0 }
