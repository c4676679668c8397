package jsprint

import "ccassay/internal/js/jsindex"

// isSpacedKeyword lists the keywords that a space follows, whatever comes next.
func isSpacedKeyword(word string) bool {
	switch word {
	case "if", "else", "for", "while", "do", "switch", "case", "try", "catch", "finally", "with",
		"return", "throw", "yield", "await", "new", "delete", "typeof", "void", "in", "instanceof",
		"var", "let", "const", "function", "class", "extends", "export":
		return true
	}
	return false
}

// word prints a name or a keyword, and returns it if it is a keyword.
func (p *printer) word(token jsindex.Token) (keyword string) {
	text := token.Text
	if p.afterOperand {
		p.wantSpace()
	}
	if len(text) > 1 && p.previous.Text != "." && p.previous.Text != "?." && p.isKeyword(token) {
		keyword = text
		p.beforeKeyword(keyword)
	}
	p.emit(text)
	p.afterOperand = keyword == ""
	if keyword != "" && p.spaceFollows(token) {
		p.wantSpace()
	}
	return keyword
}

// isKeyword also knows the words that are keywords only in some places.
func (p *printer) isKeyword(token jsindex.Token) bool {
	switch token.Text {
	case "of":
		return p.kind == head && p.afterOperand
	case "from":
		return p.Next(token.End).Kind() == jsindex.String
	case "async", "static":
		next := p.Next(token.End).Text
		return next == "(" || next == "*"
	case "default":
		return p.kind == block
	case "import":
		next := p.Next(token.End).Text
		return next != "(" && next != "."
	}
	return isSpacedKeyword(token.Text) && (p.kind != object || p.Next(token.End).Text != ":")
}

func (p *printer) beforeKeyword(keyword string) {
	switch keyword {
	case "case", "default":
		if p.kind == block && p.keyword != "export" {
			p.inCase, p.inLabel = true, true
			if p.pending == lineBreak {
				p.wantLine(p.indent)
			}
		}
	case "do", "while":
		p.awaitsWhile = keyword == "do"
	}
}

func (p *printer) spaceFollows(keyword jsindex.Token) bool {
	switch next := p.Next(keyword.End); next.Text {
	case ";", ":", ",":
		return false
	case "*":
		return keyword.Text != "function" && keyword.Text != "yield"
	default:
		return next.Kind() != jsindex.Close
	}
}

func (p *printer) literal(token jsindex.Token) {
	if token.Kind() == jsindex.Template {
		p.emitLines(token.Text)
	} else {
		p.emit(token.Text)
	}
	p.compound = p.compound || token.Kind() != jsindex.Number
	p.afterOperand = true
}

func (p *printer) operator(token jsindex.Token) {
	afterOperand := p.afterOperand
	p.afterOperand = false
	switch text := token.Text; text {
	case ",":
		p.comma()
		return
	case ";":
		p.semicolon(token)
		return
	case ".", "?.":
		p.dot(token)
	case "?":
		p.question(token)
	case ":":
		p.colon(token)
	case "++", "--":
		p.afterOperand = afterOperand && p.pending != lineBreak
		p.emit(text)
	case "&&", "||", "??":
		p.chained(token)
	default:
		switch {
		case !afterOperand || text == "!" || text == "~" || text == "...":
			p.emit(text)
			if text == "*" && (p.keyword == "function" || p.keyword == "yield") {
				p.wantSpace()
			}
		case text == "+" && (p.previous.Kind() == jsindex.String || p.previous.Kind() == jsindex.Template):
			p.chained(token)
		default:
			p.spaced(text)
		}
	}
	p.compound = true
}

func (p *printer) spaced(text string) {
	p.wantSpace()
	p.emit(text)
	p.wantSpace()
}

// comma fills lines with bare names and numbers, and gives any other item of a broken frame its own.
func (p *printer) comma() {
	const roomForAName = 8
	p.emit(",")
	fills := !p.compound && p.room() > roomForAName && (p.kind == block || p.previous.Kind() == jsindex.Number)
	p.item = item{continued: p.kind == block}
	if p.broken && !fills {
		p.wantLine(p.itemIndent())
	} else {
		p.wantSpace()
	}
}

func (p *printer) semicolon(token jsindex.Token) {
	p.emit(";")
	if p.broken {
		p.endStatement()
	} else if next := p.Next(token.End).Text; next != ";" && next != ")" {
		p.wantSpace()
	}
}

// dot starts a line for a method that is called on the result of a call and does not fit.
func (p *printer) dot(token jsindex.Token) {
	const worthBreaking = 24
	if p.previous.Text == ")" && p.broken && p.column() > 2*p.lineIndent+worthBreaking {
		if arguments := p.Step(p.Next(token.End).End); arguments.Text == "(" && arguments.End-token.Start > p.room() {
			p.wantLine(p.itemIndent() + 1)
		}
	}
	p.emit(token.Text)
}

// decide makes a choice once for an expression, at its first operator.
func (p *printer) decide(made *choice, from int, stops string) bool {
	if *made == undecided {
		*made = flat
		if p.broken && !p.fits(from, stops) {
			*made = breaking
		}
	}
	return *made == breaking
}

func (p *printer) chained(token jsindex.Token) {
	breaks := p.decide(&p.chain, token.Start, ",;?:")
	p.spaced(token.Text)
	switch {
	case !breaks:
	case p.conditional == breaking:
		p.wantLine(p.itemIndent() + 2)
	case p.kind == head || p.kind == list:
		p.wantLine(p.itemIndent())
	default:
		p.wantLine(p.itemIndent() + 1)
	}
}

func (p *printer) question(token jsindex.Token) {
	p.conditionals++
	p.chain = undecided
	if p.decide(&p.conditional, token.Start, ",;") {
		p.wantLine(p.itemIndent() + p.conditionals)
	}
	p.spaced("?")
}

func (p *printer) colon(token jsindex.Token) {
	p.chain = undecided
	if p.conditionals > 0 {
		if p.conditional == breaking {
			p.wantLine(p.itemIndent() + p.conditionals)
		}
		p.conditionals--
		p.spaced(":")
		return
	}
	p.emit(":")
	p.wantSpace()
	if p.inLabel && p.Next(token.End).Text != "{" {
		p.endStatement()
	}
	p.inLabel = false
}
