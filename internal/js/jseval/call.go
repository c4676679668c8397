package jseval

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

func argument(arguments []Value, i int) Value {
	if i < len(arguments) {
		return arguments[i].forced()
	}
	return Value{kind: undefined}
}

// arguments reports false if a spread hides how many there are.
func (f *frame) arguments(x *js.CallExpr) ([]Value, bool) {
	values := make([]Value, len(x.Args.List))
	for i, arg := range x.Args.List {
		values[i] = f.lazy(arg.Value)
	}
	return values, !slices.ContainsFunc(x.Args.List, func(arg js.Arg) bool { return arg.Rest })
}

// discard evaluates an expression for its effects. A call may change what it is given.
func (f *frame) discard(x js.IExpr) {
	if call, ok := x.(*js.CallExpr); ok {
		if name, ok := call.X.(*js.Var); ok && f.owner(canonical(name)) == nil {
			arguments, _ := f.arguments(call)
			for _, value := range arguments {
				value.spoil()
			}
			return
		}
	}
	f.lazy(x)
}

func (f *frame) callExpression(x *js.CallExpr) Value {
	arguments, ok := f.arguments(x)
	if !ok {
		return Value{}
	}
	if dot, ok := x.X.(*js.DotExpr); ok {
		return f.method(f.value(dot.X), memberName(dot), arguments)
	}
	if f.GatePrefix != "" && len(arguments) > 0 && arguments[0].kind == text && strings.HasPrefix(arguments[0].text, f.GatePrefix) {
		byDefault := Value{}
		if len(arguments) > 1 {
			byDefault = argument(arguments, 1)
		}
		return f.input(Input{Gate, arguments[0].text}, byDefault)
	}
	if name, ok := x.X.(*js.Var); !ok || f.owner(canonical(name)) != nil {
		return f.call(f.value(x.X), arguments)
	}
	// A function from elsewhere cannot touch this one's variables, so it can wait until it matters.
	var result *Value
	return Value{kind: deferred, compound: &compound{force: func() Value {
		if result == nil {
			result = &Value{}
			*result = f.call(f.value(x.X), arguments).forced()
		}
		return *result
	}}}
}

func (e *Evaluator) call(callee Value, arguments []Value) Value {
	if callee.kind != function || e.depth >= maxCallDepth {
		for _, value := range arguments {
			if value.kind == function {
				value.spoil()
			}
		}
		if callee.kind == builtin {
			return callBuiltin(callee.text, arguments)
		}
		return Value{}
	}
	e.depth++
	doubts := e.doubts
	defer func() { e.depth, e.doubts = e.depth-1, doubts }()
	f := &frame{Evaluator: e, at: callee.outer.at, outer: callee.outer, variables: map[*js.Var]Value{}}
	if callee.outer.variables == nil { // it closes over nothing, so it runs for certain or not at all
		e.doubts = 0
	}
	for i, parameter := range callee.params.List {
		value := Value{kind: undefined}
		if i < len(arguments) {
			value = arguments[i]
		}
		f.bind(parameter, value)
	}
	if f.block(callee.body.List)&goesOn != 0 {
		f.give(Value{kind: undefined})
	}
	return f.result.forced()
}

func callBuiltin(path string, arguments []Value) Value {
	first := argument(arguments, 0)
	switch {
	case path == "require":
		return Value{kind: builtin, text: "import"}
	case path == "Boolean":
		return not(not(first))
	case path == "String":
		return join([]Value{first}, "")
	case path == "Promise.resolve":
		return first
	case path == "Array.isArray" && !first.isVague():
		return Bool(first.kind == list)
	case strings.HasSuffix(path, ".createHash") && first.kind == text:
		return Value{kind: hash, compound: &compound{digest: Digest{Algorithm: first.text, Length: -1}}}
	}
	return Value{}
}

func (f *frame) method(holder Value, name string, arguments []Value) Value {
	switch holder.kind {
	case undefined, null:
		return Value{kind: undefined}
	case text:
		return f.textMethod(holder, name, f.compared(argument(arguments, 0)))
	case list:
		return f.listMethod(holder, name, arguments)
	case hash, digest:
		return f.hashMethod(holder, name, arguments)
	}
	member := f.member(holder, name).forced()
	if name == f.Interactive {
		return member
	}
	return f.call(member, arguments)
}

func (f *frame) textMethod(holder Value, name string, first Value) Value {
	switch {
	case name == "trim":
		return Text(strings.TrimSpace(holder.text))
	case name == "toLowerCase":
		return Text(strings.ToLower(holder.text))
	case name == "charAt":
		return or(f.index(holder, first), Text(""))
	case first.kind != text:
	case name == "startsWith":
		return Bool(strings.HasPrefix(holder.text, first.text))
	case name == "endsWith":
		return Bool(strings.HasSuffix(holder.text, first.text))
	case name == "includes":
		return Bool(strings.Contains(holder.text, first.text))
	}
	return Value{}
}

func (f *frame) listMethod(holder Value, name string, arguments []Value) Value {
	first := argument(arguments, 0)
	f.steps += len(holder.elements)
	switch {
	case holder.changed || f.spent():
	case name == "has" || name == "includes":
		found := Bool(false)
		for _, element := range holder.elements {
			found = or(found, strictlyEqual(f.compared(element.forced()), first))
		}
		return found
	case name == "join" && first.kind == text:
		elements := slices.Clone(holder.elements)
		for i, element := range elements {
			if element.forced().isNullish() {
				elements[i] = Text("")
			}
		}
		return join(elements, first.text)
	case name == "map" || name == "filter" || name == "find" || name == "some":
		return f.search(holder, name, first)
	case name == "push" && f.doubts == 0:
		holder.elements = append(holder.elements, arguments...)
	default:
		holder.spoil()
	}
	return Value{}
}

// search is the array methods that take a function.
func (f *frame) search(holder Value, name string, callback Value) Value {
	results := List()
	for i, element := range holder.elements {
		result := f.call(callback, []Value{element, numberOf(float64(i))})
		switch truth, known := result.Truth(); {
		case name == "map":
			results.elements = append(results.elements, result)
		case !known:
			return Value{}
		case !truth:
		case name == "find":
			return element
		case name == "some":
			return Bool(true)
		default:
			results.elements = append(results.elements, element)
		}
	}
	switch name {
	case "find":
		return Value{kind: undefined}
	case "some":
		return Bool(false)
	}
	return results
}

func (f *frame) hashMethod(holder Value, name string, arguments []Value) Value {
	first, second := argument(arguments, 0), argument(arguments, 1)
	d := holder.digest
	switch {
	case holder.changed:
		return Value{}
	case holder.kind == hash && name == "update" && first.kind == text && f.doubts == 0:
		holder.digest.Input, holder.digest.In = d.Input+first.text, f.at
		return holder
	case holder.kind == hash && name == "digest" && first.kind == text:
		d.Encoding = first.text
	case holder.kind == digest && (name == "slice" || name == "substring") && first == numberOf(0) && second.kind == number && second.number >= 0 && d.Length < 0:
		d.Length = int(second.number)
	default:
		holder.changed = true
		return Value{}
	}
	return Value{kind: digest, compound: &compound{digest: d}}
}
