package aot

import (
	"runtime"

	"ccassay/internal/parallel"
)

// The index lists, for each text, variable, function and constant, the positions at which it is an operand.

// keyRange is where the words of one tag have their lists: at first + payload&mask.
// With a mask of 0 they share one list. A count of 0 means that they are not listed.
type keyRange struct{ first, count, mask uint32 }

const everyPayload = 1<<payloadBits - 1

// postings returns the positions at which a word stands, in order. For a tag with one list, those of its other words are among them.
func (g *Graph) postings(w word) []uint32 {
	keys := at(g.keys, int(w.tag()))
	number := uint32(w.number()) & keys.mask
	if number >= keys.count {
		return nil
	}
	key := int(keys.first) + int(number)
	return between(g.positions, at(g.firstPositions, key), at(g.firstPositions, key+1))
}

// planKeys returns how many lists there are.
func (g *Graph) planKeys(variables int) int {
	functions := g.FunctionCount()
	counts := [tagCount]int{
		tagText: g.texts.count(), tagKey: g.texts.count(), tagVariable: variables, tagTarget: variables,
		tagFunction: functions, tagCallee: functions, tagConstant: int(g.functions[0].start), tagBuiltin: 1, tagTemplate: 1,
	}
	g.keys = make([]keyRange, tagCount)
	total := 0
	for t, count := range counts {
		g.keys[t] = keyRange{uint32(total), uint32(count), everyPayload}
		total += count
	}
	g.keys[tagBuiltin].mask, g.keys[tagTemplate].mask = 0, 0
	return total
}

// buildIndex is a counting sort, for which each processor takes a part of the nodes.
func (g *Graph) buildIndex(variables int) error {
	// Each part needs a counter for every list.
	const mostParts = 4
	parts, lists := min(runtime.GOMAXPROCS(0), mostParts), g.planKeys(variables)
	counters := make([][]uint32, parts)
	err := parallel.For(parts, func(part int) error {
		counts := make([]uint32, lists)
		g.eachListed(part, parts, func(batch []listed) {
			for _, l := range batch {
				counts[l.key]++
			}
		})
		counters[part] = counts
		return nil
	})
	if err != nil {
		return err
	}
	g.firstPositions = make([]uint32, lists+1)
	total := uint32(0)
	for key := range lists {
		for _, counts := range counters {
			counts[key], total = total, total+counts[key]
		}
		g.firstPositions[key+1] = total
	}
	g.positions = make([]uint32, total)
	return parallel.For(parts, func(part int) error {
		next := counters[part]
		g.eachListed(part, parts, func(batch []listed) {
			for _, l := range batch {
				g.positions[next[l.key]] = l.position
				next[l.key]++
			}
		})
		return nil
	})
}

type listed struct{ key, position uint32 }

// eachListed visits the listed words of one part of the nodes. Gathering them in batches spares a branch that cannot be predicted.
func (g *Graph) eachListed(part, parts int, visit func([]listed)) {
	const batchSize = 1024
	keys := (*[tagCount]keyRange)(g.keys)
	var batch [batchSize]listed
	for start, end := len(g.nodes)*part/parts, len(g.nodes)*(part+1)/parts; start < end; start += batchSize {
		count := uint32(0)
		for i, w := range g.nodes[start:min(start+batchSize, end)] {
			k := &keys[w.tag()]
			batch[count%batchSize] = listed{k.first + uint32(w.number())&k.mask, uint32(start + i)}
			count += min(k.count, 1)
		}
		visit(batch[:count])
	}
}
