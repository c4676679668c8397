package jsprint

import (
	"bytes"

	"ccassay/internal/js/jsindex"
)

type frameKind uint8

const (
	list   frameKind = iota // arguments, parameters, an array or a grouping
	head                    // the parentheses of if, for and the like
	object                  // an object, a pattern, or the names of an import or export
	block                   // statements, or the members of a class
)

// frame is the state inside one pair of brackets.
type frame struct {
	kind frameKind
	// broken frames have a line for each item.
	broken bool
	// indent is that of the items, and closingIndent that of the closing bracket.
	indent, closingIndent int
	// inCase indents the statements under a case label; inLabel lasts until its colon.
	inCase, inLabel bool
	// awaitsWhile is set between a do and its while.
	awaitsWhile bool
	// hang indents a statement that continues an if or a loop without braces.
	hang int
	item
}

// item is the state of one statement, argument or member.
type item struct {
	// continued is set after a statement's first comma.
	continued bool
	// compound is set once the item is more than a name or a number.
	compound bool
	// conditionals counts each ? that waits for its colon.
	conditionals       int
	conditional, chain choice
}

// choice is whether all the operators of one expression break their line.
type choice uint8

const (
	undecided choice = iota
	flat
	breaking
)

func (f *frame) itemIndent() int {
	indent := f.indent + f.hang
	if f.inCase {
		indent++
	}
	if f.continued {
		indent++
	}
	return indent
}

func (p *printer) open(token jsindex.Token) {
	pair, _ := p.Pair(token.Start)
	kind := p.kindOf(token, pair)
	if token.Text == "{" && p.previous.Kind() != jsindex.Open && p.previous.Text != "..." && p.previous.Text != "!" {
		p.wantSpace()
	}
	p.emit(token.Text)
	inner := frame{kind: kind, indent: p.lineIndent, closingIndent: p.lineIndent, broken: p.breaks(kind, pair)}
	if inner.broken {
		inner.indent++
		p.wantLine(inner.indent)
	} else if kind == object && pair.Close > pair.Open+1 {
		p.wantSpace()
	}
	p.compound = true
	p.outer = append(p.outer, p.frame)
	p.frame, p.afterOperand = inner, false
}

func (p *printer) kindOf(token jsindex.Token, pair jsindex.Bracket) frameKind {
	switch token.Text {
	case "{":
		if p.previous.Text != ")" && (p.keyword == "import" || p.keyword == "export" || p.IsObject(pair)) {
			return object
		}
		return block
	case "(":
		switch p.keyword {
		case "if", "for", "while", "switch", "catch", "with":
			return head
		case "await":
			if p.Previous(p.previous.Start).Text == "for" {
				return head
			}
		}
	}
	return list
}

// breaks decides whether a pair that has just been opened gets a line for each item.
func (p *printer) breaks(kind frameKind, pair jsindex.Bracket) bool {
	const tooShortToBreak = 12
	inside := p.Text(p.Inside(pair))
	switch {
	case len(inside) == 0:
		return false
	case kind == block:
		return true
	case len(inside) <= max(p.room(), tooShortToBreak):
		return kind == object && (bytes.Contains(inside, []byte("){")) || bytes.Contains(inside, []byte("=>{")))
	}
	return kind != list || p.Source[pair.Open] == '[' || !p.hugs(pair)
}

// hugs reports whether parentheses hold one long function, object, array or text and little else, so that only it need break.
func (p *printer) hugs(pair jsindex.Bracket) bool {
	const longestTail = 12
	limit := int(pair.Open) + p.room()
	for token := p.Step(int(pair.Open) + 1); token.Start < min(limit, int(pair.Close)); token = p.Step(token.End) {
		switch tail := int(pair.Close) - token.End; {
		case token.Text == "&&" || token.Text == "||" || token.Text == "?":
			return false
		case token.Text == "{" && tail <= longestTail, token.Text == "[" && tail == 0 && token.End-token.Start > longestTail:
			return true
		case token.Kind() == jsindex.Template && tail == 0:
			return bytes.IndexByte(p.Source[token.Start:min(token.End, limit)], '\n') >= 0
		}
	}
	return false
}

func (p *printer) close(token jsindex.Token) {
	inner := p.frame
	if last := len(p.outer) - 1; last >= 0 {
		p.frame, p.outer = p.outer[last], p.outer[:last]
	}
	if inner.broken || p.pending == lineBreak {
		p.wantLine(inner.closingIndent)
	} else if inner.kind == object && p.previous.Text != "{" {
		p.wantSpace()
	}
	p.emit(token.Text)
	p.afterOperand = inner.kind != head
	switch {
	case inner.kind == head:
		p.startBody(token.End)
	case inner.kind == block && p.kind == block && p.endsStatement(p.Next(token.End)):
		p.endStatement()
	}
}

// startBody places the statement that follows the head of an if or a loop.
func (p *printer) startBody(at int) {
	switch next := p.Next(at); {
	case next.Text == ";" || next.Kind() == jsindex.Close:
	case next.Text == "{" || p.kind != block || p.fits(at, ";"):
		p.wantSpace()
	default:
		p.hang = min(p.hang+1, deepestIndent)
		p.wantLine(p.itemIndent())
	}
}

// endsStatement tells from the token after a block whether the block ended a statement.
func (p *printer) endsStatement(next jsindex.Token) bool {
	switch next.Text {
	case "else", "catch", "finally", "in", "instanceof":
		return false
	case "while":
		return !p.awaitsWhile
	case "!", "++", "--", "*":
		return true
	case "(":
		return p.Next(next.End).Text != ")"
	}
	return next.Kind() != jsindex.Operator && next.Kind() != jsindex.Template
}

func (p *printer) endStatement() {
	p.item, p.hang, p.afterOperand = item{}, 0, false
	p.wantLine(p.itemIndent())
}
