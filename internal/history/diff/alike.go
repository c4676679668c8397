package diff

import (
	"cmp"
	"math"
	"slices"

	"ccassay/internal/parallel"
)

// pairAlike gives each new text the index of the most similar old one that is still free, or -1 if none shares enough phrases.
func pairAlike(old, fresh []string) []int {
	const leastSimilarity, mostHolders = 0.35, 16
	type candidate struct {
		old, fresh int
		similarity float64
	}
	holders, sizes := map[uint64][]int{}, make([]int, len(old))
	for i, text := range old {
		sample := samplePhrases(text)
		sizes[i] = len(sample)
		for _, phrase := range sample {
			if known := holders[phrase]; len(known) < mostHolders {
				holders[phrase] = append(known, i)
			}
		}
	}
	found := make([][]candidate, len(fresh))
	parallel.Each(len(fresh), func(j int) {
		shared, sample := map[int]int{}, samplePhrases(fresh[j])
		for _, phrase := range sample {
			for _, i := range holders[phrase] {
				shared[i]++
			}
		}
		for i, count := range shared {
			if similarity := 2 * float64(count) / float64(sizes[i]+len(sample)); similarity >= leastSimilarity {
				found[j] = append(found[j], candidate{i, j, similarity})
			}
		}
	})
	candidates := slices.Concat(found...)
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), a.old-b.old, a.fresh-b.fresh)
	})
	partners, taken := slices.Repeat([]int{-1}, len(fresh)), make([]bool, len(old))
	for _, pair := range candidates {
		if !taken[pair.old] && partners[pair.fresh] < 0 {
			taken[pair.old], partners[pair.fresh] = true, pair.old
		}
	}
	return partners
}

// samplePhrases picks about a hundred phrases by their hashes, so that similar texts pick the same ones.
func samplePhrases(text string) []uint64 {
	const bytesKeptWhole = 600
	limit := math.MaxUint64 / uint64(max(len(text), bytesKeptWhole)) * bytesKeptWhole
	var sample []uint64
	for phrase := range phrases(text) {
		if phrase*scatter <= limit {
			sample = append(sample, phrase)
		}
	}
	slices.Sort(sample)
	return slices.Compact(sample)
}
