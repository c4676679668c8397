package aot

// UseKind says how a function uses something.
type UseKind uint8

// The kinds of Use.
const (
	// UseText is a string that the function loads: a literal, a module's constant, or one in constant data.
	UseText UseKind = iota
	// UseComparison is a string that the function compares Value with.
	UseComparison
	// UseName is the name of a property that it reads, sets or calls.
	UseName
	UseCall
	// UseClosure is a closure that it makes.
	UseClosure
	UseRegexp
	// UseNumber is a number that it passes as an argument.
	UseNumber
	// UseData is an array or an object that it makes, or that is a constant of the program or of a module.
	UseData
	// UseVariable is any other value that it loads from a module variable, such as a closure or the result of a call.
	UseVariable
	// UseTemplate is one of its Templates, or a tagged template that it names.
	UseTemplate
)

// Use is one thing that a function uses.
type Use struct {
	Kind UseKind
	// Text is the string or the name.
	Text   string
	Value  Value
	Offset int
	// Nested is set for what is only a part of constant data that the function uses.
	Nested bool
}

// Uses lists what a function uses, in the order in which its code can run. Only calls can be there more than once.
func (g *Graph) Uses(f Function) []Use {
	l := useList{Graph: g, seen: map[Use]bool{}}
	g.eachNode(f, l.addNode)
	return l.uses
}

type useList struct {
	*Graph
	uses   []Use
	seen   map[Use]bool
	offset int
	// depth is how far inside constant data the list is.
	depth int
}

func (l *useList) add(use Use) bool {
	if l.seen[use] {
		return false
	}
	l.seen[use], use.Offset, use.Nested = true, l.offset, l.depth > 0
	l.uses = append(l.uses, use)
	return true
}

func (l *useList) addNode(node word, kind nodeKind) {
	l.offset = l.nodes[node.number()].offset()
	for _, operand := range l.operands(node) {
		if operand.tag() == tagKey {
			l.add(Use{Kind: UseName, Text: l.texts.text(operand.number())})
		}
	}
	v := Value{word: node}
	switch kind {
	case nodeUse:
		l.addLoaded(l.operand(node, 0))
	case nodeCompare:
		if text, constant := l.Text(l.value(l.operand(node, 0))); constant {
			l.add(Use{Kind: UseComparison, Text: text, Value: l.value(l.operand(node, 1))})
		}
	case nodeCall, nodeNew:
		call, _ := l.Call(v)
		for _, argument := range call.Arguments {
			if _, isNumber := l.Number(argument); isNumber {
				l.add(Use{Kind: UseNumber, Value: argument})
			}
		}
		l.add(Use{Kind: UseCall, Value: v})
	case nodeClosure:
		l.add(Use{Kind: UseClosure, Value: v})
	case nodeRegexp:
		l.add(Use{Kind: UseRegexp, Value: v})
	case nodeConcat:
		if l.operand(node, 0).tag() == tagTemplate {
			l.add(Use{Kind: UseTemplate, Value: v})
		}
	case nodeArray, nodeObject:
		l.add(Use{Kind: UseData, Value: v})
	}
}

// addLoaded adds a literal, a variable or constant data, with the texts and keys in that data.
func (l *useList) addLoaded(w word) {
	const deepestData = 64
	v := l.value(w)
	switch kind := l.Kind(v); {
	case w.tag() == tagKey:
		l.add(Use{Kind: UseName, Text: l.texts.text(w.number())})
	case kind == KindText:
		text, _ := l.Text(v)
		l.add(Use{Kind: UseText, Text: text})
	case kind == KindTemplate:
		l.add(Use{Kind: UseTemplate, Value: v})
	case kind == KindRegexp:
		l.add(Use{Kind: UseRegexp, Value: v})
	case w.tag() == tagFunction:
		l.add(Use{Kind: UseClosure, Value: v})
	case kind == KindNumber && l.depth == 0 && w.tag() != tagVariable:
		l.add(Use{Kind: UseNumber, Value: v})
	case kind == KindArray || kind == KindObject:
		isNew := l.add(Use{Kind: UseData, Value: v})
		if isNew && v.word.tag() == tagConstant && l.depth < deepestData {
			l.depth++
			for _, operand := range l.operands(v.word) {
				l.addLoaded(operand)
			}
			l.depth--
		}
	case w.tag() == tagVariable:
		l.add(Use{Kind: UseVariable, Value: v})
	}
}
