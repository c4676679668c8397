package code

import (
	"cmp"
	"maps"
	"slices"
)

// pairing says which unit of an old program is which of a new one.
type pairing struct {
	old, new *Program
	// newOf and oldOf hold each unit's partner, or none.
	newOf, oldOf []int32
	// firm marks the old units that were paired by more than their place.
	firm []bool
	// unheard holds the old units whose pairs have not voted yet.
	unheard []int32
	// votes counts, for an old unit and a new one, the equal pairs that use them in the same place.
	votes map[[2]int32]int
}

// pair goes from the surest signs to the weakest. Many small functions are the same but for
// the names that they use, and only their users and their neighbours tell those apart.
func pair(old, fresh *Program) *pairing {
	p := &pairing{
		old: old, new: fresh, firm: make([]bool, len(old.units)), votes: map[[2]int32]int{},
		newOf: slices.Repeat([]int32{none}, len(old.units)), oldOf: slices.Repeat([]int32{none}, len(fresh.units)),
	}
	p.byHash(func(u unit) uint64 { return u.wiring }, true)
	p.byUsers(p.sameShape)
	p.byNeighbours(p.sameShape)
	p.byUsers(p.sameShape)
	p.byHash(func(u unit) uint64 { return u.shape }, true)
	p.byUsers(func(i, j int32) bool { return old.units[i].bare == fresh.units[j].bare })
	p.byFeatures()
	p.byNeighbours(p.sameShape)
	p.byNeighbours(p.hemmedIn)
	p.byHash(func(u unit) uint64 { return u.wiring }, false)
	p.byHash(func(u unit) uint64 { return u.shape }, false)
	return p
}

func (p *pairing) sameShape(i, j int32) bool { return p.old.units[i].shape == p.new.units[j].shape }

func (p *pairing) free(i, j int32) bool {
	return i >= 0 && j >= 0 && int(i) < len(p.newOf) && int(j) < len(p.oldOf) && p.newOf[i] == none && p.oldOf[j] == none
}

func (p *pairing) join(i, j int32, firm bool) {
	p.newOf[i], p.oldOf[j], p.firm[i] = j, i, firm
	p.unheard = append(p.unheard, i)
}

// byHash pairs the units that have a hash in common: those that are alone with it, or else all of them in order.
func (p *pairing) byHash(hash func(unit) uint64, alone bool) {
	// A group is a list of old units, linked through next.
	type group struct{ first, olds, news int32 }
	groups, next := make(map[uint64]group, len(p.old.units)-len(p.unheard)), make([]int32, len(p.old.units))
	for i, u := range slices.Backward(p.old.units) {
		if p.newOf[i] == none {
			g := groups[hash(u)]
			next[i], groups[hash(u)] = g.first, group{first: int32(i), olds: g.olds + 1}
		}
	}
	for j, u := range p.new.units {
		if g := groups[hash(u)]; alone && p.oldOf[j] == none && g.olds == 1 {
			g.news++
			groups[hash(u)] = g
		}
	}
	for j, u := range p.new.units {
		if p.oldOf[j] != none {
			continue
		}
		if g := groups[hash(u)]; g.olds > 0 && (!alone || g.news == 1) {
			p.join(g.first, int32(j), alone)
			groups[hash(u)] = group{first: next[g.first], olds: g.olds - 1}
		}
	}
}

// byUsers pairs the units that equal pairs use in the same place, the best attested first.
func (p *pairing) byUsers(acceptable func(i, j int32) bool) {
	for joined := true; joined; {
		for _, i := range p.unheard {
			before, after := p.old.units[i], p.new.units[p.newOf[i]]
			for k := 0; before.wiring == after.wiring && k < min(len(before.uses), len(after.uses)); k++ {
				if p.free(before.uses[k], after.uses[k]) {
					p.votes[[2]int32{before.uses[k], after.uses[k]}]++
				}
			}
		}
		p.unheard = p.unheard[:0]
		maps.DeleteFunc(p.votes, func(c [2]int32, _ int) bool { return !p.free(c[0], c[1]) })
		var candidates []candidate
		for c, votes := range p.votes {
			if acceptable(c[0], c[1]) {
				candidates = append(candidates, candidate{c[0], c[1], float64(votes)})
			}
		}
		joined = p.joinBest(candidates)
	}
}

type candidate struct {
	old, new int32
	score    float64
}

func (p *pairing) joinBest(candidates []candidate) (joined bool) {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.old, b.old), cmp.Compare(a.new, b.new))
	})
	for _, c := range candidates {
		if p.free(c.old, c.new) {
			p.join(c.old, c.new, true)
			joined = true
		}
	}
	return joined
}

// byNeighbours pairs the units that follow a pair, and then those before one: a bundler keeps a file's order.
func (p *pairing) byNeighbours(acceptable func(i, j int32) bool) {
	beside := func(i int, step int32) {
		if j := p.newOf[i]; j != none && p.free(int32(i)+step, j+step) && acceptable(int32(i)+step, j+step) {
			p.join(int32(i)+step, j+step, false)
		}
	}
	for i := range p.newOf {
		beside(i, 1)
	}
	for i := range slices.Backward(p.newOf) {
		beside(i, -1)
	}
}

// hemmedIn reports whether two units lie between the same two pairs.
func (p *pairing) hemmedIn(i, j int32) bool {
	partner := func(i int32) int32 {
		if i < 0 {
			return -1
		} else if int(i) == len(p.newOf) {
			return int32(len(p.oldOf))
		}
		return p.newOf[i]
	}
	return partner(i-1) == j-1 && partner(i+1) == j+1 && p.old.units[i].bare == p.new.units[j].bare
}
