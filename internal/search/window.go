package search

import (
	"slices"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// plan says where an expression can match: from an anchor, as far each way as
// the parts on that side could reach.
type plan struct {
	// Exactly one of literals and classes finds the anchors.
	literals *Literals
	classes  *classRun
	// left and right start with the anchor's own parts, and go outwards.
	left, right []shape
}

const shortestUsefulLiteral = 4

func newPlan(root *syntax.RegexNode) plan {
	parts, shaper := sequence(root), newShaper(root)
	shapes := make([]shape, len(parts))
	for i, part := range parts {
		shapes[i] = shaper.of(part)
	}
	var p plan
	literals, first := requiredLiterals(parts)
	last := first
	if shortestOf(literals) >= shortestUsefulLiteral || len(literals) > 1 {
		p.literals = NewLiterals(literals)
	} else if spellings, from, to := spelledOut(parts); shortestOf(spellings) >= shortestUsefulLiteral {
		p.literals, first, last = newSpellings(spellings), from, to
	} else {
		p.classes, first, last = bestClassRun(shapes)
		if p.classes.length == 0 {
			shaper.looks = append(shaper.looks, anything)
		}
	}
	p.left = slices.Clone(shapes[:last+1])
	slices.Reverse(p.left)
	// An outer look-around is found after those inside it, and reaches before them.
	slices.Reverse(shaper.looks)
	p.left, p.right = append(p.left, shaper.looks...), slices.Concat(shapes[first:], shaper.looks)
	return p
}

func (p *plan) anchors(text []byte, from, to int, visit func(at int)) {
	if p.literals == nil {
		p.classes.scan(text, from, to, visit)
		return
	}
	p.literals.scan(text, from, to, func(_, start int) { visit(start) })
}

// windows returns the parts of the corpus that the expression must read, in order and apart.
func (p *plan) windows(corpus Corpus) []Match {
	if p.literals != nil {
		corpus = corpus.around(p.literals.needles)
	}
	workers := share(corpus.pieces(), batchSize, func(w *windower, batch []Match) {
		for _, piece := range batch {
			w.cover(p, corpus.Texts[piece.Text], piece)
		}
		corpus.discard(batch)
	})
	var all []Match
	for _, w := range workers {
		all = append(all, w.windows...)
	}
	return mergeWindows(all)
}

func mergeWindows(windows []Match) []Match {
	slices.SortFunc(windows, compareMatches)
	merged := windows[:0]
	for _, window := range windows {
		merged = appendWindow(merged, window)
	}
	return merged
}

// appendWindow joins windows that nearly touch, since each costs a start of the engine.
func appendWindow(windows []Match, window Match) []Match {
	const gap = 16
	if n := len(windows) - 1; n >= 0 && windows[n].Text == window.Text && window.Start <= windows[n].End+gap {
		windows[n].Start, windows[n].End = min(windows[n].Start, window.Start), max(windows[n].End, window.End)
		return windows
	}
	return append(windows, window)
}

type windower struct {
	windows []Match
	anchors []int
	// runs holds the last run that each unbounded part crossed, so that many
	// anchors on one long line do not each walk the whole of it.
	runs []Match
}

func (w *windower) cover(p *plan, text []byte, piece Match) {
	w.anchors = w.anchors[:0]
	p.anchors(text, piece.Start, piece.End, func(at int) { w.anchors = append(w.anchors, at) })
	slices.Sort(w.anchors)
	if w.runs == nil {
		w.runs = make([]Match, len(p.left)+len(p.right))
	}
	for _, anchor := range w.anchors {
		start, end := anchor, anchor
		for i := range p.left {
			start = reach(&p.left[i], text, piece.Text, start, -1, &w.runs[i])
		}
		for i := range p.right {
			end = reach(&p.right[i], text, piece.Text, end, +1, &w.runs[len(p.left)+i])
		}
		w.windows = appendWindow(w.windows, withMargin(text, Match{Text: piece.Text, Start: start, End: end}))
	}
}

// reach moves from at, in direction, over as much as part could consume.
func reach(part *shape, text []byte, textIndex, at, direction int, run *Match) int {
	remembered := part.most == unbounded && run.Text == textIndex && run.End > run.Start
	from, behind := at, min(direction, 0)
	for count := 0; at+behind >= 0 && at+behind < len(text) && part.admits(text[at+behind]); {
		if remembered && at+behind >= run.Start && at+behind < run.End {
			at = run.End
			if direction < 0 {
				at = run.Start
			}
			continue
		}
		if utf8.RuneStart(text[at+behind]) {
			count++
			if count > part.most {
				break
			}
		}
		at += direction
	}
	if at != from {
		*run = Match{Text: textIndex, Start: min(from, at), End: max(from, at)}
	}
	return at
}

// withMargin adds the whole characters on each side that \b, ^ and $ look at.
func withMargin(text []byte, window Match) Match {
	const margin = 2 * utf8.UTFMax
	window.Start, window.End = max(window.Start-margin, 0), min(window.End+margin, len(text))
	return window
}
