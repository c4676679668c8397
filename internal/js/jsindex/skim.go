package jsindex

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
)

const byteOrderMark = "\xEF\xBB\xBF"

// MaxNesting bounds the walks from an offset out to the top level, which callers make for every name.
const MaxNesting = 1000

// stops marks the only bytes that the skimmer looks at.
var stops = [256]bool{'"': true, '\'': true, '`': true, '/': true, '>': true, '(': true, ')': true, '[': true, ']': true, '{': true, '}': true}

// skimmer is the state of the one pass.
type skimmer struct {
	*Index
	// open indexes Brackets, and closed is the pair that was closed last.
	open, closed int32
	depth        int
	// templates indexes the literals that have not ended yet.
	templates []int
}

func (x *Index) skim() error {
	source := x.Source
	if len(source) > math.MaxInt32-1 {
		return errors.New("the source is over 2 GB")
	}
	// Minified code stays under these densities, so the lists seldom grow.
	x.Brackets = make([]Bracket, 0, len(source)/14)
	x.Literals = make([]Literal, 0, len(source)/56)
	s := skimmer{Index: x, open: -1}
	for at := s.preamble(); ; {
		for at < len(source) && !stops[source[at]] {
			at++
		}
		if at >= len(source) {
			break
		}
		next := at + 1
		switch source[at] {
		case '(', '[':
			s.push(at)
		case '{':
			if end := codePointEnd(source, at); end > at {
				next = end
			} else {
				s.push(at)
			}
		case ')', ']', '}':
			next = s.pop(at)
		case '"', '\'':
			next = stringEnd(source, at)
			x.Literals = append(x.Literals, Literal{int32(at), int32(next), String})
		case '`':
			s.templates = append(s.templates, len(x.Literals))
			x.Literals = append(x.Literals, Literal{int32(at), math.MaxInt32, Template})
			next = s.templatePart(at + 1)
		case '/':
			next = s.slash(at)
		default:
			if at > 0 && source[at-1] == '=' {
				x.arrows = append(x.arrows, int32(at-1))
			}
		}
		if next < 0 {
			return fmt.Errorf("the %c at offset %d has no partner", source[at], at)
		}
		if s.depth > MaxNesting {
			return tooDeep(at)
		}
		at = next
	}
	if s.open >= 0 {
		at := x.Brackets[s.open].Open
		return fmt.Errorf("the %c at offset %d is never closed", source[at], at)
	}
	return x.limitArrowChains()
}

// limitArrowChains refuses a=>b=>c=>…, which nests functions without any bracket.
func (x *Index) limitArrowChains() error {
	for i := 0; i+MaxNesting < len(x.arrows); {
		first, last := x.arrows[i], x.arrows[i+MaxNesting]
		separator := bytes.LastIndexAny(x.Source[first:last], ",;\n")
		if separator < 0 {
			return tooDeep(int(last))
		}
		i, _ = slices.BinarySearch(x.arrows, first+int32(separator))
	}
	return nil
}

func tooDeep(at int) error {
	return fmt.Errorf("the code at offset %d is nested deeper than the limit of %d", at, MaxNesting)
}

// preamble skips a byte order mark and a #! line, as one comment.
func (s *skimmer) preamble() int {
	rest := bytes.TrimPrefix(s.Source, []byte(byteOrderMark))
	end := len(s.Source) - len(rest)
	if bytes.HasPrefix(rest, []byte("#!")) {
		end = lineEnd(s.Source, end)
	}
	if end > 0 {
		s.comments = append(s.comments, Literal{End: int32(end)})
	}
	return end
}

func (s *skimmer) push(at int) {
	s.Brackets = append(s.Brackets, Bracket{Open: int32(at), Close: math.MaxInt32, Parent: s.open})
	s.open = int32(len(s.Brackets) - 1)
	s.depth++
}

// pop returns where to go on, or -1 if the bracket at at closes nothing.
func (s *skimmer) pop(at int) int {
	if s.open < 0 {
		return -1
	}
	pair := &s.Brackets[s.open]
	pair.Close = int32(at)
	s.open, s.closed = pair.Parent, s.open
	s.depth--
	// In ASCII a closing bracket comes one or two after its opening one.
	opener, closer := s.Source[pair.Open], s.Source[at]
	if closer-opener-1 < 2 {
		return at + 1
	}
	if opener == '$' && closer == '}' {
		return s.templatePart(at + 1)
	}
	return -1
}

// templatePart skips template text, up to a slot or the template's end.
func (s *skimmer) templatePart(at int) int {
	end := templateTextEnd(s.Source, at)
	switch {
	case end < 0:
		return -1
	case s.Source[end] == '$':
		s.push(end)
		return end + len("${")
	}
	last := len(s.templates) - 1
	s.Literals[s.templates[last]].End = int32(end + 1)
	s.templates = s.templates[:last]
	return end + 1
}

// slash skips a comment, a regular expression or a division sign.
func (s *skimmer) slash(at int) int {
	if end := commentEnd(s.Source, at); end != at {
		s.comments = append(s.comments, Literal{Start: int32(at), End: int32(end)})
		return end
	}
	if !s.expectsOperand(at) {
		return at + 1
	}
	end := regexpEnd(s.Source, at)
	s.Literals = append(s.Literals, Literal{int32(at), int32(end), Regexp})
	return end
}

// expectsOperand tells a regular expression from a division by what comes before the slash.
func (s *skimmer) expectsOperand(at int) bool {
	end := s.spaceBefore(at)
	// A ++ or -- leaves things as it found them, unless it starts a line and so is a prefix.
	for end > 0 && (s.Source[end-1] == '+' || s.Source[end-1] == '-') {
		start := len(bytes.TrimRight(s.Source[:end], string(s.Source[end-1])))
		signs := end - start
		end = s.spaceBefore(start)
		if signs%2 == 1 || bytes.IndexByte(s.Source[end:start], '\n') >= 0 {
			return true
		}
	}
	if end == 0 {
		return true
	}
	if n := len(s.Literals); n > 0 && int(s.Literals[n-1].End) == end {
		return false
	}
	switch s.Source[end-1] {
	case ']', '`':
		return false
	case ')':
		switch s.keywordBefore(int(s.Brackets[s.closed].Open)) {
		case "if", "for", "while", "with":
			return true
		}
		return false
	case '}':
		return codePointStart(s.Source, end) == end && !s.IsObject(s.Brackets[s.closed])
	case '.':
		return end >= 2 && s.Source[end-2] == '.'
	}
	word := s.wordBefore(end)
	return !IsWordByte(s.Source[end-1]) || s.takesOperand(word) && !s.IsProperty(word.Start)
}

// takesOperand reports whether an expression or statement starts after a word.
func (x *Index) takesOperand(word Token) bool {
	switch word.Text {
	case "return", "typeof", "instanceof", "in", "new", "delete", "void", "throw", "case", "do", "else", "yield", "await", "default", "extends":
		return true
	case "of":
		return x.followsLoopVariable(word.Start)
	}
	return false
}

// followsLoopVariable tells the keyword of from a variable, to which minifiers give that name too.
func (x *Index) followsLoopVariable(offset int) bool {
	head, ok := x.Enclosing(offset)
	if !ok || x.Source[head.Open] != '(' || !slices.Contains([]string{"for", "await"}, x.keywordBefore(int(head.Open))) {
		return false
	}
	end := x.spaceBefore(offset)
	if before := x.wordBefore(end); before.Text != "" {
		return before.Text == "of" || !x.takesOperand(before)
	}
	return x.Source[end-1] == ']' || x.Source[end-1] == '}'
}
