package jseval

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/tdewolff/parse/v2/js"

	"ccassay/internal/js/jsnav"
)

type kind uint8

const (
	unknown kind = iota
	truthy       // unknown, but true in a condition
	falsy        // unknown, but false in a condition
	undefined
	null
	boolean
	number
	text
	list // an array or a Set
	object
	function
	shared   // a top-level object or a module, whose members are looked up in the source
	builtin  // a global or a Node built-in, named by its path, such as process.env
	hash     // a Hash object of Node's crypto
	digest   // the text of a digest
	deferred // a call that is evaluated only if its result is used
)

// Value is a JavaScript value, as far as it is known. The zero Value is unknown.
type Value struct {
	kind   kind
	text   string
	number float64
	*compound
}

// compound is the part of a value that copies share.
type compound struct {
	// changed is set once the content may have changed in a way that was not followed.
	changed bool
	// partial is set for an object that can have more members than are listed.
	partial bool
	// plain is set for a partial object that has none of the optional members that code tests for with in.
	plain    bool
	elements []Value
	members  map[string]Value
	node     jsnav.Node
	params   *js.Params
	body     *js.BlockStmt
	outer    *frame
	force    func() Value
	digest   Digest
}

// Digest describes a hash without computing it.
type Digest struct {
	Algorithm, Input, Encoding string
	// Length is how many leading characters are kept, or -1 for all.
	Length int
	// In is the function that feeds the hash.
	In jsnav.Node
}

// Text returns a string.
func Text(s string) Value { return Value{kind: text, text: s} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{kind: boolean, number: 1}
	}
	return Value{kind: boolean}
}

// List returns an array.
func List(elements ...Value) Value { return Value{kind: list, compound: &compound{elements: elements}} }

// Object returns an object with exactly these members.
func Object(members map[string]Value) Value {
	return Value{kind: object, compound: &compound{members: members}}
}

// PlainObject is a PartialObject that lacks any other member that code first tests for with in, as it does for a rare one.
func PlainObject(members map[string]Value) Value {
	return Value{kind: object, compound: &compound{members: members, partial: true, plain: true}}
}

// PartialObject returns an object with these members, and perhaps others.
func PartialObject(members map[string]Value) Value {
	return Value{kind: object, compound: &compound{members: members, partial: true}}
}

func numberOf(n float64) Value { return Value{kind: number, number: n} }

// Truth returns what a condition makes of the value, if that is known.
func (v Value) Truth() (truth, known bool) {
	switch v.kind {
	case unknown, builtin:
		return false, false
	case falsy, undefined, null:
		return false, true
	case boolean, number:
		return v.number != 0 && !math.IsNaN(v.number), true
	case text:
		return v.text != "", true
	}
	return true, true
}

// Text returns the value, if it is a known string.
func (v Value) Text() (string, bool) { return v.text, v.kind == text }

// Digest returns the hash that the value spells.
func (v Value) Digest() (Digest, bool) {
	if v.kind != digest {
		return Digest{}, false
	}
	return v.digest, true
}

// Scalar spells a value that is a string, number or boolean, null or undefined, as JavaScript's String does.
func (v Value) Scalar() (string, bool) {
	switch v.kind {
	case undefined:
		return "undefined", true
	case null:
		return "null", true
	case boolean:
		return strconv.FormatBool(v.number != 0), true
	case number:
		// Go writes JSON numbers as JavaScript writes them, except for the sign of zero, which adding zero drops.
		spelled, err := json.Marshal(v.number + 0)
		return string(spelled), err == nil
	}
	return v.Text()
}

func (v Value) isScalar() bool  { return undefined <= v.kind && v.kind <= text }
func (v Value) isNullish() bool { return v.kind == undefined || v.kind == null }
func (v Value) isVague() bool   { return v.kind < undefined || v.kind == builtin || v.kind == digest }

// forced evaluates a deferred call.
func (v Value) forced() Value {
	if v.kind == deferred {
		return v.force()
	}
	return v
}

// either is what is known of a value that is a or b.
func either(a, b Value) Value {
	a, b = a.forced(), b.forced()
	if a == b {
		return a
	}
	truthA, knownA := a.Truth()
	truthB, knownB := b.Truth()
	switch {
	case !knownA || !knownB || truthA != truthB:
		return Value{}
	case truthA:
		return Value{kind: truthy}
	}
	return Value{kind: falsy}
}

// strictlyEqual is ===.
func strictlyEqual(a, b Value) Value {
	truthA, knownA := a.Truth()
	truthB, knownB := b.Truth()
	switch {
	case knownA && knownB && truthA != truthB:
		return Bool(false)
	case a.isVague() || b.isVague() || !a.isScalar() && !b.isScalar():
		return Value{}
	}
	return Bool(a == b)
}

func not(v Value) Value {
	if truth, known := v.Truth(); known {
		return Bool(!truth)
	}
	return Value{}
}

// or is || on two values that have both been evaluated.
func or(a, b Value) Value {
	switch truth, known := a.Truth(); {
	case !known:
		return either(Value{kind: truthy}, b)
	case truth:
		return a
	}
	return b
}
