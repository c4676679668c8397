package query

import (
	"slices"

	"ccassay/finders"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// sourceCode is Code read from JavaScript.
type sourceCode struct{ resolver *jsnav.Resolver }

// resolver is shared with the checks that evaluate source, which ask Shared for the same type.
func (b *Build) resolver() *jsnav.Resolver {
	resolver, _ := Shared(b, func(b *Build) (*jsnav.Resolver, finders.Unknown) { return jsnav.New(b.Program), "" })
	return resolver
}

func (c sourceCode) UsesOf(s String) []Value {
	m, ok := c.resolver.Named(s.Module)
	if !ok {
		return nil
	}
	return []Value{sourceValue{m.Node(s.Offset, s.Offset+1).Literal()}}
}

func valuesOf(nodes []jsnav.Node) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = sourceValue{node}
	}
	return values
}

func (c sourceCode) Literals(keep func(text string) bool) ([]Value, finders.Unknown) {
	return jsnav.Gather(c.resolver, func(m *jsnav.Module) (values []Value) {
		for _, literal := range m.Literals {
			length := int(literal.End-literal.Start) - len(`""`)
			if literal.Kind != jsindex.Regexp && shortestLiteral <= length && length <= longestLiteral && keep(rawText(m, literal)) {
				values = append(values, sourceValue{m.At(literal.Range())})
			}
		}
		return values
	})
}

func (c sourceCode) Mentions(text string) ([]Value, finders.Unknown) {
	literals, unknown := c.resolver.Literals(text, nil)
	return valuesOf(literals), unknown
}

func (c sourceCode) ObjectsWith(key string) ([]Value, finders.Unknown) {
	hits, unknown := c.resolver.FindIf(func(source []byte, at int) bool {
		return at > 0 && source[at-1] != '.' && (at+len(key) == len(source) || !jsindex.IsWordByte(source[at+len(key)]))
	}, key)
	var objects []Value
	for _, hit := range hits {
		object := hit.Around()
		if hit.Module.InCode(hit.Start) && slices.ContainsFunc(literalMembers(object), func(m jsindex.Member) bool { return m.KeyRange == hit.Range }) {
			objects = append(objects, sourceValue{object})
		}
	}
	return objects, unknown
}

// literalMembers returns the members of an object literal, and none for a block or a class.
func literalMembers(object jsnav.Node) []jsindex.Member {
	if pair, ok := object.Module.Pair(object.Start); !ok || !object.Module.IsObject(pair) {
		return nil
	}
	members, _ := object.Members()
	return members
}

func (c sourceCode) Callers(functions ...Function) (map[Function][]Call, finders.Unknown) {
	named, callers := map[jsnav.Node]Function{}, map[Function][]Call{}
	var definitions []jsnav.Definition
	for _, function := range functions {
		if d, ok := function.(sourceFunction).definition(); ok {
			named[d.Name], definitions = function, append(definitions, d)
		}
	}
	calls, unknown := c.resolver.CallsTo(definitions...)
	for _, call := range calls {
		function := named[call.Called.Name]
		callers[function] = append(callers[function], callOf(call.Call))
	}
	return callers, unknown
}

// membersNamed returns the words after a dot that start with one of the prefixes.
func (c sourceCode) membersNamed(prefixes []string) ([]jsnav.Node, finders.Unknown) {
	if len(prefixes) == 0 {
		return nil, ""
	}
	dotted := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		dotted[i] = "." + prefix
	}
	hits, unknown := c.resolver.FindIf(nil, dotted...)
	var words []jsnav.Node
	for _, hit := range hits {
		if hit.Module.InCode(hit.Start) {
			words = append(words, hit.Module.At(hit.Module.Next(hit.Start+1).Range))
		}
	}
	return slices.Compact(words), unknown
}

func (c sourceCode) MethodCalls(prefixes ...string) ([]Call, finders.Unknown) {
	words, unknown := c.membersNamed(prefixes)
	var calls []Call
	for _, word := range words {
		if call, ok := word.Called(); ok {
			calls = append(calls, callOf(call))
		}
	}
	return calls, unknown
}

func (c sourceCode) Lookups(prefixes ...string) ([]Value, finders.Unknown) {
	words, unknown := c.membersNamed(prefixes)
	var keys []Value
	for _, word := range words {
		if key := word.Subscript(); key.Found() {
			keys = append(keys, sourceValue{key})
		}
	}
	return keys, unknown
}
