package aot

// Scan is a quick and rough Uses, for a pass over every function. It visits, with repeats, what a function loads:
// strings, names, regular expressions and numbers, and the functions that it calls or makes closures of.
// Use.Value is set for a number or a regular expression, and function for a call or a closure.
func (g *Graph) Scan(f Function, visit func(use Use, function Function)) {
	s := scanner{resolver{Graph: g}, visit}
	nodes, first := g.nodesOf(f)
	kind := nodeNone
	for i, w := range nodes {
		switch w.tag() {
		case tagHeader:
			kind, s.steps = w.kind(), 0
			if kind == nodeRegexp || kind == nodeBits {
				s.loaded(tagNode.with(first + i))
			}
		case tagCallee:
			visit(Use{Kind: UseCall}, Function(w.number()))
		case tagKey:
			s.loaded(w)
		case tagInteger:
			if kind != nodeJoin && kind != nodeOperation { // there it can be a number that the compiler gave something
				s.loaded(w)
			}
		case tagText, tagVariable, tagConstant, tagFunction:
			if kind == nodeUse || kind == nodeCompare && nodes[i-1].tag() == tagHeader || kind == nodeClosure && w.tag() == tagFunction {
				s.loaded(w)
			}
		}
	}
}

type scanner struct {
	resolver
	visit func(Use, Function)
}

// loaded opens constant data, but not an object that code makes: that belongs to the function that makes it.
func (s *scanner) loaded(w word) {
	isVariable := w.tag() == tagVariable
	w = s.direct(w)
	v := Value{word: w}
	switch kind := s.kindOf(w); {
	case w.tag() == tagText:
		s.visit(Use{Kind: UseText, Text: s.texts.text(w.number())}, NoFunction)
	case w.tag() == tagKey:
		s.visit(Use{Kind: UseName, Text: s.texts.text(w.number())}, NoFunction)
	case w.tag() == tagFunction:
		s.visit(Use{Kind: UseClosure}, Function(w.number()))
	case w.tag() == tagInteger || w.tag() == tagRaw && isVariable && s.Kind(v) == KindNumber || kind == nodeBits && boxed(joinBits(s.operands(w))).isNumber():
		s.visit(Use{Kind: UseNumber, Value: v}, NoFunction)
	case kind == nodeRegexp:
		s.visit(Use{Kind: UseRegexp, Value: v}, NoFunction)
	case kind == nodeClosure && !s.spent():
		s.loaded(s.operand(w, 0))
	case w.tag() == tagConstant && !s.spent():
		for _, operand := range s.operands(w) {
			s.loaded(operand)
		}
	}
}
