package code

import (
	"hash/maphash"
	"slices"

	"ccassay/internal/parallel"
)

// byFeatures pairs the units that are left by the strings, properties and paired units that they have in common.
func (p *pairing) byFeatures() {
	const (
		// mostOwners is how many units can have a feature before it stops suggesting a pair.
		mostOwners    = 6
		leastLikeness = 0.5
	)
	seed := maphash.MakeSeed()
	before := featureSets(p.old, p.newOf, seed, func(used int32) int32 { return p.newOf[used] })
	after := featureSets(p.new, p.oldOf, seed, func(used int32) int32 {
		if p.oldOf[used] == none {
			return none
		}
		return used
	})
	owners := map[uint64][]int32{}
	for i, set := range before {
		for _, feature := range set {
			if known := owners[feature]; len(known) <= mostOwners {
				owners[feature] = append(known, int32(i))
			}
		}
	}
	candidates := make([][]candidate, len(after))
	parallel.Each(len(after), func(j int) {
		var suggested []int32
		for _, feature := range after[j] {
			if known := owners[feature]; len(known) <= mostOwners {
				suggested = append(suggested, known...)
			}
		}
		slices.Sort(suggested)
		for _, i := range slices.Compact(suggested) {
			if score := likeness(before[i], after[j]); score >= leastLikeness {
				candidates[j] = append(candidates[j], candidate{i, int32(j), score})
			}
		}
	})
	p.joinBest(slices.Concat(candidates...))
}

// featureSets returns sorted hashes for each unit without a partner. inNew names a used unit as the new program does.
func featureSets(program *Program, partners []int32, seed maphash.Seed, inNew func(used int32) int32) [][]uint64 {
	sets := make([][]uint64, len(program.units))
	parallel.Each(len(sets), func(u int) {
		if partners[u] != none {
			return
		}
		var set []uint64
		for _, feature := range program.form.features(u) {
			set = append(set, maphash.String(seed, feature))
		}
		for _, used := range program.units[u].uses {
			if used != none && inNew(used) != none {
				set = append(set, uint64(inNew(used)))
			}
		}
		slices.Sort(set)
		sets[u] = slices.Compact(set)
	})
	return sets
}

// likeness is the share of two sorted sets that they have in common.
func likeness(a, b []uint64) float64 {
	shared, total := 0, len(a)+len(b)
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+1, a[1:], b[1:]
		}
	}
	return 2 * float64(shared) / float64(total)
}
