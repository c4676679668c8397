package jsindex

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	None     Kind = iota // past either end of the source
	Word                 // a name, a keyword or a #private name
	Number               // a numeric literal
	String               // with its quotes
	Template             // the whole literal, slots included
	Regexp               // with its flags
	Open                 // ( [ { or, read backwards, the ${ of a slot
	Close                // ) ] }
	Operator             // any other punctuation
)

// Kind follows from the token's text.
func (t Token) Kind() Kind {
	if t.Text == "" {
		return None
	}
	if kind := kindByFirstByte[t.Text[0]]; kind != None {
		return kind
	}
	return ambiguousKind(t.Text)
}

// kindByFirstByte is None for the bytes that can start two kinds.
var kindByFirstByte = func() (kinds [256]Kind) {
	for i := range kinds {
		switch b := byte(i); {
		case b == '.' || b == '/' || b == '$' || b == '`':
		case isDigit(b):
			kinds[b] = Number
		case IsWordByte(b):
			kinds[b] = Word
		case b == '(' || b == '[' || b == '{':
			kinds[b] = Open
		case b == ')' || b == ']' || b == '}':
			kinds[b] = Close
		case b == '"' || b == '\'':
			kinds[b] = String
		default:
			kinds[b] = Operator
		}
	}
	return kinds
}()

func ambiguousKind(text string) Kind {
	switch first := text[0]; {
	case text == "${":
		return Open
	case first == '$':
		return Word
	case len(text) == 1 || text == "/=" || text == "...":
		return Operator
	case first == '.':
		return Number
	case first == '/':
		return Regexp
	}
	return Template
}
