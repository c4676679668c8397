package old

import (
	"slices"
	"strings"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
)

// remotePrefix starts the name of nearly every gate and event.
const remotePrefix = "tengu_"

const remoteCharacters = lowerCase + upperCase + digits + "_-"

// role is what a function does with the name that it is given first.
type role uint8

const (
	noRole        role = iota
	readsGate          // with its default as the second argument
	readsGateOnly      // with a second argument, if any, that is something else
	logsEvent
)

// remoteCalls holds the calls that read a gate and those that log an event.
type remoteCalls map[role][]jsnav.Call

func isRemoteName(text string) bool {
	return len(text) > len(remotePrefix) && strings.HasPrefix(text, remotePrefix) && consistsOf(text, remoteCharacters)
}

func spotRemoteName(text string) []string {
	_, rest, prefixed := strings.Cut(text[:min(len(text), 100)], remotePrefix)
	if prefixed && rest != "" && consistsOf(text, remoteCharacters) && !strings.HasSuffix(text, "_") {
		return []string{text}
	}
	return nil
}

const remoteCaveat = "Gates and events cannot be told apart, so both lists hold every tengu_ name."

// findRemoteCalls learns the readers and loggers from the calls that spell a
// name out, and then finds their other calls, which pass a constant.
func (in *Inventory) findRemoteCalls() (remoteCalls, error) {
	kind := slices.IndexFunc(in.kinds, func(k Kind) bool { return k.Name == KindGates || k.Name == KindEvents })
	anchors, err := in.anchorsOf(in.kinds[kind].Name)
	if err != nil {
		return nil, err
	}
	calls, roles := remoteCalls{}, calleeRoles{}
	for _, literal := range anchors {
		if call, ok := literal.CallAround(); ok && call.Argument(0).Contains(literal.Start) {
			role := roles.of(call.Callee, 0)
			calls[role] = append(calls[role], call)
		}
	}
	isUnspelled := func(first jsindex.Token) bool {
		return first.Kind() != jsindex.String || !strings.HasPrefix(first.Text[1:], remotePrefix)
	}
	// A call that passes a parameter on reveals a wrapper, whose own calls are found in the next round.
	const mostRounds = 3
	searched := map[jsnav.Node]bool{}
	for range mostRounds {
		callees := roles.unsearched(searched)
		if len(callees) == 0 {
			break
		}
		others, err := in.code.CallsTo(callees, isUnspelled)
		if err != nil {
			return nil, err
		}
		for _, call := range others {
			role := roles.of(call.Callee, 0)
			calls[role] = append(calls[role], call)
			if d, _ := call.Argument(0).Definition(); d.Kind == jsnav.Parameter {
				f, _ := d.Name.Enclosing()
				if wrapper, ok := f.Definition(); ok {
					roles.of(wrapper.Name, 0)
				}
			}
		}
	}
	return calls, nil
}

func (roles calleeRoles) unsearched(searched map[jsnav.Node]bool) (callees []jsnav.Definition) {
	for name, callee := range roles {
		if callee.role != noRole && callee.TopLevel && !searched[name] {
			searched[name], callees = true, append(callees, callee.Definition)
		}
	}
	return callees
}

// addRemoteNames adds the names that the calls of one role are given.
func (in *Inventory) addRemoteNames(wanted role, found *tally, describe func(*tallied, jsnav.Call)) error {
	calls, err := in.remote()
	for _, call := range calls[wanted] {
		for _, branch := range call.Argument(0).Branches() {
			if name := textOf(branch); name != "" {
				describe(found.add(name, branch), call)
			}
		}
	}
	return err
}

type calleeRole struct {
	jsnav.Definition
	role role
}

// calleeRoles remembers each definition's role, by its name.
type calleeRoles map[jsnav.Node]calleeRole

func (roles calleeRoles) of(callee jsnav.Node, depth int) role {
	const deepest = 6
	d, defined := callee.Definition()
	if !defined {
		_, key, _ := callee.Property()
		return roleOfKey(key)
	}
	if known, ok := roles[d.Name]; ok || depth > deepest {
		return known.role
	}
	roles[d.Name] = calleeRole{} // ends a recursion
	value := callee.Resolve()
	if memoised, ok := value.Call(); ok {
		value = memoised.Argument(0)
	}
	found := roleOfKey(d.Key)
	if f, ok := value.Function(); ok {
		found = roles.ofFunction(f, depth)
	}
	roles[d.Name] = calleeRole{d, found}
	return found
}

// ofFunction follows a function's first parameter to where it is looked up or logged.
func (roles calleeRoles) ofFunction(f jsnav.Function, depth int) role {
	m := f.Module
	parameter := m.Next(int(f.Shape.Params))
	if parameter.Text == "(" {
		parameter = m.Next(parameter.End)
	}
	if parameter.Kind() != jsindex.Word {
		return noRole
	}
	second := m.Next(m.Next(parameter.End).End).Text
	for _, use := range f.Body().Words(parameter.Text) {
		found := noRole
		switch before := m.Previous(use.Start); before.Text {
		case "[", ":":
			key := m.Previous(before.Start)
			if key.Text == "?." {
				key = m.Previous(key.Start)
			}
			found = roleOfKey(key.Text)
		case "(":
			call, _ := use.CallAround()
			if call.Argument(0) != use {
				break
			}
			if found = roles.of(call.Callee, depth+1); found == readsGate && call.Argument(1).Found() && call.Argument(1).Code() != second {
				found = readsGateOnly
			}
		}
		if found != noRole {
			return found
		}
	}
	return noRole
}

// roleOfKey knows the property names of the flag services' clients and caches, which minifying keeps.
func roleOfKey(key string) role {
	for _, prefix := range []string{"getFeatureValue", "checkGate", "checkStatsig", "getDynamicConfig", "cachedGrowthBookFeatures", "cachedStatsigGates", "cachedDynamicConfigs"} {
		if strings.HasPrefix(key, prefix) {
			return readsGate
		}
	}
	if strings.HasPrefix(key, "getExperiment") {
		return readsGateOnly
	}
	if strings.HasPrefix(key, "logEvent") || key == "eventName" || key == "event_name" {
		return logsEvent
	}
	return noRole
}
