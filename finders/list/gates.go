package list

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

// remotePrefix starts the name of nearly every gate and event.
const remotePrefix = "tengu_"

const remoteCharacters = lowerCase + upperCase + digits + "_-"

const remoteCaveat = "Gates and events cannot be told apart, so both lists hold every tengu_ name."

func gatesKind() Kind {
	return Kind{Name: Gates, About: "feature gates", spot: spotRemoteName, caveat: remoteCaveat, read: readRemote(readsGate)}
}

func eventsKind() Kind {
	return Kind{Name: Events, About: "telemetry events", spot: spotRemoteName, caveat: remoteCaveat, read: readRemote(logsEvent)}
}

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

func readRemote(wanted role) func(*query.Build, query.Code, *tally) finders.Unknown {
	return func(b *query.Build, _ query.Code, found *tally) finders.Unknown {
		names, unknown := query.Shared(b, findRemoteNames)
		// Leftovers are told by their looks. Where nothing else is found, a graph may have missed how the client is called.
		if b.Basis() != query.BasisSource && !slices.ContainsFunc(names, func(use remoteUse) bool { return use.role == wanted && !use.isLeftover }) {
			return cmp.Or(unknown, "no name was traced to the client that takes such names")
		}
		for _, use := range names {
			if use.role != wanted {
				continue
			}
			item := found.add(query.TextOf(use.name), use.name.Location())
			if use.fallback.Found() {
				item.note("default", query.Constant(use.fallback))
			}
		}
		return unknown
	}
}
