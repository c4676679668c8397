package jsdiff

import "github.com/aymanbagabas/go-udiff/lcs"

// alignment gives, for each element of one sequence, the index of its equal in another, or -1.
type alignment []int

// align anchors on the elements that each sequence has once, since the library's search gives up after a hundred edits.
func align(a, b []string) alignment {
	partners := make(alignment, len(a))
	for i := range partners {
		partners[i] = -1
	}
	partners.fill(a, b, 0, 0, 0)
	return partners
}

// fill aligns the parts of the sequences that start at fromA and fromB.
func (partners alignment) fill(a, b []string, fromA, fromB, depth int) {
	const deepest = 8
	if len(a) == 0 || len(b) == 0 {
		return
	}
	onceA, placesA := unique(a, b)
	onceB, placesB := unique(b, a)
	if len(onceA) == 0 || depth == deepest {
		partners.fillBetweenAnchors(a, b, fromA, fromB)
		return
	}
	nextA, nextB := 0, 0
	eachCommon(onceA, onceB, func(i, j int) {
		i, j = placesA[i], placesB[j]
		partners.fill(a[nextA:i], b[nextB:j], fromA+nextA, fromB+nextB, depth+1)
		partners[fromA+i] = fromB + j
		nextA, nextB = i+1, j+1
	})
	partners.fill(a[nextA:], b[nextB:], fromA+nextA, fromB+nextB, depth+1)
}

// fillBetweenAnchors first gives each anchor the rest of its own statement or member. Items
// are often alike but for their anchors, and a new one would otherwise take its neighbour's names.
func (partners alignment) fillBetweenAnchors(a, b []string, fromA, fromB int) {
	head := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == "," || a[i] == ";" || a[i] == "}" {
			head = i + 1
		}
	}
	tail := 0
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for i := range head {
		partners[fromA+i] = fromB + i
	}
	for i := 1; i <= tail; i++ {
		partners[fromA+len(a)-i] = fromB + len(b) - i
	}
	eachCommon(a[head:len(a)-tail], b[head:len(b)-tail], func(i, j int) { partners[fromA+head+i] = fromB + head + j })
}

// unique returns the elements that occur once in a and once in b, and their places in a.
func unique(a, b []string) (elements []string, places []int) {
	inA, inB := tally(a), tally(b)
	for i, element := range a {
		if inA[element] == 1 && inB[element] == 1 {
			elements, places = append(elements, element), append(places, i)
		}
	}
	return elements, places
}

func tally(elements []string) map[string]int {
	counts := map[string]int{}
	for _, element := range elements {
		counts[element]++
	}
	return counts
}

// eachCommon visits the pairs of a common subsequence, in order.
func eachCommon(a, b []string, visit func(i, j int)) {
	i, j := 0, 0
	for _, edit := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			visit(i, j)
		}
		i, j = edit.End, edit.ReplEnd
	}
}
