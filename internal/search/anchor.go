package search

import (
	"math"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// sequence flattens the groups of an expression into the parts that follow one another.
func sequence(node *syntax.RegexNode) []*syntax.RegexNode {
	switch node.T {
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic:
		var parts []*syntax.RegexNode
		for _, child := range node.Children {
			parts = append(parts, sequence(child)...)
		}
		return parts
	default:
		return []*syntax.RegexNode{node}
	}
}

// requiredLiterals returns strings of which every match holds one, and the part that it lies in.
func requiredLiterals(parts []*syntax.RegexNode) (literals [][]byte, part int) {
	for i, node := range parts {
		var own [][]byte
		switch {
		case node.T == syntax.NtMulti && node.Options&syntax.IgnoreCase == 0 && !slices.Contains(node.Str, utf8.RuneError):
			own = [][]byte{[]byte(string(node.Str))}
		case (node.T == syntax.NtLoop || node.T == syntax.NtLazyloop) && node.M > 0:
			own, _ = requiredLiterals(sequence(node.Children[0]))
		case node.T == syntax.NtAlternate:
			own = literalsOfBranches(node.Children)
		}
		if shortestOf(own) > shortestOf(literals) {
			literals, part = own, i
		}
	}
	return literals, part
}

func literalsOfBranches(branches []*syntax.RegexNode) (literals [][]byte) {
	for _, branch := range branches {
		own, _ := requiredLiterals(sequence(branch))
		if own == nil {
			return nil
		}
		literals = append(literals, own...)
	}
	return literals
}

func shortestOf(literals [][]byte) int {
	if literals == nil {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b []byte) int { return len(a) - len(b) }))
}

// spelledOut returns every spelling of the longest stretch of small classes, such as
// the cases of (?i)limit, and the first and last part that it covers.
func spelledOut(parts []*syntax.RegexNode) (literals [][]byte, first, last int) {
	const mostSpellings = 128
	for start := range parts {
		spellings := [][]byte{nil}
		for end := start; end < len(parts); end++ {
			classes, whole := smallClasses(parts[end])
			for _, class := range classes {
				if len(spellings)*len(class) > mostSpellings {
					whole = false
					break
				}
				spellings = followedByAny(spellings, class)
			}
			if shortestOf(spellings) > shortestOf(literals) {
				literals, first, last = spellings, start, end
			}
			if !whole {
				break
			}
		}
	}
	return literals, first, last
}

// smallClasses lists the choices for each of a part's first characters, and says whether those are all of them.
func smallClasses(node *syntax.RegexNode) (classes [][]rune, whole bool) {
	const largestClass = 4
	var class []rune
	switch {
	case node.Set != nil && !node.Set.IsNegated():
		class = node.Set.GetSetChars(largestClass)
	case node.Options&syntax.IgnoreCase != 0:
	case node.IsOneFamily():
		class = []rune{node.Ch}
	case node.T == syntax.NtMulti && !slices.Contains(node.Str, utf8.RuneError):
		return slices.Collect(slices.Chunk(node.Str, 1)), true
	}
	switch {
	case len(class) == 0 || slices.ContainsFunc(class, func(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }):
		return nil, false
	case node.T == syntax.NtOne || node.T == syntax.NtSet:
		return [][]rune{class}, true
	}
	return slices.Repeat([][]rune{class}, min(node.M, longestStep)), node.M == node.N && node.M <= longestStep
}

func followedByAny(spellings [][]byte, class []rune) (longer [][]byte) {
	for _, spelling := range spellings {
		for _, r := range class {
			longer = append(longer, utf8.AppendRune(slices.Clip(spelling), r))
		}
	}
	return longer
}

// classRun finds consecutive bytes that each belong to a class, by the shift-or
// method. It anchors an expression that has no literal, such as [0-9a-f]{40}.
type classRun struct {
	// misfits has bit i set for a byte that class i does not admit.
	misfits [256]uint64
	length  int
}

const (
	longestRun = 62
	// multibyte marks a byte that may be part of a longer character. That would
	// put the run out of step, so the byte counts as an anchor by itself.
	multibyte = 1 << 63
)

// bestClassRun returns the most selective run, and the first and last part that it covers.
func bestClassRun(shapes []shape) (run *classRun, first, last int) {
	var best []shape
	bestScore := -1.0
	for start := range shapes {
		var classes []shape
		score, end := 0.0, start
		for ; end < len(shapes) && len(classes) < longestRun; end++ {
			part := shapes[end]
			for range min(part.least, longestRun-len(classes)) {
				classes = append(classes, part)
				score += math.Log2(129 / float64(1+bits.OnesCount64(part.ascii[0])+bits.OnesCount64(part.ascii[1])))
			}
			// A run can start with the end of a part of varying length, and stop with its beginning.
			if part.least != part.most && end > start {
				end++
				break
			}
		}
		if classes != nil && score > bestScore {
			best, bestScore, first, last = classes, score, start, end-1
		}
	}
	run = &classRun{length: len(best)}
	for i, class := range best {
		for b := range len(run.misfits) {
			if !class.admits(byte(b)) {
				run.misfits[b] |= 1 << i
			} else if b >= utf8.RuneSelf {
				run.misfits[b] |= multibyte
			}
		}
	}
	return run, first, last
}

// scan visits the last byte of each run that ends in text[from:to].
func (r *classRun) scan(text []byte, from, to int, visit func(at int)) {
	if r.length == 0 {
		visit(from)
		return
	}
	complete, state := uint64(1)<<(r.length-1), uint64(math.MaxUint64)
	start := max(from-r.length+1, 0)
	for i, b := range text[start:to] {
		misfit := r.misfits[b]
		state = state<<1 | misfit
		if (state&complete == 0 || misfit >= multibyte) && start+i >= from {
			visit(start + i)
		}
	}
}
