package list

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

// role is what the program does with a name.
type role uint8

const (
	readsGate role = iota
	logsEvent
)

// remoteUse is a place where a gate is read or an event is logged, directly or through wrappers.
type remoteUse struct {
	role role
	name query.Value
	// fallback is a gate's default, if one is given here.
	fallback query.Value
	// byPosition marks a read whose default is the argument that follows the name in the wrapper around it.
	byPosition bool
	// isLeftover marks a name that reaches no client by a path that could be followed.
	isLeftover bool
}

// remoteNames is the uses whose names are constant.
type remoteNames []remoteUse

// remoteTrace works outwards from the flag service's client and the event logger.
// A function that passes a parameter on as the name is a wrapper, and its callers are uses too.
type remoteTrace struct {
	code  query.Code
	names remoteNames
	// wrappers holds those whose callers are still to be found, and seen all that were met.
	wrappers []wrapper
	seen     map[query.Parameter]bool
	// keys holds the uses whose name is a member of an object that could not be followed, by its key.
	keys map[string]remoteUse
}

type wrapper struct {
	name query.Parameter
	use  remoteUse
}

func findRemoteNames(b *query.Build) (remoteNames, finders.Unknown) {
	code, _ := b.Code()
	t := &remoteTrace{code: code, seen: map[query.Parameter]bool{}, keys: map[string]remoteUse{}}
	const mostRounds = 8
	unknown := t.start()
	for round := 0; round < mostRounds && len(t.wrappers) > 0 && unknown == ""; round++ {
		unknown = t.followWrappers()
	}
	unreadable := t.addLeftovers()
	return t.names, cmp.Or(unknown, unreadable)
}

// start finds the uses that the property names of the clients and their caches give away, which minifying keeps.
func (t *remoteTrace) start() finders.Unknown {
	calls, unknown := t.code.MethodCalls("getFeatureValue", "checkGate", "checkStatsig", "getDynamicConfig", "getExperiment", "logEvent")
	var uses []remoteUse
	for _, call := range calls {
		use := remoteUse{role: readsGate, name: call.Argument(0), fallback: call.Argument(1)}
		if strings.HasPrefix(call.Method, "logEvent") {
			use.role, use.fallback = logsEvent, query.Nothing()
		} else if strings.HasPrefix(call.Method, "getExperiment") {
			use.fallback = query.Nothing()
		}
		uses = append(uses, use)
	}
	keys, noLookups := t.code.Lookups("cachedGrowthBookFeatures", "cachedStatsigGates", "cachedDynamicConfigs")
	for _, key := range keys {
		uses = append(uses, remoteUse{role: readsGate, name: key, fallback: query.Nothing(), byPosition: true})
	}
	for _, key := range []string{"eventName", "event_name"} {
		events, unreadable := t.code.ObjectsWith(key)
		unknown = cmp.Or(unknown, unreadable)
		for _, event := range events {
			uses = append(uses, remoteUse{role: logsEvent, name: event.Member(key), fallback: query.Nothing()})
		}
	}
	for _, use := range uses {
		t.follow([]remoteUse{use}, true)
	}
	return cmp.Or(unknown, noLookups)
}

// follow takes the uses of one reader or logger. Names without the usual prefix count only
// beside one that has it, since libraries have loggers too. If the reader is not certain
// to be one, as with a method known only by a common name, neither are its wrappers without such a name.
func (t *remoteTrace) follow(uses []remoteUse, certain bool) {
	var constant, passed []remoteUse
	prefixed := false
	for _, use := range uses {
		for _, source := range query.Sources(use.name) {
			use.name = source
			if text := query.TextOf(source); text != "" {
				constant, prefixed = append(constant, use), prefixed || strings.Contains(text, remotePrefix)
			} else {
				passed = append(passed, use)
			}
		}
	}
	if prefixed {
		t.names = append(t.names, slices.DeleteFunc(constant, func(use remoteUse) bool {
			name := query.TextOf(use.name)
			return !isRemoteName(name) && (!certain || !consistsOf(name, remoteCharacters+".:"))
		})...)
	}
	if prefixed || certain {
		for _, use := range passed {
			t.notePassed(use)
		}
	}
}

func (t *remoteTrace) notePassed(use remoteUse) {
	if _, key, ok := use.name.Property(); ok {
		t.keys[key] = use
	}
	parameter, ok := use.name.Parameter()
	if !ok {
		return
	}
	if !t.seen[parameter] {
		t.seen[parameter], t.wrappers = true, append(t.wrappers, wrapper{parameter, use})
		return
	}
	// Of several uses in one wrapper, the one that passes a default on says most.
	if i := slices.IndexFunc(t.wrappers, func(w wrapper) bool { return w.name == parameter }); i >= 0 && use.role == t.wrappers[i].use.role {
		if _, passesDefault := use.fallback.Parameter(); passesDefault {
			t.wrappers[i].use = use
		}
	}
}

// shortestTellingMethod is the length from which a method's name is taken to mean one method.
const shortestTellingMethod = 12

func (t *remoteTrace) followWrappers() finders.Unknown {
	wrappers := t.wrappers
	t.wrappers = nil
	var functions []query.Function
	var methods []string
	for _, w := range wrappers {
		functions = append(functions, w.name.Function)
		if method := w.name.Function.Name(); len(method) > len("get") {
			methods = append(methods, method)
		}
	}
	callers, unknown := t.code.Callers(functions...)
	methodCalls, unreadable := t.code.MethodCalls(methods...)
	for _, w := range wrappers {
		t.follow(w.usesIn(callers[w.name.Function]), true)
		method := w.name.Function.Name()
		named := slices.DeleteFunc(slices.Clone(methodCalls), func(call query.Call) bool { return call.Method != method })
		t.follow(w.usesIn(named), len(method) >= shortestTellingMethod)
	}
	return cmp.Or(unknown, unreadable)
}

func (w wrapper) usesIn(calls []query.Call) []remoteUse {
	uses := make([]remoteUse, len(calls))
	for i, call := range calls {
		uses[i] = remoteUse{role: w.use.role, name: w.name.In(call), fallback: w.fallbackIn(call)}
	}
	return uses
}

func (w wrapper) fallbackIn(call query.Call) query.Value {
	next := call.Argument(w.name.Position + 1)
	parameter, isParameter := w.use.fallback.Parameter()
	switch {
	case w.use.role != readsGate:
		return query.Nothing()
	case w.use.byPosition:
		return next
	case isParameter && parameter.Function == w.name.Function:
		return parameter.In(call)
	case next.Member("safe").Found(): // a reader that takes {safe: value} falls back to that value
		return next.Member("safe")
	case len(call.Arguments) == w.name.Position+1 && !slices.Contains([]string{"", "undefined"}, query.Constant(w.use.fallback)):
		return w.use.fallback
	}
	return query.Nothing()
}
