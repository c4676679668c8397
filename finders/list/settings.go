package list

import (
	"cmp"

	"ccassay/finders"
	"ccassay/finders/query"
)

func settingsKind() Kind { return Kind{Name: Settings, About: "settings keys", read: readSettings} }

func readSettings(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	objects, unknown := code.ObjectsWith("cleanupPeriodDays")
	schema, most := query.Nothing(), 0
	for _, object := range objects {
		if members, _ := object.Members(); len(members) > most && query.Has(object, "apiKeyHelper") {
			schema, most = object, len(members)
		}
	}
	if !schema.Found() {
		return unknown
	}
	keys := settingsKeys{found: found, seen: map[query.Value]bool{}}
	keys.add(schema)
	// Optional features each bring a shape, and a loop merges these into the schema.
	features, unreadable := code.ObjectsWith("buildGate")
	for _, feature := range features {
		if gate, _ := feature.Member("buildGate").Function(); !returnsOnly(gate, "false") {
			keys.addResults(feature.Member("shape"))
		}
	}
	return cmp.Or(unknown, unreadable)
}

func returnsOnly(f query.Function, constant string) bool {
	results := f.Results()
	return len(results) == 1 && query.Constant(results[0]) == constant
}

type settingsKeys struct {
	found *tally
	seen  map[query.Value]bool
}

// add adds the keys of an object, and of whatever it can spread.
func (k settingsKeys) add(value query.Value) {
	for _, choice := range value.Choices() {
		if k.seen[choice] {
			continue
		}
		k.seen[choice] = true
		members, isObject := choice.Members()
		for _, member := range members {
			if member.Key == "" {
				k.add(member.Value)
			} else {
				k.found.add(member.Key, member.Location).definedBy(member.Value).note("description", describedAs(member.Value))
			}
		}
		if _, isScalar := choice.Scalar(); !isObject && !isScalar {
			k.addMade(choice)
		}
	}
}

// addMade adds the keys of the object that a call makes.
func (k settingsKeys) addMade(value query.Value) {
	call, isCall := value.Call()
	_, mapsValues := call.Argument(1).Function()
	switch {
	case mapsValues: // mapValues(object, function) keeps the keys
		k.add(call.Argument(0))
	case isCall && call.Method == "shape": // a feature's, which is added on its own
	case !isCall || !k.addResults(call.Callee):
		k.found.unresolved++
	}
}

func (k settingsKeys) addResults(function query.Value) bool {
	f, ok := function.Function()
	for _, result := range f.Results() {
		k.add(result)
	}
	return ok
}

// describedAs returns the text that the last describe call on a schema is given.
func describedAs(schema query.Value) string {
	if lazy, ok := schema.Function(); ok && len(lazy.Results()) == 1 {
		schema = lazy.Results()[0]
	}
	for call, ok := schema.Call(); ok; call, ok = call.Receiver.Call() {
		if call.Method == "describe" {
			return query.TextOf(call.Argument(0))
		}
	}
	return ""
}
