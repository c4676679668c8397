package jseval

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

func memberName(x *js.DotExpr) string {
	switch name := x.Y.(type) {
	case js.LiteralExpr:
		return string(name.Data)
	case *js.LiteralExpr:
		return string(name.Data)
	}
	return ""
}

func (f *frame) dot(x *js.DotExpr) Value {
	holder, key := f.value(x.X), memberName(x)
	if value, ok := f.memoised[key]; ok {
		return value
	}
	if _, named := x.X.(*js.Var); named && holder.kind == unknown && isVariableName(key) {
		// Later releases read the environment through an object that turns flags into booleans.
		value := f.input(Input{Variable, key}, Value{kind: undefined})
		if value.text == "0" || value.text == "1" {
			return Bool(value.text == "1")
		}
		return value
	}
	return f.member(holder, key)
}

func isVariableName(key string) bool {
	return strings.Contains(key, "_") && strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func (e *Evaluator) member(holder Value, key string) Value {
	switch {
	case key != "" && key == e.Interactive:
		return e.input(Input{Kind: Interactive}, Value{})
	case key != "" && key == e.NotInteractive:
		return not(e.input(Input{Kind: Interactive}, Value{}))
	case holder.kind == unknown:
		return e.Members[key]
	case holder.kind == builtin && holder.text == "process.env":
		return e.input(Input{Variable, key}, Value{kind: undefined})
	case holder.kind == builtin:
		return Value{kind: builtin, text: holder.text + "." + key}
	case holder.kind == shared:
		return e.constant(holder.node.Member(key))
	case holder.isNullish(): // only ?. gets here without throwing
		return Value{kind: undefined}
	case holder.kind == object && !holder.changed:
		if value, ok := e.own(holder, key); ok || !holder.lacksForCertain(key) {
			return value
		}
		return Value{kind: undefined}
	case key == "length" && holder.kind == text:
		return numberOf(float64(len(utf16.Encode([]rune(holder.text)))))
	case key == "length" && holder.kind == list && !holder.changed:
		return numberOf(float64(len(holder.elements)))
	}
	return Value{}
}

func (e *Evaluator) index(holder, key Value) Value {
	i := int(key.number)
	switch {
	case key.kind == text:
		return e.member(holder, key.text)
	case key.kind != number || float64(i) != key.number:
	case holder.kind == text:
		if units := utf16.Encode([]rune(holder.text)); 0 <= i && i < len(units) {
			return Text(string(rune(units[i])))
		}
		return Value{kind: undefined}
	case holder.kind == list && !holder.changed:
		if 0 <= i && i < len(holder.elements) {
			return holder.elements[i]
		}
		return Value{kind: undefined}
	}
	return Value{}
}

// own looks a key up in an object, and notes all of its keys as compared, since a table serves as a set.
func (e *Evaluator) own(holder Value, key string) (Value, bool) {
	if !holder.partial {
		e.Compared = slices.AppendSeq(e.Compared, maps.Keys(holder.members))
	}
	value, ok := holder.members[key]
	return value, ok
}

// lacksForCertain reports whether a key that an object is not written with is absent from it.
func (v Value) lacksForCertain(key string) bool {
	inherited := []string{"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
	return !v.partial && !slices.Contains(inherited, key) && !strings.HasPrefix(key, "__")
}

// has is the operator in.
func (e *Evaluator) has(holder, key Value) Value {
	if key.kind != text || holder.kind != object || holder.changed {
		return Value{}
	}
	if _, ok := e.own(holder, key.text); ok || holder.plain || holder.lacksForCertain(key.text) {
		return Bool(ok)
	}
	return Value{}
}
