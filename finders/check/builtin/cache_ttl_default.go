package builtin

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

const ttlGate = "tengu_prompt_cache_1h_config"

// CacheTTLDefault is the ID of a check.
const CacheTTLDefault = "cache-ttl-default"

func cacheTTLDefault() check.Check {
	return check.Check{
		ID:         CacheTTLDefault,
		Fault:      "The one-hour prompt cache is used only for requests on an allowlist that comes from the server, and the built-in list is empty. Without the server's list every request gets the five-minute cache.",
		Who:        "Subscribers (OAuth), in the CLI or the SDK, whose client does not fetch remote settings, as with telemetry turned off. API keys get five minutes either way.",
		Cost:       "After a pause of more than five minutes the whole prompt is written to the cache again.",
		Workaround: "Move to a release that is clear, or let the client fetch remote settings. On Bedrock, set ENABLE_PROMPT_CACHING_1H_BEDROCK=1 where the facts list it.",
		Read:       readCacheTTLDefault,
		Traces:     []string{ttlGate, `["repl_main_thread*"`, "ENABLE_PROMPT_CACHING_1H", "FORCE_PROMPT_CACHING_5M"},
	}
}

func readCacheTTLDefault(b *query.Build, finding *finders.Finding) finders.Unknown {
	code, unknown := b.Code()
	if unknown != "" {
		return unknown
	}
	mentions, unknown := code.Mentions(ttlGate)
	if unknown != "" {
		return unknown
	}
	if len(mentions) == 0 {
		return concludeWithoutAllowlist(b, finding)
	}
	read, ok := findAllowlistRead(mentions)
	if !ok {
		return "the code that reads the allowlist from " + ttlGate + " was not found"
	}
	finding.Cite(b.Cite("reads the allowlist, with its default", read.Value.Location(), read.Value.Excerpt()))
	expression := source.Expression(b, read.Value)
	allowed, known := query.Texts(read.Argument(1).Member("allowlist"))
	if query.Constant(read.Argument(1)) == "{}" && expression.Found() {
		allowed, known = readersOwnList(expression)
	}
	if !known {
		return "the default of " + ttlGate + " is not a constant list"
	}
	variables := finders.UnknownFact("variables", query.NoSource)
	if guards, unknown := expression.Guards(); unknown != "" {
		variables = finders.UnknownFact(variables.Name, unknown)
	} else if expression.Found() {
		variables = finders.ListFact(variables.Name, cacheVariables(guards))
	}
	finding.Add(finders.TextFact("gate", ttlGate), finders.ListFact("default_allowlist", allowed), variables)
	if len(allowed) == 0 {
		finding.Conclude(finders.Affected, "The one-hour cache depends on a remote allowlist that is empty by default.")
	} else {
		finding.Conclude(finders.Clear, "The allowlist for the one-hour cache has a built-in default.")
	}
	return ""
}

// cacheVariables returns the environment variables that are asked before the allowlist, on any provider.
func cacheVariables(guards []jsnav.Guard) []string {
	var names []string
	evaluator := source.Evaluator()
	for _, given := range []map[jseval.Input]jseval.Value{nil, {{Kind: jseval.Variable, Name: "CLAUDE_CODE_USE_BEDROCK"}: jseval.Text("1")}} {
		evaluator.Given = given
		for _, guard := range guards {
			evaluator.Passes(guard)
			for _, reading := range evaluator.Read {
				if reading.Kind == jseval.Variable && strings.Contains(reading.Name, "PROMPT_CACH") {
					names = append(names, reading.Name)
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// findAllowlistRead returns the call of read(gate, default). Of several it takes one whose default has no list, since that decides.
func findAllowlistRead(mentions []query.Value) (read query.Call, found bool) {
	for _, mention := range mentions {
		for _, use := range append(mention.Uses(), mention) {
			call, position, ok := use.PassedTo()
			if !ok || position != 0 || !call.Argument(1).Found() {
				continue
			}
			allowed, _ := call.Argument(1).Member("allowlist").Elements()
			_, isObject := call.Argument(1).Members()
			if !found || isObject && len(allowed) == 0 {
				read, found = call, true
			}
		}
	}
	return read, found
}

// readersOwnList returns what the function around a read falls back to where the gate gives no list.
func readersOwnList(read jsnav.Node) (allowed []string, known bool) {
	reader, _ := read.Enclosing()
	m, words := reader.Module, reader.Words("allowlist")
	for _, word := range words {
		sign := m.Next(word.End)
		inPattern := sign.Text == "=" && m.Next(word.Around().End).Text == "="
		if sign.Text == "??" || sign.Text == "||" || inPattern {
			return m.At(m.Step(sign.End).Range).Texts()
		}
	}
	return nil, len(words) > 0
}

// concludeWithoutAllowlist tells a release that has no allowlist from one whose gate has another name.
// A missing name shows nothing, so it follows what sets the lifetime of each cache mark.
func concludeWithoutAllowlist(b *query.Build, finding *finders.Finding) finders.Unknown {
	const unfollowed = "there is no " + ttlGate + ", and what decides the one-hour cache could not be followed"
	marks, unknown := source.Literals(b, "ephemeral", nil)
	marks = slices.DeleteFunc(marks, func(mark jsnav.Node) bool { return !mark.IsValueOf("type") })
	if len(marks) == 0 {
		return cmp.Or(unknown, "the code that sets cache_control was not found")
	}
	var lifetimes []jsnav.Node
	for _, mark := range marks {
		own, followed := lifetimesOf(mark.Around())
		if !followed {
			return unfollowed
		}
		lifetimes = append(lifetimes, own...)
	}
	hours, unknown := source.Literals(b, "1h", nil)
	for _, lifetime := range append(hours, lifetimes...) {
		guards, unreadable := lifetime.Guards()
		if unreadable != "" || !slices.Contains(lifetimes, lifetime) || lifetime.TextOrEmpty() == "" || slices.ContainsFunc(guards, mayConsultList) {
			return unfollowed
		}
	}
	finding.Add(finders.TextFact("gate", "none"))
	if len(lifetimes) == 0 {
		finding.Cite(source.Cite(b, "a cache mark, with no lifetime", marks[0].Around()))
		finding.Conclude(finders.Clear, "The one-hour cache is never asked for, so no allowlist decides it.")
		return unknown
	}
	for _, f := range jsnav.FunctionsAround(lifetimes) {
		finding.Cite(source.Cite(b, "asks for the one-hour cache", f.Node))
	}
	finding.Conclude(finders.Clear, "The one-hour cache does not depend on an allowlist.")
	return unknown
}

// lifetimesOf returns each ttl that a cache mark is written with, and whether all that it spreads in could be seen.
func lifetimesOf(mark jsnav.Node) (lifetimes []jsnav.Node, followed bool) {
	members, followed := mark.Members()
	for _, member := range members {
		value := mark.Module.At(member.Value)
		switch member.Key {
		case "ttl":
			lifetimes = append(lifetimes, value)
		case "": // a spread
			for _, choice := range value.Choices() {
				inner, ok := lifetimesOf(choice)
				lifetimes, followed = append(lifetimes, inner...), followed && ok
			}
		}
	}
	return lifetimes, followed
}

// mayConsultList reports whether a condition depends on what kind of request is being made.
func mayConsultList(guard jsnav.Guard) bool {
	m := guard.Condition.Module
	for token := m.Next(guard.Condition.Start); token.Start < guard.Condition.End; token = m.Next(token.End) {
		if d, ok := m.At(token.Range).Definition(); ok && !d.TopLevel && !m.IsProperty(token.Start) {
			return true
		}
	}
	return false
}
