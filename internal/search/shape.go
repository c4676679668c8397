package search

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

const unbounded = math.MaxInt32

// shape bounds what a part of an expression can consume: which characters, and how many.
type shape struct {
	ascii       [2]uint64
	beyondASCII bool
	least, most int
}

var anything = shape{ascii: [2]uint64{math.MaxUint64, math.MaxUint64}, beyondASCII: true, most: unbounded}

func (s *shape) admits(b byte) bool {
	if b >= utf8.RuneSelf {
		return s.beyondASCII
	}
	return s.ascii[b>>6]>>(b&63)&1 != 0
}

func (s *shape) admit(r rune) {
	if r >= utf8.RuneSelf {
		s.beyondASCII = true
	} else {
		s.ascii[r>>6] |= 1 << (r & 63)
	}
}

func (s shape) withCharactersOf(other shape) shape {
	s.ascii = [2]uint64{s.ascii[0] | other.ascii[0], s.ascii[1] | other.ascii[1]}
	s.beyondASCII = s.beyondASCII || other.beyondASCII
	return s
}

func (s shape) then(next shape) shape {
	s.least, s.most = min(s.least+next.least, unbounded), min(s.most+next.most, unbounded)
	return s.withCharactersOf(next)
}

func (s shape) or(other shape) shape {
	s.least, s.most = min(s.least, other.least), max(s.most, other.most)
	return s.withCharactersOf(other)
}

func (s shape) repeated(least, most int) shape {
	s.least, s.most = min(s.least*least, unbounded), min(s.most*most, unbounded)
	return s
}

// shaper works out shapes, in the order of the expression.
type shaper struct {
	// captures gives a backreference its shape.
	captures map[int][]*syntax.RegexNode
	// looks are what the expression reads without consuming.
	looks []shape
}

func newShaper(root *syntax.RegexNode) *shaper {
	s := &shaper{captures: map[int][]*syntax.RegexNode{}}
	var collect func(node *syntax.RegexNode)
	collect = func(node *syntax.RegexNode) {
		if node.T == syntax.NtCapture {
			s.captures[node.M] = append(s.captures[node.M], node)
		}
		for _, child := range node.Children {
			collect(child)
		}
	}
	collect(root)
	return s
}

func (s *shaper) of(node *syntax.RegexNode) shape {
	switch node.T {
	case syntax.NtOne, syntax.NtNotone, syntax.NtSet:
		return characterShape(node)
	case syntax.NtOneloop, syntax.NtOnelazy, syntax.NtOneloopatomic, syntax.NtNotoneloop, syntax.NtNotonelazy,
		syntax.NtNotoneloopatomic, syntax.NtSetloop, syntax.NtSetlazy, syntax.NtSetloopatomic:
		return characterShape(node).repeated(node.M, node.N)
	case syntax.NtMulti:
		return characterShape(node).repeated(len(node.Str), len(node.Str))
	case syntax.NtLoop, syntax.NtLazyloop:
		return s.of(node.Children[0]).repeated(node.M, node.N)
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic:
		return s.ofSequence(node.Children)
	case syntax.NtAlternate:
		either := s.of(node.Children[0])
		for _, branch := range node.Children[1:] {
			either = either.or(s.of(branch))
		}
		return either
	case syntax.NtPosLook, syntax.NtNegLook:
		look := s.ofSequence(node.Children)
		s.looks = append(s.looks, look)
		return shape{}
	case syntax.NtRef:
		return s.ofReference(node)
	case syntax.NtBol, syntax.NtEol, syntax.NtBeginning, syntax.NtEnd, syntax.NtEndZ, syntax.NtEmpty, syntax.NtNothing,
		syntax.NtBoundary, syntax.NtNonboundary, syntax.NtECMABoundary, syntax.NtNonECMABoundary,
		syntax.NtASCIIBoundary, syntax.NtNonASCIIBoundary, syntax.NtUpdateBumpalong:
		return shape{}
	default:
		// Conditionals, \G and whatever else is not understood get the whole text.
		s.looks = append(s.looks, anything)
		return anything
	}
}

func (s *shaper) ofSequence(nodes []*syntax.RegexNode) (whole shape) {
	for _, node := range nodes {
		whole = whole.then(s.of(node))
	}
	return whole
}

func (s *shaper) ofReference(node *syntax.RegexNode) (either shape) {
	if node.Options&syntax.IgnoreCase != 0 || s.captures[node.M] == nil {
		return anything
	}
	for _, capture := range s.captures[node.M] {
		// A shaper without captures stops references from leading in a circle.
		either = either.or(new(shaper).of(capture))
	}
	return either
}

// characterShape is the shape of one of the characters that a leaf matches.
func characterShape(node *syntax.RegexNode) shape {
	one := shape{least: 1, most: 1}
	switch {
	case node.Options&syntax.IgnoreCase != 0 && node.Set == nil:
		return one.withCharactersOf(anything)
	case node.T == syntax.NtMulti:
		for _, r := range node.Str {
			one.admit(r)
		}
	case node.IsOneFamily():
		one.admit(node.Ch)
	default:
		for r := range rune(utf8.RuneSelf) {
			if node.Set == nil && r != node.Ch || node.Set != nil && node.Set.CharIn(r) {
				one.admit(r)
			}
		}
		one.beyondASCII = node.Set == nil || node.Set.IsNegated() || !onlyASCII(node.Set.GetSetChars(utf8.RuneSelf))
	}
	return one
}

// onlyASCII is false for the nil that stands for a set too large to list.
func onlyASCII(characters []rune) bool {
	return len(characters) > 0 && slices.Max(characters) < utf8.RuneSelf
}
