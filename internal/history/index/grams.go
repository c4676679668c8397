package index

import (
	"iter"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// A gram is a run of gramSize bytes. Each group of blocks has a table with a row for each hash
// of a gram, and in the row a bit for each block that holds such a gram. The blocks that
// can hold a text are those that are left by the rows of all its grams.
const (
	gramSize   = 5
	rowBits    = 15
	rows       = 1 << rowBits
	groupSize  = 1024
	tableEntry = 1
)

// rowsOf yields the row of each of a text's grams.
func rowsOf(text []byte) iter.Seq[int] {
	const spread = 0x9E3779B97F4A7C15 << (64 - 8*gramSize) & (1<<64 - 1) // its low zeros shift older bytes out
	return func(yield func(int) bool) {
		var window uint64
		for i, b := range text {
			window = window<<8 | uint64(b)
			if i >= gramSize-1 && !yield(int(window*spread>>(64-rowBits))) {
				return
			}
		}
	}
}

// eachRow visits the rows in which a block has its bit.
func (b Block) eachRow(visit func(number int)) {
	for _, text := range b.Texts() {
		for number := range rowsOf(text) {
			visit(number)
		}
		for start, end := range runsOf(text, isEdge) {
			opening, closing := openingRows(text, start), closingRows(text, end)
			for i := range opening {
				visit(opening[i])
				visit(closing[i])
			}
		}
	}
}

// gramTable is rows of equal width, each with its own checksum, since a search reads only a few.
type gramTable []byte

func tableName(part string, group int) string { return part + gramsOf + strconv.Itoa(group) }

func readTable(tx *bolt.Tx, part string, group int) (gramTable, error) {
	s, err := seriesOf(tx, tableName(part, group))
	if err != nil {
		return nil, err
	}
	return s.raw(tableEntry)
}

func (t gramTable) row(number int) ([]byte, error) {
	width := len(t) / rows
	return unseal(t[number*width:][:width])
}

// addGrams enters blocks that follow the given number of earlier ones.
func addGrams(tx *bolt.Tx, part string, earlier int, blocks []Block) error {
	for len(blocks) > 0 {
		taken := min(groupSize-earlier%groupSize, len(blocks))
		if err := extendTable(tx, part, earlier, blocks[:taken]); err != nil {
			return err
		}
		earlier, blocks = earlier+taken, blocks[taken:]
	}
	return nil
}

func extendTable(tx *bolt.Tx, part string, earlier int, blocks []Block) error {
	group, place := earlier/groupSize, earlier%groupSize
	width := (place + len(blocks) + 7) / 8
	stride := width + checksumSize
	table := make([]byte, rows*stride)
	if place > 0 {
		old, err := readTable(tx, part, group)
		if err != nil {
			return err
		}
		for number := range rows {
			row, err := old.row(number)
			if err != nil {
				return err
			}
			copy(table[number*stride:][:width], row)
		}
	}
	for i, block := range blocks {
		column, bit := (place+i)/8, byte(1)<<((place+i)%8)
		block.eachRow(func(number int) { table[number*stride+column] |= bit })
	}
	for number := range rows {
		seal(table[:number*stride+width], width) // in place, into the room after the row
	}
	bucket, err := tx.CreateBucketIfNotExists([]byte(tableName(part, group)))
	if err != nil {
		return err
	}
	return bucket.Put(keyOf(tableEntry), table)
}
