package jsindex

import "bytes"

// ExpressionEnd returns where the expression that starts at offset ends. A comma ends it.
func (x *Index) ExpressionEnd(offset int) int { return x.expressionEnd(offset, nil) }

// expressionEnd jumps over the arrows whose ends are known, so that a chain of them is read once.
func (x *Index) expressionEnd(offset int, arrowEnd func(arrow int) int) int {
	previous := Token{Range: Range{offset, offset}}
	for conditionals := 0; ; {
		token := x.Step(previous.End)
		if token.Kind() == None || token.Kind() == Close || x.startsNewStatement(previous, token) {
			return previous.End
		}
		if token.Kind() == Operator {
			switch token.Text {
			case ",", ";":
				return previous.End
			case "?":
				conditionals++
			case ":":
				conditionals--
				if conditionals < 0 {
					return previous.End
				}
			case "=>":
				if arrowEnd != nil {
					token = Token{Range: Range{token.Start, max(arrowEnd(token.Start), token.End)}, Text: "("}
				}
			}
		}
		previous = token
	}
}

// startsNewStatement reports whether a line break stands for a semicolon between two tokens.
func (x *Index) startsNewStatement(previous, token Token) bool {
	switch {
	case previous.End == token.Start, previous.Kind() == None:
		return false
	case previous.Kind() == Operator && previous.Text != "++" && previous.Text != "--":
		return false
	case previous.Kind() == Word && x.takesOperand(previous) && !x.IsProperty(previous.Start):
		return false
	}
	starts := token.Kind() == Word && token.Text != "in" && token.Text != "instanceof" || token.Kind() == String || token.Kind() == Number
	return starts && bytes.IndexByte(x.Source[previous.End:token.Start], '\n') >= 0
}

// Split returns the parts of a pair between its commas: a call's arguments, an
// array's elements or an object's members. A hole is an empty range.
func (x *Index) Split(pair Bracket) []Range {
	var parts []Range
	inside := x.Inside(pair)
	for at := inside.Start; ; {
		token := x.Step(at)
		if token.Start >= inside.End {
			return parts
		}
		part := Range{token.Start, token.Start}
		for token.Start < inside.End && token.Text != "," {
			part.End = token.End
			token = x.Step(token.End)
		}
		parts = append(parts, part)
		at = min(token.End, inside.End)
	}
}

// MemberKind says how an object literal or pattern writes a member.
type MemberKind uint8

// The kinds of member.
const (
	Property  MemberKind = iota // key: value
	Shorthand                   // key, or key = default in a pattern; the value starts at the key
	Callable                    // key() {}; the value is the whole member, as for the next two
	Getter                      // get key() {}
	Setter                      // set key(value) {}
	Spread                      // ...value
)

// Member is one member of an object literal or pattern.
type Member struct {
	Kind MemberKind
	// Key is decoded, and can point into the source. It is empty for a spread or a computed key.
	Key string
	// KeyRange includes a key's quotes or brackets.
	KeyRange Range
	Value    Range
}

// Members returns the members of an object literal or pattern.
func (x *Index) Members(object Bracket) []Member {
	parts := x.Split(object)
	members := make([]Member, 0, len(parts))
	for _, part := range parts {
		if !part.Empty() {
			members = append(members, x.member(part))
		}
	}
	return members
}

func (x *Index) member(part Range) Member {
	key := x.Step(part.Start)
	if key.Text == "..." {
		return Member{Kind: Spread, Value: Range{min(x.spaceAfter(key.End), part.End), part.End}}
	}
	member := Member{Kind: Callable, Value: part}
	next := x.Step(key.End)
	switch {
	case next.Text == ":":
		member = Member{Kind: Property, Value: Range{min(x.spaceAfter(next.End), part.End), part.End}}
	case next.Start >= part.End || next.Text == "=":
		member.Kind = Shorthand
	case key.Text == "get" && next.Text != "(":
		member.Kind = Getter
	case key.Text == "set" && next.Text != "(":
		member.Kind = Setter
	}
	for member.Kind >= Callable && next.Text != "(" && next.Start < part.End {
		key, next = next, x.Step(next.End)
	}
	member.KeyRange = key.Range
	switch key.Kind() {
	case Word, Number:
		member.Key = key.Text
	case String:
		member.Key = string(x.Value(Literal{int32(key.Start), int32(key.End), String}))
	}
	return member
}

// IsObject reports whether a pair is an object literal or pattern rather than a
// block or a class body. It decides from the tokens next to the opening brace.
func (x *Index) IsObject(pair Bracket) bool {
	if x.Source[pair.Open] != '{' {
		return false
	}
	switch before := x.Previous(int(pair.Open)); before.Kind() {
	case Open:
		return before.Text != "{"
	case Word:
		switch before.Text {
		case "let", "const", "var":
			return true
		case "do", "else":
			return false
		}
		return x.takesOperand(before)
	case Operator:
		if before.Text == ":" { // a value, unless it follows a label or a case
			return x.startsWithMember(pair)
		}
		return before.Text != ";" && before.Text != "=>"
	}
	return false
}

func (x *Index) startsWithMember(pair Bracket) bool {
	first := x.Step(int(pair.Open) + 1)
	second := x.Step(min(first.End, len(x.Source)))
	switch first.Text {
	case "}", "...", "*":
		return true
	case "if", "for", "while", "switch", "with", "return", "let", "const", "var", "function", "throw", "try", "await":
		return second.Text == ":"
	case "get", "set", "async":
		return second.Text != "function"
	}
	return second.Text == ":" || second.Text == "," || second.Text == "}" && first.Kind() == Word && first.Text != "break" && first.Text != "continue" ||
		second.Text == "(" && x.Next(min(second.End, len(x.Source))).Text == "{"
}

// ChainStart returns where the chain of names, members and calls that ends at
// end begins: before the a of a.b(c)[d]. It returns end if there is none.
func (x *Index) ChainStart(end int) int {
	for start := end; ; {
		token := x.StepBack(start)
		switch {
		case token.Text == ")" && x.isStatementHead(token.Start):
			return start
		case token.Text == ")" || token.Text == "]":
			start = token.Start
			if dot := x.Previous(start); dot.Text == "?." {
				start = dot.Start
			}
		case token.Kind() == Word && x.IsProperty(token.Start):
			start = x.Previous(token.Start).Start
		case token.Kind() == Word && !x.takesOperand(token), token.Kind() == String, token.Kind() == Template, token.Kind() == Regexp:
			return token.Start
		case token.Text == "}" && start < end && x.Source[start] == '.':
			return token.Start
		default:
			return start
		}
	}
}

// isStatementHead reports whether the parenthesis at open belongs to a keyword such as if.
func (x *Index) isStatementHead(open int) bool {
	switch x.keywordBefore(open) {
	case "if", "for", "while", "switch", "catch", "with":
		return true
	case "await":
		return x.keywordBefore(x.Previous(open).Start) == "for"
	}
	return false
}
