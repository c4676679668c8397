package query

import "ccassay/finders"

// Origins returns the expressions that values can come from. It goes through
// choices, from a parameter to what each caller passes, and from a call to what the function returns.
func Origins(code Code, values ...Value) ([]Value, finders.Unknown) {
	const farthest = 4
	var origins []Value
	followed := map[Parameter]bool{}
	for distance := 0; len(values) > 0; distance++ {
		var parameters []Parameter
		var functions []Function
		for _, source := range Sources(values...) {
			parameter, isParameter := source.Parameter()
			switch {
			case !isParameter || distance == farthest:
				origins = append(origins, source)
			case !followed[parameter]:
				followed[parameter], parameters, functions = true, append(parameters, parameter), append(functions, parameter.Function)
			}
		}
		callers, unknown := code.Callers(functions...)
		if unknown != "" {
			return nil, unknown
		}
		values = nil
		for _, parameter := range parameters {
			for _, call := range callers[parameter.Function] {
				values = append(values, parameter.In(call))
			}
		}
	}
	return origins, ""
}

// Sources is Origins within reach of the values themselves: it stops at a parameter of the functions that they are in.
func Sources(values ...Value) []Value {
	const deepest = 2
	var sources []Value
	for _, value := range values {
		sources = appendSources(sources, value, deepest)
	}
	return sources
}

func appendSources(sources []Value, value Value, depth int) []Value {
	for _, choice := range value.Choices() {
		call, isCall := choice.Call()
		callee, isKnown := call.Callee.Function()
		if !isCall || !isKnown || depth == 0 {
			sources = append(sources, choice)
			continue
		}
		for _, result := range callee.Results() {
			for _, source := range appendSources(nil, result, depth-1) {
				if parameter, ok := source.Parameter(); ok && parameter.Function == callee {
					sources = appendSources(sources, parameter.In(call), depth-1)
				} else {
					sources = append(sources, source)
				}
			}
		}
	}
	return sources
}
