package aot

import "slices"

// Literal returns a string as a value, to ask for its Flows. It reports false if no code or table of the program has it.
func (g *Graph) Literal(text string) (Value, bool) {
	number, known := g.texts.find(text)
	if !known {
		return Value{}, false
	}
	return Value{word: tagText.with(number)}, true
}

// eachKey visits each node that has a name as a key.
func (g *Graph) eachKey(name string, visit func(node word, index int)) {
	if number, known := g.texts.find(name); known {
		g.occurrences(tagKey.with(number), visit)
	}
}

// Users returns the functions that use a text, whole, as a string, as the name of a property or as a regular
// expression. A function also uses what is in its constant data, and in the module variables that it reads.
func (g *Graph) Users(text string) []Function {
	literal, _ := g.Literal(text)
	return g.UsersOf(literal)
}

// UsersOf is Users for a text, or for data that no function makes.
func (g *Graph) UsersOf(v Value) (users []Function) {
	var data []word
	seen := map[word]bool{}
	visit := func(node word, _ int) {
		isCode := node.tag() == tagNode
		if isCode {
			users = append(users, g.functionAround(node.number()))
		}
		if (!isCode || g.kindOf(node) == nodeRegexp) && !seen[node] {
			seen[node], data = true, append(data, node)
		}
	}
	g.follow(v, visit)
	if v.word.tag() == tagText {
		g.occurrences(tagKey.with(v.word.number()), visit)
	}
	for ; len(data) > 0; data = data[1:] {
		g.follow(Value{word: data[0]}, visit)
	}
	slices.Sort(users)
	return slices.DeleteFunc(slices.Compact(users), func(f Function) bool { return f == NoFunction })
}

func (g *Graph) appendCall(calls []Call, node word) []Call {
	if call, isCall := g.Call(Value{word: node}); isCall {
		calls = append(calls, call)
	}
	return calls
}

// Callers returns the direct calls of a function, and the calls of its closures where those can be traced.
func (g *Graph) Callers(f Function) (calls []Call) {
	g.occurrences(tagCallee.with(int(f)), func(node word, _ int) { calls = g.appendCall(calls, node) })
	g.follow(Value{word: tagFunction.with(int(f))}, func(node word, index int) {
		if index == 0 {
			calls = g.appendCall(calls, node)
		}
	})
	return calls
}

// Methods returns the methods of classes that have a name.
func (g *Graph) Methods(name string) (methods []Function) {
	g.eachKey(name, func(node word, index int) {
		if method := g.operand(node, index+1); node.tag() == tagConstant && method.tag() == tagFunction {
			methods = append(methods, Function(method.number()))
		}
	})
	slices.Sort(methods)
	return slices.Compact(methods)
}

// MethodCalls returns the calls of any method of a name, with the direct calls of Methods.
func (g *Graph) MethodCalls(name string) (calls []Call) {
	g.eachKey(name, func(node word, _ int) { calls = g.appendCall(calls, node) })
	for _, method := range g.Methods(name) {
		g.occurrences(tagCallee.with(int(method)), func(node word, _ int) { calls = g.appendCall(calls, node) })
	}
	return calls
}

// Names returns the names of properties that a function accepts. It reads every text, which takes some milliseconds.
func (g *Graph) Names(accept func(name string) bool) (names []string) {
	for number := range g.texts.count() {
		if len(g.postings(tagKey.with(number))) > 0 && accept(g.texts.text(number)) {
			names = append(names, g.texts.text(number))
		}
	}
	return names
}

// Literals returns the texts that a function accepts, whether they are strings, names or both. It too reads every text.
func (g *Graph) Literals(accept func(text string) bool) (literals []Value) {
	for number := 1; number < g.texts.count(); number++ {
		if accept(g.texts.text(number)) {
			literals = append(literals, Value{word: tagText.with(number)})
		}
	}
	return literals
}

// Reads returns the reads of a property, on any receiver.
func (g *Graph) Reads(key string) (reads []Value) {
	g.eachKey(key, func(node word, _ int) {
		if g.kindOf(node) == nodeRead {
			reads = append(reads, Value{word: node})
		}
	})
	return reads
}

// collection gathers distinct values in order.
type collection struct {
	values []Value
	seen   map[Value]bool
}

func (c *collection) add(v Value) {
	if c.seen == nil {
		c.seen = map[Value]bool{}
	}
	if !c.seen[v] {
		c.seen[v], c.values = true, append(c.values, v)
	}
}

// addSpreadInto adds all that the values are spread into, and so on.
func (g *Graph) addSpreadInto(c *collection, kind nodeKind) {
	for done := 0; len(c.values) > done; {
		done++
		g.follow(c.values[done-1], func(node word, index int) {
			if g.kindOf(node) != nodeObject && g.kindOf(node) != nodeSpread {
				return
			}
			if flow, ok := g.flowInto(node, index); ok && flow.Role == AsSpread && g.kindOfValue(flow.In) == kind {
				c.add(flow.In)
			}
		})
	}
}

// Objects returns the objects that have a key among their Members. The methods of a class count as one object.
func (g *Graph) Objects(key string) []Value {
	var found collection
	g.eachKey(key, func(node word, _ int) {
		switch g.kindOf(node) {
		case nodeObject:
			found.add(Value{word: node})
		case nodeStore:
			for _, receiver := range g.Branches(Value{word: g.operand(node, storeReceiver)}) {
				if g.kindOfValue(receiver) == nodeObject {
					found.add(receiver)
				}
			}
		}
	})
	g.addSpreadInto(&found, nodeObject)
	return found.values
}

// Arrays returns the arrays that have a text among their Elements.
func (g *Graph) Arrays(text string) []Value {
	var found collection
	literal, _ := g.Literal(text)
	g.follow(literal, func(node word, _ int) {
		if g.kindOf(node) == nodeArray {
			found.add(Value{word: node})
		}
	})
	g.addSpreadInto(&found, nodeArray)
	return found.values
}

// Templates returns every concatenation that is not a piece of another in its function.
func (g *Graph) Templates() (templates []Value) {
	g.occurrences(tagTemplate.with(0), func(node word, _ int) { templates = append(templates, Value{word: node}) })
	return templates
}
