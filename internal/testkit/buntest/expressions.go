package buntest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Expression is a piece of a Function.
type Expression interface {
	// compile leaves the value in the result register.
	compile(c *compiler)
}

// The expressions that take one value.
type (
	// Literal is a string.
	Literal string
	// Number is an integer.
	Number int32
	// Boolean is true or false.
	Boolean bool
	// Constant is the array of that number in Image.Arrays.
	Constant int
	// Parameter is the function's parameter at that position.
	Parameter int
	// Captured is the value of that number among the Captures of the function's closure.
	Captured int
	// Variable is the module variable of that number.
	Variable int
	// Env is the environment variable of that name.
	Env string
	// Concat joins two or more strings.
	Concat []Expression
	// List is an array literal.
	List []Expression
	// Object is an object literal. Its members are set in the order of their keys.
	Object map[string]Expression
	// Either is a condition with two branches.
	Either [2]Expression
)

// Assign sets a module variable.
type Assign struct {
	Variable Variable
	Value    Expression
}

// Get reads a property.
type Get struct {
	Receiver Expression
	Key      string
}

// Equals compares a value with a string.
type Equals struct {
	Value Expression
	Text  string
}

// Regexp is a regular expression literal.
type Regexp struct{ Source, Flags string }

// Closure makes a closure of the function of that number.
type Closure struct {
	Function int
	Captures []Expression
}

// Call calls the function of that number directly.
type Call struct {
	Function  int
	Arguments []Expression
}

// MethodCall calls a method by its name.
type MethodCall struct {
	Receiver  Expression
	Name      string
	Arguments []Expression
}

func (e Literal) compile(c *compiler) { c.callStub("literal", number(&c.image.Literals, string(e))) }
func (e Number) compile(c *compiler)  { c.set(c.result, Int(int32(e))) }
func (e Boolean) compile(c *compiler) { c.set(c.result, choose(bool(e), True, False)) }

func (e Constant) compile(c *compiler) {
	c.set(c.request, uint64(4*e))
	c.goTo(call, c.labels["constant"])
}

func (e Parameter) compile(c *compiler) { c.restore(c.result, int(e)) }

func (e Captured) compile(c *compiler) {
	c.restore(c.result, mostArguments)
	c.memory(load64, c.result, c.result, objectHeader+8*int(e))
}

func (e Variable) compile(c *compiler) {
	c.memory(load64, c.result, c.instance, variablesField-8*int(e))
}

func (e Assign) compile(c *compiler) {
	e.Value.compile(c)
	c.memory(store64, c.result, c.instance, variablesField-8*int(e.Variable))
}

// environment is process.env.
type environment struct{}

func (environment) compile(c *compiler) {
	const anyNumber = 77
	c.memory(load64, c.result, c.instance, builtinsField)
	c.memory(load64, c.result, c.result, 8*anyNumber)
}

func (e Env) compile(c *compiler) { Get{environment{}, string(e)}.compile(c) }

func (e Get) compile(c *compiler) {
	e.Receiver.compile(c)
	c.copy(c.arguments[2], c.result)
	c.callStub("read", c.site(e.Key))
}

func (e Equals) compile(c *compiler) {
	c.pass([]Expression{e.Value, Literal(e.Text)}, c.scratch, c.result)
	c.compare(c.scratch, c.result)
	c.memory(load32, c.result, c.instance, 0) // stands for the outcome, which is not known
}

func (e Regexp) compile(c *compiler) {
	flags := 0
	for _, flag := range e.Flags {
		flags |= 1 << strings.IndexRune("dgimsuvy", flag)
	}
	c.set(c.arguments[1], uint64(len(c.regexps)/regexpSize))
	c.set(c.arguments[2], uint64(flags))
	c.regexps = pad(appendU32(c.regexps, number(&c.image.Names, e.Source)), regexpSize)
	c.goTo(call, c.labels["regexp"])
}

func (e Concat) compile(c *compiler) {
	left := e[0]
	if len(e) > 2 {
		left = e[:len(e)-1]
	}
	c.pass([]Expression{left, e[len(e)-1]}, c.leftPiece, c.rightPiece)
	c.goTo(call, c.labels["concat"])
}

func (e List) compile(c *compiler) {
	slots := c.evaluate(e)
	c.goTo(call, c.labels["array"])
	c.memory(load64, c.spare, c.result, 8)
	c.fill(c.spare, 0, slots)
}

func (e Object) compile(c *compiler) {
	keys := slices.Sorted(maps.Keys(e))
	var slots []int
	for _, key := range keys {
		slots = append(slots, c.evaluate([]Expression{e[key]})...)
	}
	c.shapes = append(c.shapes, keys)
	c.callStub("object", len(c.shapes)-1)
	c.fill(c.result, objectHeader, slots)
}

func (e Closure) compile(c *compiler) {
	slots := c.evaluate(e.Captures)
	c.callStub("closure", e.Function)
	c.fill(c.result, objectHeader, slots)
}

func (e Call) compile(c *compiler) {
	c.pass(e.Arguments, c.arguments...)
	c.goTo(call, c.labels[functionLabel(e.Function)])
}

func (e MethodCall) compile(c *compiler) {
	c.pass(append([]Expression{e.Receiver}, e.Arguments...), append([]register{c.this}, c.arguments...)...)
	c.callStub(fmt.Sprint("method", len(e.Arguments)), c.site(e.Name))
}

func (e Either) compile(c *compiler) {
	c.branches++
	other, end := fmt.Sprint("other", c.branches), fmt.Sprint("end", c.branches)
	c.goTo(branchIfEqual, c.labels[other])
	e[0].compile(c)
	c.goTo(jump, c.labels[end])
	c.label(other)
	e[1].compile(c)
	c.label(end)
}
