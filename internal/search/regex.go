package search

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

const (
	// RegexDeadline is how long one expression may take on one corpus.
	RegexDeadline = 5 * time.Second
	// The engine needs four bytes for each byte of a window.
	longestWindow = 64 << 20
	// Windows are short, so a worker's turn is too.
	windowBatchSize = 32 << 10
)

// ErrGaveUp means that an expression was stopped, so that its count is unknown.
var ErrGaveUp = errors.New("the regular expression was stopped")

// Regex is an expression in regexp2's syntax. It runs only on windows around
// something that every match contains; the windows are wide enough to give
// exactly the matches that the whole text would.
type Regex struct {
	engine   *regexp2.Regexp
	plan     plan
	deadline time.Duration
}

// NewRegex compiles an expression.
func NewRegex(expression string) (*Regex, error) { return newRegex(expression, RegexDeadline) }

func newRegex(expression string, deadline time.Duration) (*Regex, error) {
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
	return &Regex{engine: engine, plan: newPlan(tree.Root), deadline: deadline}, nil
}

// Search counts the matches, and keeps up to keep of them. The error can wrap ErrGaveUp.
func (r *Regex) Search(corpus Corpus, keep int) (Result, error) {
	stopAt := time.Now().Add(r.deadline)
	windows, err := r.plan.windows(corpus)
	if err != nil {
		return Result{}, err
	}
	type worker struct {
		Result
		matcher Matcher
	}
	workers, err := share(windows, windowBatchSize, func(w *worker, batch []Match) error {
		w.matcher.regex, w.matcher.stopAt = r, stopAt
		for _, window := range batch {
			err := w.matcher.each(corpus.Texts[window.Text][window.Start:window.End], func(start, end int) bool {
				w.add(Match{Text: window.Text, Start: window.Start + start, End: window.Start + end}, keep)
				return true
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	var result Result
	for _, w := range workers {
		result.merge(w.Result, keep)
	}
	return result, err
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

// Matches reports whether text holds a match. The error wraps ErrGaveUp.
func (m *Matcher) Matches(text []byte) (bool, error) {
	m.windower.windows = m.windower.windows[:0]
	clear(m.windower.runs)
	m.windower.cover(&m.regex.plan, text, Match{End: len(text)})
	matched := false
	for _, window := range mergeWindows(m.windower.windows) {
		err := m.each(text[window.Start:window.End], func(int, int) bool {
			matched = true
			return false
		})
		if matched || err != nil {
			return matched, err
		}
	}
	return false, nil
}

// each visits the byte range of each match.
func (m *Matcher) each(text []byte, visit func(start, end int) bool) error {
	if len(text) > longestWindow {
		return fmt.Errorf("%w: it would have to read over %d MiB in one piece", ErrGaveUp, longestWindow>>20)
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
		return fmt.Errorf("%w: it backtracks too deeply", ErrGaveUp)
	case err != nil || late || m.isLate():
		// The engine's own message quotes the whole input.
		return fmt.Errorf("%w: it ran for more than %s", ErrGaveUp, m.regex.deadline)
	}
	return nil
}

// isLate adds a deadline for the whole search to the engine's, which is for each match.
func (m *Matcher) isLate() bool { return time.Until(m.stopAt) < 0 }
