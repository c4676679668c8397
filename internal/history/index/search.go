package index

import (
	"runtime"
	"slices"

	bolt "go.etcd.io/bbolt"

	"ccassay/internal/parallel"
)

// Sought is what a search is for: texts that hold one of the needles, or a fragment of one of the phrases.
// With no needles it is for every text.
type Sought struct {
	Needles [][]byte
	Phrases []string
}

// Search shows visit the blocks that can hold what is sought. Only a searchable part can be asked for less than
// every text. Blocks come in batches, on several processors, and are valid only during the call.
func (v *View) Search(part string, sought Sought, visit func([]Block)) error {
	all, err := v.series(part + blocksOf)
	if err != nil {
		return err
	}
	count := int(all.count())
	// A group can have 20 MB mapped, so memory would otherwise grow with the processors.
	const mostAtOnce = 4
	return parallel.Limited(min(runtime.GOMAXPROCS(0), mostAtOnce), (count+groupSize-1)/groupSize, func(group int) error {
		return v.apart(func(tx *bolt.Tx) error {
			blocks, err := groupCandidates(tx, part, group, min(groupSize, count-group*groupSize), sought)
			if err != nil {
				return err
			}
			// A small batch stays in the processor's cache from its checksums to its search, but each phrase costs something for each batch.
			const smallBatch, phrasesForABlock = 32, 8
			return visitBlocks(tx, part, blocks, smallBatch+len(sought.Phrases)/phrasesForABlock, visit)
		})
	})
}

// groupCandidates returns the numbers of the blocks that are worth reading in a group of so many.
func groupCandidates(tx *bolt.Tx, part string, group, size int, sought Sought) (numbers []int, err error) {
	var s selection
	if sought.Needles != nil {
		s.table, s.err = readTable(tx, part, group)
	}
	for _, needle := range sought.Needles {
		s.selectHolders(needle)
	}
	for _, phrase := range sought.Phrases {
		s.selectFragments([]byte(phrase))
	}
	for place := range size {
		if sought.Needles == nil || s.has(place) {
			numbers = append(numbers, group*groupSize+place+1)
		}
	}
	return numbers, s.err
}

func visitBlocks(tx *bolt.Tx, part string, numbers []int, batchSize int, visit func([]Block)) error {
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
