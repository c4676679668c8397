package query

import (
	"strings"

	"ccassay/finders"
)

// Code is what a program does with its strings. Source and compiled images each
// implement it, so that a rule written against it serves both. It has no
// conditions and no control flow, since an image gives none.
type Code interface {
	// Literals returns each use of a short string that keep accepts. keep may see a text with its escapes
	// unresolved, and must accept some piece of a template as well as the whole.
	Literals(keep func(text string) bool) ([]Value, finders.Unknown)
	// Mentions returns each use of exactly this string.
	Mentions(text string) ([]Value, finders.Unknown)
	// UsesOf returns each use of one of the build's strings.
	UsesOf(s String) []Value
	// ObjectsWith returns the objects that are written with a key.
	ObjectsWith(key string) ([]Value, finders.Unknown)
	// Callers returns the calls of each of the functions. It does not find calls of a method.
	Callers(functions ...Function) (map[Function][]Call, finders.Unknown)
	// MethodCalls returns the calls of the methods whose names start with one of the prefixes.
	MethodCalls(prefixes ...string) ([]Call, finders.Unknown)
	// Lookups returns each key in holder.name[key], for the names that start with one of the prefixes.
	Lookups(prefixes ...string) ([]Value, finders.Unknown)
	// Environment returns the reads of environment variables. It also returns the reads of
	// a member that isVariable accepts from a holder that the code does not show, such as a parameter.
	Environment(isVariable func(name string) bool) ([]VariableRead, finders.Unknown)
}

// The lengths, in bytes, of what Code.Literals calls short.
const shortestLiteral, longestLiteral = 3, 400

// Code returns the build's code, or why it cannot be read.
func (b *Build) Code() (Code, finders.Unknown) {
	if b.HasSource() {
		return sourceCode{b.resolver()}, ""
	}
	graph, unknown := b.Graph()
	if unknown != "" {
		return nil, unknown
	}
	return imageCode{graph, b}, ""
}

// Value is an expression at one place in the program. Its methods see through
// the variables and imports that hold one value. A value that was not found
// answers every question with nothing. Values are comparable.
type Value interface {
	Found() bool
	Location() finders.Location
	// Excerpt spells the expression for a person. It can point into the program's bytes.
	Excerpt() string

	// Text returns a constant string.
	Text() (string, bool)
	// Template returns a string with a Slot for each part that is not constant, and nothing for another kind of value.
	Template() string
	// Written returns a literal or a template as it stands in one place, with a Slot for every part that is filled in.
	Written() string
	// Scalar spells a constant number, boolean or regular expression, null or undefined, as JavaScript's String does.
	Scalar() (string, bool)
	// Members returns what an object is written with, in order.
	Members() ([]Member, bool)
	// Member returns one member of an object, wherever it was spread in from.
	Member(key string) Value
	// Elements returns those of an array or a Set. It reports false, with the rest, if some are hidden.
	Elements() ([]Value, bool)
	Function() (Function, bool)
	// Call takes apart the call that gives the value.
	Call() (Call, bool)
	// Property takes apart holder.key.
	Property() (holder Value, key string, ok bool)
	// Parameter says which argument the value is, or is a member of.
	Parameter() (Parameter, bool)
	// Choices returns what a choice, a loop or a lookup in a table can give, and else the value itself.
	Choices() []Value

	// Enclosing returns the function in which the value is used.
	Enclosing() (Function, bool)
	// PassedTo returns the call that has the value as an argument.
	PassedTo() (call Call, position int, ok bool)
	// StoredIn returns the object that has the value under a key, or the array that has it, with no key.
	StoredIn() (holder Value, key string, ok bool)
	// Uses returns the places that use a variable or constant which is given this value.
	Uses() []Value
}

// Nothing is a value that was not found.
func Nothing() Value { return sourceValue{} }

// Function is one function of the program. Functions are comparable.
type Function interface {
	Location() finders.Location
	// Name is the key of a method, and empty for a function whose name a minifier chose.
	Name() string
	// Value is the function as an expression.
	Value() Value
	// Outer returns the function in which this one is written.
	Outer() (Function, bool)
	// Results returns what it can return.
	Results() []Value
	// Calls returns the calls in it, in order.
	Calls() []Call
	// Keys returns the keys of the objects that it makes.
	Keys() []string
	// Cases returns the strings with which it compares a property of its first parameter.
	Cases(property string) []Value
}

// Inside reports whether a value is used in a function, or in one that is written inside it.
func Inside(v Value, function Function) bool {
	const deepest = 64 // compiled functions can make each other's closures
	f, ok := v.Enclosing()
	for depth := 0; ok && f != function && depth < deepest; depth++ {
		f, ok = f.Outer()
	}
	return ok && f == function
}

// Member is a key and its value, or with no key a value whose members are spread in.
type Member struct {
	Key   string
	Value Value
	// Location is that of the key.
	Location finders.Location
}

// Call is a call of a function, a method or a constructor.
type Call struct {
	// Value is the call's result.
	Value  Value
	Callee Value
	// Method is the key of a callee that is a member of Receiver.
	Method    string
	Receiver  Value
	Arguments []Value
	New       bool
}

// Argument returns argument i, or Nothing.
func (c Call) Argument(i int) Value {
	if i >= 0 && i < len(c.Arguments) {
		return c.Arguments[i]
	}
	return Nothing()
}

// Parameter is a function's argument, or a member of one.
type Parameter struct {
	Function Function
	Position int
	// Path is the keys that lead from the argument to the member, joined by dots.
	Path string
}

// In returns what a call of the function passes for the parameter.
func (p Parameter) In(call Call) Value {
	value := call.Argument(p.Position)
	for key := range strings.SplitSeq(p.Path, ".") {
		if key != "" {
			value = value.Member(key)
		}
	}
	return value
}

// VariableRead is one read of an environment variable.
type VariableRead struct {
	finders.Location
	// Name is empty where the code computes it, and Key is then the expression.
	Name string
	Key  Value
}
