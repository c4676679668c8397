package old

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
)

const deltaType = "deferred_tools_delta"

func deferredToolsDeltaCheck() Check {
	return Check{
		ID:         finders.CheckDeferredToolsDelta,
		Fault:      "Deferred tools are announced in a deferred_tools_delta attachment that is not saved. On resume it is missing from the start of the conversation, and every tool is announced again at the end.",
		Who:        "Those who resume a conversation with tool search on, in the CLI or the SDK, with an API key or OAuth. Where the facts name a gate, only accounts for which the server turns it on; a release cannot show which those are.",
		Cost:       "The first message changes, so each resume writes the whole history to the cache again, and the announcement is paid for again.",
		Workaround: "Move to a release that is clear, turn tool search off with ENABLE_TOOL_SEARCH=0, or set one of the off switches among the facts, which drop other attachments too. Other unsaved attachments have the same effect: see resume-prefix.",
		read:       readDeferredToolsDelta,
		traces:     []string{deltaType, "tengu_glacier_2xr"},
	}
}

func readDeferredToolsDelta(in *Inspection, d *draft) error {
	mentions, err := in.stringLiterals(deltaType, 0)
	if err != nil {
		return err
	}
	if len(mentions) == 0 {
		return concludeWithoutDelta(in, d)
	}
	registration, product, err := findDeltaProducer(in, mentions)
	if err != nil {
		d.add(finders.UnknownFact("produced", err.Error()))
	} else {
		d.add(finders.BoolFact("produced", true))
		d.cite("produces the delta", around(product))
		describeDeltaGuards(d, registration.Guards(), product.Guards())
	}
	rule, ruleErr := in.saving()
	if ruleErr != nil {
		return ruleErr
	}
	d.add(finders.BoolFact("saved", rule.saves(deltaType)))
	d.cite("decides what is saved", rule.predicate.Node)
	if rule.saves(deltaType) {
		d.conclude(finders.Clear, "The delta is saved in the transcript.")
		return nil
	}
	d.conclude(finders.Affected, "The delta is produced but not saved, so each resume announces the tools again.")
	return err
}

// concludeWithoutDelta tells a release that has no delta from one that calls it something else.
func concludeWithoutDelta(in *Inspection, d *draft) error {
	collector, err := in.collector()
	if err != nil {
		return err
	}
	for _, label := range slices.Sorted(maps.Keys(collector.registrations)) {
		if strings.Contains(label, "deferred") || strings.Contains(label, "delta") {
			return fmt.Errorf("there is no %s, but %s may have taken its place", deltaType, label)
		}
	}
	d.add(finders.BoolFact("produced", false))
	d.cite("the attachments that are collected", around(collector.registrations["changed_files"].Node))
	d.conclude(finders.Clear, "No such attachment is produced.")
	return nil
}

// findDeltaProducer returns the collector's call for the delta, and the type in the object that it leads to.
func findDeltaProducer(in *Inspection, mentions []jsnav.Node) (registration, product jsnav.Node, err error) {
	collector, err := in.collector()
	if err != nil {
		return registration, product, err
	}
	registration = collector.registrations[deltaType].Node
	for _, mention := range mentions {
		producer, ok := mention.Enclosing()
		if !ok || !registration.Found() || !isValueOf(mention, "type") {
			continue
		}
		for _, call := range callsIn(registration) {
			if callee, _ := call.Callee.Function(); callee == producer {
				return registration, mention, nil
			}
		}
	}
	return registration, product, errors.New("the function that produces the delta was not found")
}

func describeDeltaGuards(d *draft, ofCollector, ofProducer []jsnav.Guard) {
	guards := slices.Concat(ofCollector, ofProducer)
	evaluator := jseval.New()
	switches := evaluator.Switches(guards)
	gate := slices.IndexFunc(switches, func(s jseval.Switch) bool { return s.Kind == jseval.Gate })
	if gate < 0 {
		d.add(finders.TextFact("gate", "none"))
	} else {
		d.add(finders.TextFact("gate", switches[gate].Name), gateDefaultFact("gate_default", switches[gate].Default))
		d.cite("asks the gate", calleeOrSelf(switches[gate].Guard.Condition))
	}
	d.add(finders.ListFact("off_switches", variableSettings(evaluator.Switches(ofCollector))))

	const skipped = "skipped_when_non_interactive"
	fact := finders.BoolFact(skipped, false)
	interactive := jseval.Input{Kind: jseval.Interactive}
	evaluator.Given = map[jseval.Input]jseval.Value{interactive: jseval.Bool(false)}
	for _, guard := range guards {
		_, known := evaluator.Passes(guard)
		if !known && slices.ContainsFunc(evaluator.Read, func(r jseval.Reading) bool { return r.Input == interactive }) {
			fact = finders.UnknownFact(skipped, "a condition depends on it and on other state")
		}
	}
	if slices.ContainsFunc(switches, func(s jseval.Switch) bool { return s.Input == interactive && s.Off == jseval.Bool(false) }) {
		fact = finders.BoolFact(skipped, true)
	}
	d.add(fact)
}

// calleeOrSelf returns the function that a condition calls, if it calls just one.
func calleeOrSelf(condition jsnav.Node) jsnav.Node {
	if calls := callsIn(condition); len(calls) == 1 && len(calls[0].Arguments) == 0 {
		if callee, ok := calls[0].Callee.Function(); ok {
			return callee.Node
		}
	}
	return condition
}

func gateDefaultFact(name string, byDefault jseval.Value) finders.Fact {
	if on, known := byDefault.Truth(); known {
		return finders.BoolFact(name, on)
	}
	return finders.UnknownFact(name, "it is not a constant")
}

// variableSettings spells the environment variables among switches as NAME=value.
func variableSettings(switches []jseval.Switch) []string {
	var settings []string
	for _, s := range switches {
		if value, ok := s.Off.Text(); ok && s.Kind == jseval.Variable {
			settings = append(settings, s.Name+"="+value)
		}
	}
	return settings
}
