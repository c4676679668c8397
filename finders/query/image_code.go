package query

import (
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
)

// imageCode is Code read from the graph of a compiled image.
type imageCode struct {
	graph *aot.Graph
	build *Build
}

// usesOf returns a value at each place that it gets to.
func (c imageCode) usesOf(value aot.Value) (uses []Value) {
	for _, flow := range c.graph.Flows(value) {
		uses = append(uses, imageValue{code: c, value: value, seenIn: flow.Place.Function, use: flow, isUse: true})
	}
	return uses
}

func (c imageCode) Literals(keep func(text string) bool) (literals []Value, _ finders.Unknown) {
	accept := func(text string) bool {
		return shortestLiteral <= len(text) && len(text) <= longestLiteral && keep(text)
	}
	for _, literal := range c.graph.Literals(accept) {
		uses := c.usesOf(literal)
		if uses == nil {
			uses = []Value{c.valueOf(literal, aot.NoFunction)}
		}
		for _, use := range uses {
			wholes := slices.DeleteFunc(use.(imageValue).templates(), func(whole Value) bool { return !accept(whole.Written()) })
			if len(wholes) == 0 {
				wholes = []Value{use}
			}
			literals = append(literals, wholes...)
		}
	}
	return literals, ""
}

// Mentions has one too for a function that loads the text and does something with it that the graph does not show.
func (c imageCode) Mentions(text string) ([]Value, finders.Unknown) {
	literal, _ := c.graph.Literal(text)
	mentions := c.usesOf(literal)
	mentionedIn := map[aot.Function]bool{}
	for _, mention := range mentions {
		mentionedIn[mention.(imageValue).seenIn] = true
	}
	for _, user := range c.graph.UsersOf(literal) {
		if !mentionedIn[user] {
			mentions = append(mentions, c.valueOf(literal, user))
		}
	}
	return mentions, ""
}

func (c imageCode) UsesOf(s String) []Value {
	if s.Module != ListFunctions {
		literal, _ := c.graph.Literal(s.Text)
		return c.usesOf(literal)
	}
	var uses []Value
	for _, template := range c.graph.TemplatesIn(aot.Function(s.Offset)) {
		if c.graph.Template(template) == s.Text {
			uses = append(uses, c.usesOf(template)...)
		}
	}
	return uses
}

func (c imageCode) ObjectsWith(key string) ([]Value, finders.Unknown) {
	return c.valuesOf(c.graph.Objects(key), aot.NoFunction), ""
}

func (c imageCode) Callers(functions ...Function) (map[Function][]Call, finders.Unknown) {
	callers := map[Function][]Call{}
	for _, function := range functions {
		number := function.(imageFunction).number
		callers[function] = c.callsOf(append(c.graph.Callers(number), c.wrappedCalls(number)...))
	}
	return callers, ""
}

// wrappedCalls returns the calls of name, where name = memoize(f).
func (c imageCode) wrappedCalls(f aot.Function) (calls []aot.Call) {
	for _, closure := range c.graph.Closures(f) {
		for _, passed := range c.graph.Flows(closure) {
			if passed.Role != aot.AsArgument || passed.Position != 0 {
				continue
			}
			for _, use := range c.graph.Flows(passed.In) {
				if call, ok := c.graph.Call(use.In); ok && use.Role == aot.AsCallee {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls
}

func (c imageCode) namesStartingWith(prefixes []string) []string {
	if len(prefixes) == 0 {
		return nil
	}
	return c.graph.Names(func(name string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}

func (c imageCode) MethodCalls(prefixes ...string) (calls []Call, _ finders.Unknown) {
	for _, name := range c.namesStartingWith(prefixes) {
		calls = append(calls, c.callsOf(c.graph.MethodCalls(name))...)
	}
	return calls, ""
}

func (c imageCode) Lookups(prefixes ...string) (keys []Value, _ finders.Unknown) {
	for _, name := range c.namesStartingWith(prefixes) {
		for _, table := range c.graph.Reads(name) {
			for _, flow := range c.graph.Flows(table) {
				if _, key, _ := c.graph.Index(flow.In); flow.Role == aot.AsHolder {
					keys = append(keys, c.valueOf(key, flow.Place.Function))
				}
			}
		}
	}
	return keys, ""
}

func (c imageCode) callsOf(calls []aot.Call) []Call {
	converted := make([]Call, len(calls))
	for i, call := range calls {
		converted[i] = c.callOf(call)
	}
	return converted
}

func (c imageCode) callOf(call aot.Call) Call {
	in := call.Place.Function
	converted := Call{Value: c.valueOf(call.Value, in), Method: call.Method, Receiver: Nothing(), Arguments: c.valuesOf(call.Arguments, in), New: call.New}
	converted.Callee = c.valueOf(call.Callee, in)
	if call.Callee == (aot.Value{}) {
		converted.Callee = c.valueOf(c.graph.ValueOf(call.Function), in)
	}
	// A method can be taken from its object first, as in const {method} = object.
	if holder, key, isMember := c.graph.Read(call.Callee); isMember {
		converted.Method, call.Receiver = key, holder
	}
	if converted.Method != "" {
		converted.Receiver = c.valueOf(call.Receiver, in)
	}
	return converted
}

// noCall answers every question with nothing.
func noCall() Call { return Call{Value: Nothing(), Callee: Nothing(), Receiver: Nothing()} }
