package query

import (
	"slices"
	"strings"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
	"ccassay/internal/aot/outline"
)

// imageValue is a value in the graph of a compiled image. The graph has one value for all
// the uses of a string, so what source tells by a literal's place is kept beside it.
type imageValue struct {
	code  imageCode
	value aot.Value
	// seenIn is the function that uses the value, if the value is no thing with a place of its own.
	seenIn aot.Function
	// use is what is done with the value there, if isUse is set.
	use   aot.Flow
	isUse bool
}

func (c imageCode) valueOf(value aot.Value, seenIn aot.Function) imageValue {
	if kind := c.graph.Kind(value); kind > aot.KindText {
		seenIn = aot.NoFunction
	}
	return imageValue{code: c, value: value, seenIn: seenIn}
}

func (c imageCode) valuesOf(values []aot.Value, seenIn aot.Function) []Value {
	converted := make([]Value, len(values))
	for i, value := range values {
		converted[i] = c.valueOf(value, seenIn)
	}
	return converted
}

// part wraps a value that this one is made of.
func (v imageValue) part(value aot.Value) imageValue { return v.code.valueOf(value, v.function()) }

func (v imageValue) function() aot.Function {
	if v.seenIn != aot.NoFunction {
		return v.seenIn
	}
	return v.code.graph.Place(v.value).Function
}

// FunctionLocation is the location of a compiled function.
func FunctionLocation(f aot.Function) finders.Location {
	return finders.Location{Module: ListFunctions, Offset: int(f)}
}

func (v imageValue) Found() bool     { return true }
func (v imageValue) Excerpt() string { return outline.Spell(v.code.graph, v.value) }

// Location is that of a function. A string that no function uses is given its place in the lists.
func (v imageValue) Location() finders.Location {
	g := v.code.graph
	if f, isClosure := g.Closure(v.value); isClosure && !v.isUse {
		return FunctionLocation(f)
	}
	if f := v.function(); f != aot.NoFunction {
		return FunctionLocation(f)
	}
	if users := g.UsersOf(v.value); len(users) > 0 {
		return FunctionLocation(users[0])
	}
	if text, ok := v.Text(); ok && text != "" {
		for _, match := range v.code.build.Search(BasisStrings, []Pattern{Literal(text)}, KeepAll)[0].First {
			if len(match.In) == len(text) {
				return match.Location
			}
		}
	}
	return finders.Location{}
}

// held sees through the read of a member of an object literal.
func (v imageValue) held() aot.Value { return v.code.graph.Held(v.value) }

func (v imageValue) Text() (string, bool) {
	text, ok := v.code.graph.Text(v.value)
	return strings.Clone(text), ok
}

func (v imageValue) Template() string {
	if kind := v.code.graph.Kind(v.held()); kind != aot.KindText && kind != aot.KindTemplate {
		return ""
	}
	return v.code.graph.Template(v.held())
}

// Written has the constants filled in that the compiler filled in.
func (v imageValue) Written() string { return v.Template() }

// templates returns the whole templates of which this use is a piece.
func (v imageValue) templates() []Value {
	if !v.isUse || v.use.Role != aot.AsPiece {
		return nil
	}
	return v.code.valuesOf(v.code.graph.Wholes(v.use.In), v.seenIn)
}

func (v imageValue) Scalar() (string, bool) { return outline.Scalar(v.code.graph, v.held()) }

func (v imageValue) Members() ([]Member, bool) {
	object := v.part(v.held())
	if v.code.graph.Kind(object.value) != aot.KindObject {
		return nil, false
	}
	var members []Member
	at := object.Location()
	for _, member := range v.code.graph.Members(object.value) {
		members = append(members, Member{Key: member.Key, Value: object.valueIn(member), Location: at})
	}
	return members, true
}

// valueIn takes a getter for what it returns.
func (v imageValue) valueIn(member aot.Member) Value {
	if !member.Getter {
		return v.part(member.Value)
	}
	g := v.code.graph
	getter, _ := g.Closure(member.Value)
	results := g.Returns(getter)
	if len(results) != 1 {
		return v.part(aot.Value{})
	}
	if g.Kind(results[0]) == aot.KindCapture {
		return v.part(g.Captured(member.Value, results[0]))
	}
	return v.code.valueOf(results[0], getter)
}

func (v imageValue) Member(key string) Value {
	object := v.part(v.held())
	member, ok := v.code.graph.Member(object.value, key)
	if !ok {
		return Nothing()
	}
	return object.valueIn(member)
}

func (v imageValue) Elements() (elements []Value, complete bool) {
	array := v.part(v.held())
	complete = v.code.graph.Kind(array.value) == aot.KindArray
	for _, element := range v.code.graph.Elements(array.value) {
		if element.Spread {
			complete = false
		} else {
			elements = append(elements, array.part(element.Value))
		}
	}
	return elements, complete
}

func (v imageValue) Function() (Function, bool) {
	f, _ := v.code.graph.Closure(v.held())
	return v.code.function(f)
}

func (v imageValue) Call() (Call, bool) {
	choices := v.code.graph.Choices(v.value)
	if len(choices) != 1 {
		return noCall(), false
	}
	call, isCall := v.code.graph.Call(choices[0])
	if !isCall {
		return noCall(), false
	}
	return v.code.callOf(call), true
}

func (v imageValue) Property() (Value, string, bool) {
	holder, key, ok := v.code.graph.Read(v.value)
	if !ok {
		return Nothing(), "", false
	}
	return v.part(holder), key, true
}

func (v imageValue) Parameter() (Parameter, bool) {
	const longestPath = 4
	g, value := v.code.graph, v.value
	var keys []string
	for range longestPath {
		if number, position, ok := g.Parameter(value); ok && position != aot.This {
			f, _ := v.code.function(number)
			return Parameter{f, position, strings.Join(keys, ".")}, true
		}
		holder, key, isRead := g.Read(value)
		if !isRead {
			break
		}
		value, keys = holder, slices.Insert(keys, 0, key)
	}
	none, _ := v.code.function(aot.NoFunction)
	return Parameter{Function: none}, false
}

func (v imageValue) Choices() []Value {
	choices := v.code.graph.Choices(v.value)
	if len(choices) == 1 && choices[0] == v.held() {
		return []Value{v}
	}
	return v.code.valuesOf(choices, v.function())
}

func (v imageValue) Enclosing() (Function, bool) { return v.code.function(v.function()) }

func (v imageValue) PassedTo() (Call, int, bool) {
	call, isCall := v.code.graph.Call(v.use.In)
	if !v.isUse || v.use.Role != aot.AsArgument || !isCall {
		return noCall(), -1, false
	}
	return v.code.callOf(call), v.use.Position, true
}

func (v imageValue) StoredIn() (Value, string, bool) {
	if !v.isUse || v.use.Role != aot.AsMember && v.use.Role != aot.AsElement {
		return Nothing(), "", false
	}
	return v.part(v.use.In), v.use.Key, true
}

// Uses has nothing to add to one use, since the graph follows a value through variables by itself.
func (v imageValue) Uses() []Value {
	if v.isUse {
		return nil
	}
	return v.code.usesOf(v.value)
}
