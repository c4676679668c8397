package timeline

import (
	"slices"
	"sort"

	"ccassay/finders/query"
	"ccassay/internal/history/index"
	"ccassay/internal/history/texts"
	"ccassay/internal/search"
)

// batch is some texts of one kind. They point into the index.
type batch struct {
	kind    texts.Kind
	texts   [][]byte
	numbers []uint32
}

// basis is what compare would find the texts on, and none for names.
func (b batch) basis() query.Basis {
	return [...]query.Basis{texts.Literal: query.BasisSource, texts.Entry: query.BasisStrings, texts.Asset: query.BasisAssets, texts.Name: ""}[b.kind]
}

// This does not compile if the index would pass over the shortest pieces.
const _ uint = query.ShortestPiece - index.ShortestFragment

// scan shows visit, on every processor, the texts that an inquiry seeks and a few more.
func (s shelf) scan(inquiry *query.Inquiry, visit func(batch)) error {
	needles, phrases, seeds := inquiry.Sought()
	sought := index.Sought{Needles: needles, Phrases: phrases}
	for _, seed := range seeds {
		needles = append(needles, []byte(seed))
	}
	return s.scanFor(sought, search.NewLiterals(needles), visit)
}

// scanFor takes literals of which each text that is sought holds one.
func (s shelf) scanFor(sought index.Sought, literals *search.Literals, visit func(batch)) error {
	return s.view.Search(textsPart().name, sought, func(blocks []index.Block) {
		var batches [len(texts.Texts{})]batch
		for i, starts := range occurrencesIn(blocks, literals) {
			if sought.Needles == nil || starts != nil {
				batches[blocks[i].Kind].take(blocks[i], starts)
			}
		}
		for kind, found := range batches {
			found.kind = texts.Kind(kind)
			if found.texts != nil {
				visit(found)
			}
		}
	})
}

// occurrencesIn returns where a needle starts in each block's pool.
func occurrencesIn(blocks []index.Block, needles *search.Literals) [][]int {
	pools, starts := make([][]byte, len(blocks)), make([][]int, len(blocks))
	for i, block := range blocks {
		pools[i] = block.Pool
	}
	type place struct{ block, start int }
	for _, found := range slices.Concat(search.Visit(needles, search.Corpus{Texts: pools}, func(found *[]place, _, block, start int) {
		*found = append(*found, place{block, start})
	})...) {
		starts[found.block] = append(starts[found.block], found.start)
	}
	return starts
}

// take adds the texts in which one of starts lies, and all of the block's for nil.
func (b *batch) take(block index.Block, starts []int) {
	slices.Sort(starts)
	end := 0
	for number, text := range block.Texts() {
		end += len(text)
		if starts == nil || starts[0] < end {
			b.texts, b.numbers = append(b.texts, text), append(b.numbers, number)
			starts = starts[sort.SearchInts(starts, end):]
		}
		if starts != nil && len(starts) == 0 {
			return
		}
	}
}
