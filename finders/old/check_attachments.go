package old

import (
	"errors"
	"fmt"
	"slices"

	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
)

// attachmentCollector is the function that gathers a turn's attachments, by calling register("label", producer).
type attachmentCollector struct {
	registrations map[string]jsnav.Call
}

func (in *Inspection) findCollector() (attachmentCollector, error) {
	anchors, err := in.stringLiterals("changed_files", 0)
	if err != nil {
		return attachmentCollector{}, err
	}
	for _, anchor := range anchors {
		register, isArgument := anchor.CallAround()
		collector, inFunction := anchor.Enclosing()
		if _, produces := register.Argument(1).Function(); !isArgument || !inFunction || !produces {
			continue
		}
		registrations := map[string]jsnav.Call{}
		for _, call := range callsIn(collector.Node) {
			if call.Callee.Code() == register.Callee.Code() {
				registrations[textOf(call.Argument(0))] = call
			}
		}
		return attachmentCollector{registrations}, nil
	}
	return attachmentCollector{}, errors.New("the function that collects attachments was not found")
}

// savingRule is the predicate that decides which messages go into the transcript.
type savingRule struct {
	predicate jsnav.Function
	// byDefault is what happens to an attachment whose type the predicate does not name.
	byDefault bool
	// exceptions are the types that it treats the other way.
	exceptions []string
}

func (r savingRule) saves(attachmentType string) bool {
	return r.byDefault != slices.Contains(r.exceptions, attachmentType)
}

// findSavingRule looks for a predicate on messages that asks both whether one is
// an attachment and whether the user is an employee, and tries it on samples.
func (in *Inspection) findSavingRule() (savingRule, error) {
	const reach = 2000
	anchors, err := in.stringLiterals("attachment", reach, `"ant"`)
	if err != nil {
		return savingRule{}, err
	}
	var rules []savingRule
	for _, predicate := range functionsAround(anchors) {
		if !hasString(predicate.Node, "ant") || !acceptsConversation(predicate) {
			continue
		}
		rule, err := readSavingRule(predicate)
		if err != nil {
			return savingRule{}, err
		}
		if len(rules) > 0 && (rule.byDefault != rules[0].byDefault || !slices.Equal(rule.exceptions, rules[0].exceptions)) {
			return savingRule{}, errors.New("two functions could decide what is saved, and they disagree")
		}
		rules = append(rules, rule)
	}
	if len(rules) == 0 {
		return savingRule{}, errors.New("the function that decides what is saved was not found")
	}
	return rules[0], nil
}

func acceptsConversation(predicate jsnav.Function) bool {
	return !slices.ContainsFunc([]string{"user", "assistant"}, func(messageType string) bool {
		message := jseval.Object(map[string]jseval.Value{"type": jseval.Text(messageType)})
		return jseval.New().Call(predicate.Node, message) != jseval.Bool(true)
	})
}

func readSavingRule(predicate jsnav.Function) (savingRule, error) {
	evaluator := jseval.New()
	saves := func(attachmentType string) (bool, error) {
		attachment := jseval.Object(map[string]jseval.Value{"type": jseval.Text(attachmentType), "content": jseval.Text("some text")})
		message := jseval.Object(map[string]jseval.Value{"type": jseval.Text("attachment"), "attachment": attachment})
		saved, known := evaluator.Call(predicate.Node, message).Truth()
		if !known {
			return false, fmt.Errorf("whether %s is saved is decided at run time", attachmentType)
		}
		return saved, nil
	}
	byDefault, err := saves("an attachment")
	if err != nil {
		return savingRule{}, err
	}
	rule := savingRule{predicate: predicate, byDefault: byDefault}
	// Only a type that the predicate compared with can be treated otherwise.
	for _, attachmentType := range slices.Compact(slices.Sorted(slices.Values(evaluator.Compared))) {
		saved, err := saves(attachmentType)
		if err != nil {
			return savingRule{}, err
		}
		if saved != byDefault {
			rule.exceptions = append(rule.exceptions, attachmentType)
		}
	}
	return rule, nil
}
