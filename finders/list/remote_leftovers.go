package list

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
)

// addLeftovers takes the names that reach no client by a path that could be followed, as when the
// reader is handed in. Such a name is told by the key that it is stored under, or by the call that it is passed to.
func (t *remoteTrace) addLeftovers() finders.Unknown {
	known := map[string]bool{}
	for _, use := range t.names {
		known[query.TextOf(use.name)] = true
	}
	literals, unknown := t.code.Literals(func(text string) bool { return spotRemoteName(text) != nil && !known[text] })
	for _, literal := range literals {
		for _, place := range append(literal.Uses(), literal) {
			if use, ok := t.useAt(place); ok {
				use.name, use.isLeftover = literal, true
				t.names = append(t.names, use)
			}
		}
	}
	return unknown
}

func (t *remoteTrace) useAt(place query.Value) (remoteUse, bool) {
	if _, key, stored := place.StoredIn(); stored {
		use, ok := t.keys[key]
		return remoteUse{role: use.role, fallback: query.Nothing()}, ok
	}
	call, position, passed := place.PassedTo()
	if !passed || slices.Contains([]string{"add", "endsWith", "get", "has", "includes", "push", "set", "startsWith"}, call.Method) {
		return remoteUse{}, false
	}
	// An event comes with its fields, or a function that makes them. A gate comes alone, or with its default.
	next := call.Argument(position + 1)
	_, hasFields := next.Members()
	_, makesFields := next.Function()
	if (hasFields || makesFields && position > 0) && !query.Has(next, "safe") {
		return remoteUse{role: logsEvent, fallback: query.Nothing()}, true
	}
	_, isScalar := next.Scalar()
	_, isOwn := call.Callee.Function()
	return remoteUse{role: readsGate, fallback: next}, position == 0 && (isScalar || isOwn && !next.Found())
}
