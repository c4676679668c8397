package attachments

import (
	"maps"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// SavingRule is the predicate that decides which messages go into the transcript.
type SavingRule struct {
	Predicate jsnav.Function
	// ByDefault is what happens to an attachment of a type that the program never names.
	ByDefault bool
	// Exceptions are the types that it treats the other way.
	Exceptions []string
	// Sometimes are the types that no turn collects by name, and that are saved or not by their other members.
	Sometimes []string
}

// Saves evaluates the predicate for one type of attachment.
func (r SavingRule) Saves(attachmentType string) (bool, finders.Unknown) {
	return saves(source.Evaluator(), r.Predicate, attachmentType)
}

// SavingRuleOf finds a build's rule, once.
func SavingRuleOf(b *query.Build) (SavingRule, finders.Unknown) {
	return query.Shared(b, findSavingRule)
}

// findSavingRule looks for a predicate on messages that asks both whether one is
// an attachment and whether the user is an employee, and tries it on samples.
func findSavingRule(b *query.Build) (SavingRule, finders.Unknown) {
	const reach = 2000
	anchors, unknown := source.Literals(b, "attachment", func(code []byte, at int) bool {
		return slices.ContainsFunc([]string{`"ant"`, "'ant'", "`ant`"}, func(spelling string) bool { return jsnav.Near(reach, spelling)(code, at) })
	})
	if unknown != "" {
		return SavingRule{}, unknown
	}
	var rules []SavingRule
	for _, predicate := range jsnav.FunctionsAround(anchors) {
		if !predicate.HasString("ant") || !acceptsConversation(predicate) {
			continue
		}
		rule, unknown := readSavingRule(b, predicate)
		if unknown != "" {
			return SavingRule{}, unknown
		}
		if len(rules) > 0 && (rule.ByDefault != rules[0].ByDefault || !slices.Equal(rule.Exceptions, rules[0].Exceptions)) {
			return SavingRule{}, "two functions could decide what is saved, and they disagree"
		}
		rules = append(rules, rule)
	}
	if len(rules) == 0 {
		return SavingRule{}, "the function that decides what is saved was not found"
	}
	return rules[0], ""
}

func acceptsConversation(predicate jsnav.Function) bool {
	return !slices.ContainsFunc([]string{"user", "assistant"}, func(messageType string) bool {
		message := jseval.Object(map[string]jseval.Value{"type": jseval.Text(messageType)})
		return source.Evaluator().Call(predicate.Node, message) != jseval.Bool(true)
	})
}

// saves gives the sample only what every attachment has, so that a test of anything else is unknown.
func saves(evaluator *jseval.Evaluator, predicate jsnav.Function, attachmentType string) (bool, finders.Unknown) {
	members := map[string]jseval.Value{"type": jseval.Text(attachmentType)}
	if strings.HasPrefix(attachmentType, "hook_") {
		// Releases drop a hook's result where it is empty, and then nothing was sent either.
		members["content"] = jseval.Text("some text")
	}
	message := jseval.PlainObject(map[string]jseval.Value{"type": jseval.Text("attachment"), "attachment": jseval.PartialObject(members)})
	saved, known := evaluator.Call(predicate.Node, message).Truth()
	if !known {
		return false, finders.Unknown("whether " + attachmentType + " is saved is decided at run time")
	}
	return saved, ""
}

// readSavingRule evaluates the predicate for every type that is collected, and for each string that it looks at on the way.
func readSavingRule(b *query.Build, predicate jsnav.Function) (SavingRule, finders.Unknown) {
	evaluator := source.Evaluator()
	byDefault, unknown := saves(evaluator, predicate, "an attachment")
	if unknown != "" {
		return SavingRule{}, unknown
	}
	collector, _ := CollectorOf(b)
	types := slices.AppendSeq(slices.Clone(evaluator.Compared), maps.Keys(collector))
	rule := SavingRule{Predicate: predicate, ByDefault: byDefault}
	for _, attachmentType := range slices.Compact(slices.Sorted(slices.Values(types))) {
		saved, unknown := saves(evaluator, predicate, attachmentType)
		_, collected := collector[attachmentType]
		switch {
		case unknown != "" && collected:
			return SavingRule{}, unknown
		case unknown != "":
			rule.Sometimes = append(rule.Sometimes, attachmentType)
		case saved != byDefault:
			rule.Exceptions = append(rule.Exceptions, attachmentType)
		}
	}
	return rule, ""
}
