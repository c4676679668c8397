package search

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"ccassay/finders"
)

const (
	// RegexDeadline is how long one expression may take on one corpus.
	RegexDeadline = 5 * time.Second
	// The engine needs four bytes for each byte of a window.
	longestWindow = 64 << 20
	// Windows are short, so a worker's turn is too.
	windowBatchSize = 32 << 10
)

// stopped opens each reason why an expression has no count.
const stopped finders.Unknown = "the regular expression was stopped: "

// Regex is an expression in regexp2's syntax. It runs only on windows around
// something that every match contains; the windows are wide enough to give
// exactly the matches that the whole text would.
type Regex struct {
	engine   *regexp2.Regexp
	tree     *syntax.RegexNode
	required [][]byte
	plan     plan
	deadline time.Duration
}

// NewRegex compiles an expression.
func NewRegex(expression string) (*Regex, error) { return newRegex(expression, RegexDeadline) }

func newRegex(expression string, deadline time.Duration) (*Regex, error) {
	expression, err := fromGrep(expression)
	if err != nil {
		return nil, err
	}
	engine, err := regexp2.Compile(expression)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expression, syntax.ParseOptions{})
	if err != nil {
		return nil, err
	}
	if tree.Root.ComputeMinLength() == 0 {
		return nil, fmt.Errorf("the regular expression %s can match empty text, which cannot be counted", expression)
	}
	engine.MatchTimeout = deadline
	required, _ := requiredLiterals(sequence(tree.Root))
	return &Regex{engine: engine, tree: tree.Root, required: required, plan: newPlan(tree.Root), deadline: deadline}, nil
}

// Search counts the matches, and keeps up to keep of them.
func (r *Regex) Search(corpus Corpus, keep int) (Result, finders.Unknown) {
	stopAt := time.Now().Add(r.deadline)
	type worker struct {
		Result
		matcher Matcher
		unknown finders.Unknown
	}
	workers := share(r.plan.windows(corpus), windowBatchSize, func(w *worker, batch []Match) {
		w.matcher.regex, w.matcher.stopAt = r, stopAt
		for i := 0; i < len(batch) && w.unknown == ""; i++ {
			window := batch[i]
			w.unknown = w.matcher.each(corpus.Texts[window.Text][window.Start:window.End], func(start, end int) bool {
				w.add(Match{Text: window.Text, Start: window.Start + start, End: window.Start + end}, keep)
				return true
			})
		}
	})
	var result Result
	for _, w := range workers {
		if w.unknown != "" {
			return Result{}, w.unknown
		}
		result.Merge(w.Result, keep)
	}
	return result, ""
}

// Required returns texts of which every match holds one, or none if the expression has no such texts.
func (r *Regex) Required() [][]byte { return r.required }

// Names reports whether the expression asks for a character outright: as a literal, or in a class that is not negated.
func (r *Regex) Names(character rune) bool { return names(r.tree, character) }

func names(node *syntax.RegexNode, character rune) bool {
	switch {
	case node.Set != nil:
		return !node.Set.IsNegated() && node.Set.CharIn(character)
	case node.T == syntax.NtMulti:
		return slices.Contains(node.Str, character)
	case node.IsOneFamily():
		return node.Ch == character
	}
	return slices.ContainsFunc(node.Children, func(child *syntax.RegexNode) bool { return names(child, character) })
}

// Matcher tries an expression on many short texts. Each goroutine needs its own.
type Matcher struct {
	regex    *Regex
	stopAt   time.Time
	runes    []rune
	windower windower
}

// Matcher returns a matcher that gives up at the deadline, counted from started.
func (r *Regex) Matcher(started time.Time) *Matcher {
	return &Matcher{regex: r, stopAt: started.Add(r.deadline)}
}

// First returns the first match in a text, which is empty if there is none.
func (m *Matcher) First(text []byte) (first Match, unknown finders.Unknown) {
	m.windower.windows = m.windower.windows[:0]
	clear(m.windower.runs)
	m.windower.cover(&m.regex.plan, text, Match{End: len(text)})
	for _, window := range mergeWindows(m.windower.windows) {
		unknown = m.each(text[window.Start:window.End], func(start, end int) bool {
			first = Match{Start: window.Start + start, End: window.Start + end}
			return false
		})
		if first.End > 0 || unknown != "" {
			break
		}
	}
	return first, unknown
}

// each visits the byte range of each match.
func (m *Matcher) each(text []byte, visit func(start, end int) bool) finders.Unknown {
	if len(text) > longestWindow {
		return stopped + finders.Unknown(fmt.Sprintf("it would have to read over %d MiB in one piece", longestWindow>>20))
	}
	m.runes = slices.Grow(m.runes[:0], len(text))
	for rest := text; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		m.runes, rest = append(m.runes, r), rest[size:]
	}
	runeAt, byteAt := 0, 0
	byteOffset := func(index int) int {
		if len(m.runes) == len(text) {
			return index
		}
		for ; runeAt < index; runeAt++ {
			_, size := utf8.DecodeRune(text[byteAt:])
			byteAt += size
		}
		return byteAt
	}
	late := false
	err := m.regex.engine.FindRunesMatches(m.runes, 0, func(match regexp2.MatchView) bool {
		index, length, _ := match.GroupRange(0)
		late = m.isLate()
		return visit(byteOffset(index), byteOffset(index+length)) && !late
	})
	switch {
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		return stopped + "it backtracks too deeply"
	case err != nil || late || m.isLate():
		// The engine's own message quotes the whole input.
		return stopped + finders.Unknown("it ran for more than "+m.regex.deadline.String())
	}
	return ""
}

// isLate adds a deadline for the whole search to the engine's, which is for each match.
func (m *Matcher) isLate() bool { return time.Until(m.stopAt) < 0 }
