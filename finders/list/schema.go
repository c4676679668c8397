package list

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

// Schema describes the input of a tool, or the value of a setting, as the program declares it with Zod.
// Each field gives a fact, named by its path, with its type and its rules, and one more for its description.
func Schema(kind string, item Item) finders.Facts {
	r := schemaReader{within: map[query.Value]bool{}}
	switch {
	case item.Definition == nil:
	case kind == Tools:
		r.read("input", item.Definition.Member("inputSchema"))
	case kind == Settings:
		r.read(item.Name, item.Definition)
	}
	var facts finders.Facts
	for _, path := range r.fields.facts {
		// A setting's own description is among the facts of its item.
		if values := slices.Compact(slices.Sorted(slices.Values(r.fields.values[path]))); path != item.Name+Describes {
			facts = append(facts, finders.TextFact(path, strings.TrimSpace(strings.Join(values, " "))))
		}
	}
	return facts
}

// Describes ends the name of the fact that holds a field's description.
const Describes = " description"

type schemaReader struct {
	fields tallied
	// within holds the expressions that are being read, since a schema can hold itself.
	within map[query.Value]bool
	steps  int
}

func (r *schemaReader) read(path string, schema query.Value) {
	const mostSteps = 20_000
	for _, choice := range schema.Choices() {
		r.steps++
		if r.within[choice] || r.steps > mostSteps {
			continue
		}
		r.within[choice] = true
		r.readOne(path, choice)
		delete(r.within, choice)
	}
}

func (r *schemaReader) readOne(path string, schema query.Value) {
	if members, isObject := schema.Members(); isObject {
		for _, member := range members {
			if member.Key == "" {
				r.read(path, member.Value)
			} else if slices.ContainsFunc(member.Value.Choices(), isCall) { // not an option, such as {message: "..."}
				r.fields.note(path+"."+member.Key, "")
				r.read(path+"."+member.Key, member.Value)
			}
		}
		return
	}
	if elements, _ := schema.Elements(); len(elements) > 0 {
		for _, alternative := range elements {
			r.read(path, alternative)
		}
		return
	}
	if lazy, ok := schema.Function(); ok {
		for _, result := range lazy.Results() {
			r.read(path, result)
		}
		return
	}
	if holder, key, ok := schema.Property(); ok {
		making, _ := holder.Call()
		for _, made := range query.Sources(resultsOf(making.Callee)...) {
			r.read(path, made.Member(key))
		}
	}
	if call, ok := schema.Call(); ok {
		r.readCall(path, call)
		r.read(path, call.Receiver)
	}
}

// resultsOf returns what a function gives, also one that is wrapped to run once, as in lazy(() => schema).
func resultsOf(callee query.Value) []query.Value {
	if wrapping, isWrapped := callee.Call(); isWrapped {
		callee = wrapping.Argument(0)
	}
	f, _ := callee.Function()
	return f.Results()
}

func (r *schemaReader) readCall(path string, call query.Call) {
	name := call.Method
	if name == "" {
		name = zodType(call)
	}
	switch name {
	case "":
		for _, result := range resultsOf(call.Callee) {
			r.read(path, result)
		}
	case "describe":
		r.fields.note(path+Describes, cmp.Or(call.Argument(0).Template(), query.Slot))
		return
	case "catch", "default", "enum", "literal", "max", "min", "regex":
		r.fields.note(path, name+knownArgument(call))
		return
	case "array", "boolean", "discriminatedUnion", "int", "length", "looseObject", "nonnegative", "null", "nullable", "nullish", "number", "object",
		"optional", "partial", "passthrough", "positive", "record", "strict", "strictObject", "string", "tuple", "union", "url", "uuid":
		r.fields.note(path, name)
	case "extend", "lazy", "merge", "or", "pipe", "preprocess":
	default: // a rule that only code can state, or no part of the schema
		return
	}
	if name == "array" || name == "record" {
		path += "[]"
	}
	for _, argument := range call.Arguments {
		if _, isFunction := argument.Function(); (!isFunction || name == "" || name == "lazy") && query.Constant(argument) == "" {
			r.read(path, argument)
		}
	}
}

// zodType names a minified constructor by the type in the definition that it makes.
func zodType(call query.Call) string {
	for _, source := range query.Sources(call.Value) {
		if made, ok := source.Call(); ok && made.New {
			return query.TextOf(made.Argument(0).Member("type"))
		}
	}
	return ""
}

func isCall(value query.Value) bool {
	_, ok := value.Call()
	return ok
}

// knownArgument spells as much as is known of a rule's argument, such as a limit, a pattern or the choices of an enum.
func knownArgument(call query.Call) string {
	argument := call.Argument(0)
	spelled := query.Constant(argument)
	if made, ok := argument.Call(); ok && call.Method == "regex" {
		spelled = "/" + made.Argument(0).Template() + "/"
	} else if texts, _ := query.Texts(argument); spelled == "" && len(texts) > 0 {
		spelled = `["` + strings.Join(texts, `","`) + `",…]`
	}
	if spelled == "" || spelled == "{}" {
		return ""
	}
	return "(" + spelled + ")"
}
