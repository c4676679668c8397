package old

import (
	"errors"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
)

const ttlGate = "tengu_prompt_cache_1h_config"

func cacheTTLDefaultCheck() Check {
	return Check{
		ID:         finders.CheckCacheTTLDefault,
		Fault:      "The one-hour prompt cache is used only for requests on an allowlist that comes from the server, and the built-in list is empty. Without the server's list every request gets the five-minute cache.",
		Who:        "Subscribers (OAuth), in the CLI or the SDK, whose client does not fetch remote settings, as with telemetry turned off. API keys get five minutes either way.",
		Cost:       "After a pause of more than five minutes the whole prompt is written to the cache again.",
		Workaround: "Move to a release that is clear, or let the client fetch remote settings. On Bedrock, set ENABLE_PROMPT_CACHING_1H_BEDROCK=1 where the facts list it.",
		read:       readCacheTTLDefault,
		traces:     []string{ttlGate, `["repl_main_thread*"`, "ENABLE_PROMPT_CACHING_1H", "FORCE_PROMPT_CACHING_5M"},
	}
}

func readCacheTTLDefault(in *Inspection, d *draft) error {
	anchors, err := in.stringLiterals(ttlGate, 0)
	if err != nil {
		return err
	}
	if len(anchors) == 0 {
		return concludeWithoutAllowlist(in, d)
	}
	read, err := findAllowlistRead(anchors)
	if err != nil {
		return err
	}
	d.cite("reads the allowlist, with its default", read.Node)
	allowed, err := defaultAllowlist(read)
	if err != nil {
		return err
	}
	d.add(finders.TextFact("gate", ttlGate), finders.ListFact("default_allowlist", allowed))
	d.add(finders.ListFact("variables", cacheVariables(read.Guards())))
	if len(allowed) == 0 {
		d.conclude(finders.Affected, "The one-hour cache depends on a remote allowlist that is empty by default.")
	} else {
		d.conclude(finders.Clear, "The allowlist for the one-hour cache has a built-in default.")
	}
	return nil
}

// cacheVariables returns the environment variables that are asked before the allowlist, on any provider.
func cacheVariables(guards []jsnav.Guard) []string {
	var names []string
	evaluator := jseval.New()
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

// findAllowlistRead returns the call in read(gate, default).allowlist.
func findAllowlistRead(anchors []jsnav.Node) (jsnav.Call, error) {
	for _, anchor := range anchors {
		uses := []jsnav.Node{anchor}
		if constant, ok := constantFor(anchor); ok {
			uses = constant.Uses()
		}
		for _, use := range uses {
			call, ok := use.CallAround()
			reader, _ := use.Enclosing()
			if ok && call.Argument(0) == use && len(reader.Words("allowlist")) > 0 {
				return call, nil
			}
		}
	}
	return jsnav.Call{}, errors.New("the code that reads the allowlist from " + ttlGate + " was not found")
}

// defaultAllowlist returns the list in the gate's default or, failing that, the reader's own fallback.
func defaultAllowlist(read jsnav.Call) ([]string, error) {
	config := read.Argument(1).Resolve()
	list := config.Member("allowlist")
	if config.Code() == "{}" {
		m := read.Module
		reader, _ := read.Enclosing()
		for _, word := range reader.Words("allowlist") {
			if sign := m.Next(word.End); !list.Found() && (sign.Text == "??" || sign.Text == "||" || sign.Text == "=" && m.Next(around(word).End).Text == "=") {
				list = m.At(m.Step(sign.End).Range)
			}
		}
		if !list.Found() {
			return nil, nil
		}
	}
	allowed, ok := list.Texts()
	if !ok {
		return nil, errors.New("the default of " + ttlGate + " is not a constant list")
	}
	return allowed, nil
}

// concludeWithoutAllowlist tells a release that has no allowlist from one whose gate has another name.
func concludeWithoutAllowlist(in *Inspection, d *draft) error {
	controls, err := in.stringLiterals("ephemeral", 0)
	if err != nil {
		return err
	}
	if len(controls) == 0 {
		return errors.New("the code that sets cache_control was not found")
	}
	hours, err := in.stringLiterals("1h", 0)
	if err != nil {
		return err
	}
	d.add(finders.TextFact("gate", "none"))
	d.conclude(finders.Clear, "The one-hour cache is never asked for, so no allowlist decides it.")
	for _, hour := range hours {
		f, _ := hour.Enclosing()
		guards := hour.Guards()
		if !isValueOf(hour, "ttl") || !f.Found() || !hasString(f.Node, "ephemeral") || slices.ContainsFunc(guards, mayConsultList) {
			d.Facts = nil
			return errors.New("there is no " + ttlGate + ", and what decides the one-hour cache could not be followed")
		}
		d.cite("asks for the one-hour cache", f.Node)
		d.Reason = "The one-hour cache does not depend on an allowlist."
	}
	return nil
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
