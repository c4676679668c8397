package query

import (
	"slices"
	"strconv"
	"strings"

	"ccassay/finders"
	"ccassay/internal/bytescan"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// sourceValue is an expression in JavaScript.
type sourceValue struct{ node jsnav.Node }

func (v sourceValue) Found() bool             { return v.node.Found() }
func (v sourceValue) Text() (string, bool)    { return v.node.Text() }
func (v sourceValue) Excerpt() string         { return bytescan.String(v.node.Bytes()) }
func (v sourceValue) Template() string        { return v.node.Template() }
func (v sourceValue) Member(key string) Value { return sourceValue{v.node.Member(key)} }
func (v sourceValue) Choices() []Value        { return valuesOf(v.node.Choices()) }

func (v sourceValue) Location() finders.Location {
	if v.node.Module == nil {
		return finders.Location{}
	}
	return finders.Location{Module: v.node.Module.Name, Offset: v.node.Start}
}

func (v sourceValue) Written() string {
	node := v.node.Resolve()
	if !node.Found() || node.Literal() != node {
		return ""
	}
	literal, _ := node.Module.LiteralAt(node.Start)
	return bytescan.String(node.Module.Value(literal))
}

func (v sourceValue) Scalar() (string, bool) {
	node := v.node.Resolve()
	switch code := bytescan.String(node.Bytes()); code {
	case "!0", "!1":
		return strconv.FormatBool(code == "!0"), true
	case "true", "false", "null", "undefined":
		return strings.Clone(code), true
	case "void 0":
		return "undefined", true
	}
	if node.Found() && node.Bytes()[0] == '/' && node.Literal() == node {
		return node.Code(), true
	}
	number, ok := node.Number()
	if !ok {
		return "", false
	}
	return strconv.FormatFloat(number, 'f', -1, 64), true
}

func (v sourceValue) Members() ([]Member, bool) {
	object := v.node.Resolve()
	written, ok := object.Members()
	members := make([]Member, 0, len(written))
	for _, member := range written {
		value := object.Module.At(member.Value)
		if member.Kind == jsindex.Getter {
			value = object.Member(member.Key)
		}
		members = append(members, Member{Key: member.Key, Value: sourceValue{value}, Location: sourceValue{object.Module.At(member.KeyRange)}.Location()})
	}
	return members, ok
}

func (v sourceValue) Elements() ([]Value, bool) {
	elements, ok := v.node.Elements()
	return valuesOf(elements), ok
}

func (v sourceValue) Function() (Function, bool) {
	f, ok := v.node.Function()
	return sourceFunction{f}, ok
}

func (v sourceValue) Call() (Call, bool) {
	node := v.node.Resolve()
	if node.Found() {
		if first := node.Module.Next(node.Start); first.Text == "new" || first.Text == "await" {
			node.Start = node.Module.Next(first.End).Start
		}
	}
	call, ok := node.Call()
	return callOf(call), ok
}

func callOf(call jsnav.Call) Call {
	receiver, method, _ := call.Callee.Property()
	return Call{
		Value: sourceValue{call.Node}, Callee: sourceValue{call.Callee}, Method: method, Receiver: sourceValue{receiver}, Arguments: valuesOf(call.Arguments),
		New: call.Found() && call.Module.Previous(call.Start).Text == "new",
	}
}

func (v sourceValue) Property() (Value, string, bool) {
	node := v.node.Resolve()
	if d, _ := node.Definition(); node.IsName() && d.Key != "" && d.Kind == jsnav.Variable {
		return sourceValue{d.Value}, d.Key, true
	}
	holder, key, ok := node.Property()
	return sourceValue{holder}, key, ok
}

func (v sourceValue) Parameter() (Parameter, bool) {
	argument, ok := v.node.Parameter()
	return Parameter{sourceFunction{argument.Function}, argument.Position, strings.Join(argument.Keys, ".")}, ok
}

func (v sourceValue) Enclosing() (Function, bool) {
	f, ok := v.node.Enclosing()
	return sourceFunction{f}, ok
}

func (v sourceValue) PassedTo() (Call, int, bool) {
	call, _ := v.node.CallAround()
	position := slices.Index(call.Arguments, v.node)
	return callOf(call), position, position >= 0
}

func (v sourceValue) StoredIn() (Value, string, bool) {
	holder := v.node.Around()
	if holder == v.node {
		return Nothing(), "", false
	}
	m := holder.Module
	before := m.Previous(v.node.Start)
	if m.Source[holder.Start] == '[' {
		return sourceValue{holder}, "", before.Text == "[" || before.Text == ","
	}
	key := m.Previous(before.Start)
	opens := m.Previous(key.Start).Text
	return sourceValue{holder}, strings.Trim(key.Text, `"'`), m.Source[holder.Start] == '{' && before.Text == ":" && (opens == "{" || opens == ",")
}

func (v sourceValue) Uses() []Value {
	if !v.Found() {
		return nil
	}
	d, ok := v.node.AssignedTo()
	if !ok {
		return nil
	}
	references, _ := d.References() // a module that cannot be read holds no use that could be followed
	return valuesOf(references)
}

// sourceFunction is a function in JavaScript.
type sourceFunction struct{ function jsnav.Function }

func (f sourceFunction) Location() finders.Location { return sourceValue{f.function.Node}.Location() }
func (f sourceFunction) Value() Value               { return sourceValue{f.function.Node} }
func (f sourceFunction) Results() []Value           { return valuesOf(f.function.Results()) }

func (f sourceFunction) Outer() (Function, bool) {
	outer, ok := f.function.Outer()
	return sourceFunction{outer}, ok
}

func (f sourceFunction) Name() string {
	m := f.function.Module
	if m == nil {
		return ""
	}
	name, ok := m.Index.Name(f.function.Shape)
	isKey := f.function.Shape.Kind == jsindex.Method || m.Next(name.End).Text == ":" || m.IsProperty(name.Start)
	if !ok || !isKey {
		return ""
	}
	return name.Text
}

// definition returns the name under which the function is called, also where it is first wrapped, as in name = memoize(f).
func (f sourceFunction) definition() (jsnav.Definition, bool) {
	if d, ok := f.function.Definition(); ok {
		return d, true
	}
	if wrapping, ok := f.function.CallAround(); ok && wrapping.Argument(0) == f.function.Node && wrapping.Callee.IsName() {
		return wrapping.AssignedTo()
	}
	return jsnav.Definition{}, false
}

func (f sourceFunction) Calls() []Call {
	var calls []Call
	for _, call := range f.function.Body().Calls() {
		calls = append(calls, callOf(call))
	}
	return calls
}

func (f sourceFunction) Keys() []string {
	var keys []string
	for _, brace := range f.function.Body().Find("{") {
		if pair, ok := brace.Module.Pair(brace.Start); ok {
			for _, member := range literalMembers(brace.Module.At(pair.Range())) {
				keys = append(keys, member.Key)
			}
		}
	}
	return keys
}

func (f sourceFunction) Cases(property string) []Value {
	m := f.function.Module
	parameter := m.At(m.Next(int(f.function.Shape.Params) + len("(")).Range)
	var cases []Value
	for _, literal := range f.function.Body().Strings() {
		var tested jsindex.Range
		switch before := m.Previous(literal.Start); before.Text {
		case "case":
			head := m.StepBack(literal.Around().Start)
			tested = jsindex.Range{Start: head.Start + 1, End: head.End - 1}
		case "===":
			tested.End = m.Previous(before.Start).End
			tested.Start = m.ChainStart(tested.End)
		}
		if holder, key, _ := m.At(tested).Property(); key == property && holder.IsName() && holder.SameVariable(parameter) {
			cases = append(cases, sourceValue{literal})
		}
	}
	return cases
}
