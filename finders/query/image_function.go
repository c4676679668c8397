package query

import (
	"slices"

	"ccassay/bunbundle/aot"
	"ccassay/finders"
)

// imageFunction is a function of a compiled image, with all that the compiler copied into it.
type imageFunction struct {
	code   imageCode
	number aot.Function
}

func (c imageCode) function(number aot.Function) (Function, bool) {
	return imageFunction{c, number}, number != aot.NoFunction
}

func (f imageFunction) Location() finders.Location {
	if f.number == aot.NoFunction {
		return finders.Location{}
	}
	return FunctionLocation(f.number)
}

func (f imageFunction) Name() string { return f.code.graph.Name(f.number) }
func (f imageFunction) Value() Value { return f.code.valueOf(f.code.graph.ValueOf(f.number), f.number) }
func (f imageFunction) Results() []Value {
	return f.code.valuesOf(f.code.graph.Returns(f.number), f.number)
}

// Outer is the function that makes its closure, if only one does.
func (f imageFunction) Outer() (Function, bool) {
	makers := slices.DeleteFunc(f.code.graph.Makers(f.number), func(maker aot.Function) bool { return maker == f.number })
	if len(makers) != 1 {
		return f.code.function(aot.NoFunction)
	}
	return f.code.function(makers[0])
}

func (f imageFunction) Calls() (calls []Call) {
	for _, use := range f.code.graph.Uses(f.number) {
		if call, ok := f.code.graph.Call(use.Value); ok && use.Kind == aot.UseCall {
			calls = append(calls, f.code.callOf(call))
		}
	}
	return calls
}

func (f imageFunction) Keys() (keys []string) {
	for _, use := range f.code.graph.Uses(f.number) {
		if use.Kind != aot.UseData {
			continue
		}
		for _, member := range f.code.graph.Members(use.Value) {
			keys = append(keys, member.Key)
		}
	}
	return keys
}

func (f imageFunction) Cases(property string) (cases []Value) {
	g := f.code.graph
	for _, use := range g.Uses(f.number) {
		holder, key, _ := g.Read(use.Value)
		owner, position, _ := g.Parameter(holder)
		if use.Kind == aot.UseComparison && key == property && owner == f.number && position == 0 {
			literal, _ := g.Literal(use.Text)
			cases = append(cases, f.code.valueOf(literal, f.number))
		}
	}
	return cases
}
