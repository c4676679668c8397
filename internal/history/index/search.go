package index

import (
	"slices"

	bolt "go.etcd.io/bbolt"

	"ccassay/internal/parallel"
)

// Search shows visit the blocks of a searchable part that can hold one of the needles. With no needles it shows
// every block of any part. Blocks come in batches, on every processor, and are valid only during the call.
func (v *View) Search(part string, needles [][]byte, visit func([]Block)) error {
	all, err := v.series(part + blocksOf)
	if err != nil {
		return err
	}
	count := int(all.count())
	return parallel.For((count+groupSize-1)/groupSize, func(group int) error {
		return v.apart(func(tx *bolt.Tx) error {
			blocks, err := groupCandidates(tx, part, group, min(groupSize, count-group*groupSize), needles)
			if err != nil {
				return err
			}
			return visitBlocks(tx, part, blocks, visit)
		})
	})
}

// groupCandidates returns the numbers of the blocks that are worth reading in a group of so many.
func groupCandidates(tx *bolt.Tx, part string, group, size int, needles [][]byte) (numbers []int, err error) {
	var table gramTable
	if needles == nil {
		needles = [][]byte{nil} // it has no gram that a block could lack
	} else {
		table, err = readTable(tx, part, group)
	}
	if err == nil {
		numbers, err = table.candidates(size, needles)
	}
	for i := range numbers {
		numbers[i] += group*groupSize + 1
	}
	return numbers, err
}

func visitBlocks(tx *bolt.Tx, part string, numbers []int, visit func([]Block)) error {
	// A batch stays in the processor's cache from its checksums to its search.
	const batchSize = 32
	all, err := seriesOf(tx, part+blocksOf)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(numbers, batchSize) {
		blocks := make([]Block, len(batch))
		for i, number := range batch {
			blocks[i], err = all.block(uint32(number))
			if err != nil {
				return err
			}
		}
		visit(blocks)
	}
	return nil
}
