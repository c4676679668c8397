package jseval

import (
	"slices"

	"ccassay/internal/js/jsnav"
)

// Switch is an input that alone decides that some code does not run.
type Switch struct {
	Reading
	// Off is a value of the input that stops the code.
	Off Value
	// Guard is the condition that reads it.
	Guard jsnav.Guard
}

// Passes reports whether a guard lets the code behind it run, if that is known.
func (e *Evaluator) Passes(guard jsnav.Guard) (passes, known bool) {
	truth, known := e.Evaluate(guard.Condition).Truth()
	return truth == guard.Wanted, known
}

// Stops reports whether the code behind some guards is known not to run. A guard
// that is a bare variable is taken to hold while the others are evaluated.
func (e *Evaluator) Stops(guards []jsnav.Guard) bool {
	e.assumed = map[jsnav.Node]Value{}
	defer func() { e.assumed = nil }()
	for _, guard := range guards {
		flag := guard.Condition
		if _, known := e.Passes(guard); known || !flag.IsName() {
			continue
		}
		if d, ok := flag.Module.LookUp(string(flag.Bytes()), flag.Start); ok && d.Held().Found() {
			e.assumed[d.Name] = Value{kind: map[bool]kind{true: truthy, false: falsy}[guard.Wanted]}
		}
	}
	return slices.ContainsFunc(guards, func(guard jsnav.Guard) bool {
		passes, known := e.Passes(guard)
		return known && !passes
	})
}

// Switches tries each input that the guards read, both ways, with the others at
// their defaults. It returns those that stop the code one way and not the other.
func (e *Evaluator) Switches(guards []jsnav.Guard) []Switch {
	var switches []Switch
	defer func() { e.Given = nil }()
	for _, guard := range guards {
		e.Given = nil
		e.Passes(guard)
		for _, reading := range e.Read {
			stops := func(value Value) bool {
				e.Given = map[Input]Value{reading.Input: value}
				passes, known := e.Passes(guard)
				return known && !passes
			}
			values := []Value{Bool(false), Bool(true)}
			if reading.Kind == Variable {
				values = []Value{reading.Default, Text("1"), Text("0")}
			}
			off := slices.IndexFunc(values, stops)
			known := slices.ContainsFunc(switches, func(s Switch) bool { return s.Input == reading.Input })
			if off >= 0 && !known && slices.ContainsFunc(values, func(value Value) bool { return !stops(value) }) {
				switches = append(switches, Switch{reading, values[off], guard})
			}
		}
	}
	return switches
}
