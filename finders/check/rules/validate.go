package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/scenario"
)

const maxIDBytes, maxProseBytes, maxExamples = 56, 2000, 16

// validID keeps an ID fit for a command, a table's heading and the name of a scenario.
var validID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*(/[a-z0-9][a-z0-9_-]*)?$`) })

// validExample lets through versions only, so that a stranger's file cannot have a path of this machine read or run.
var validExample = sync.OnceValue(func() *regexp.Regexp {
	const version = `(\d{1,6}\.\d{1,6}\.\d{1,6}(?:@[a-z0-9-]{1,24})?)`
	return regexp.MustCompile(`^` + version + `(?: +against +` + version + `)?$`)
})

// validate finds the mistakes that a rule's shape does not show, and completes the rule.
func (r *Rule) validate(node *yaml.Node) error {
	w := &r.written
	r.ID = strings.ToLower(string(w.ID))
	switch {
	case w.ID == "" || strings.TrimSpace(string(w.Fault)) == "" || w.AffectedWhen == nil:
		return mistake(node, "a rule needs id, fault and affected_when")
	case len(r.ID) > maxIDBytes || !validID().MatchString(r.ID):
		return mistake(under(node, "id"), "an id is up to %d letters, digits, dashes and underscores, with at most one / after the name of its group", maxIDBytes)
	case check.IsRun(r.ID+"/") || r.ID == EveryRule || slices.Contains(builtin.Checks().IDs(), r.ID):
		return mistake(under(node, "id"), "the id %s belongs to ccassay's own checks", r.ID)
	}
	for _, key := range []string{"fault", "who", "cost", "workaround"} {
		if prose := under(node, key); len(prose.Value) > maxProseBytes {
			return mistake(prose, "%s is limited to %d bytes", key, maxProseBytes)
		}
	}
	if err := cmp.Or(r.validateScenario(under(node, "scenario")), w.AffectedWhen.validate(w.Scenario)); err != nil {
		return err
	}
	usesScenario := false
	for leaf := range w.AffectedWhen.leaves() {
		r.NeedsBaseline = r.NeedsBaseline || leaf.Change != nil || leaf.Growth != ""
		usesScenario = usesScenario || leaf.scenario == string(w.Scenario.name)
	}
	if w.Scenario.name != "" && !usesScenario {
		return mistake(under(node, "scenario"), "no condition looks at this scenario; use request, header, break, change or growth")
	}
	if w.Scenario.own != nil {
		r.NeedsBaseline = r.NeedsBaseline || slices.ContainsFunc(w.Scenario.own.Runs, func(run scenario.Run) bool { return run.Baseline })
	}
	listed := under(node, "examples")
	return cmp.Or(
		r.addExamples(listed, finders.Affected, w.Examples.Affected),
		r.addExamples(listed, finders.Clear, w.Examples.Clear),
		r.addExamples(listed, finders.VerdictUnknown, w.Examples.Unknown),
	)
}

func (r *Rule) validateScenario(node *yaml.Node) error {
	choice := &r.written.Scenario
	if choice.own == nil {
		return checkBuiltinScenario(node, choice.name)
	}
	choice.own.Name = cmp.Or(choice.own.Name, "rule-"+strings.NewReplacer("/", "--", "_", "-").Replace(r.ID))
	choice.name = word(choice.own.Name)
	if scenario.File(choice.own.Name) != nil {
		return mistake(under(node, "name"), "a built-in scenario is named %s already", choice.name)
	}
	if err := choice.own.Validate(); err != nil {
		return mistake(placeOf(node, err.Error()), "scenario: %w", err)
	}
	return nil
}

func checkBuiltinScenario(node *yaml.Node, name word) error {
	if name != "" && !slices.Contains(scenario.Names(), string(name)) {
		return mistake(node, "there is no scenario %.64q; choose from %s", name, strings.Join(scenario.Names(), ", "))
	}
	return nil
}

// placeOf follows a scenario's complaint, such as "runs, item 2: env: ...", as far as it names keys and items.
func placeOf(node *yaml.Node, complaint string) *yaml.Node {
	for part := range strings.SplitSeq(complaint, ": ") {
		key, rest, _ := strings.Cut(part, " ")
		node = under(node, strings.TrimSuffix(key, ","))
		if n, err := strconv.Atoi(strings.TrimPrefix(rest, "item ")); err == nil && node.Kind == yaml.SequenceNode && 0 < n && n <= len(node.Content) {
			node = resolved(node.Content[n-1])
		}
	}
	return node
}

func (r *Rule) addExamples(listed *yaml.Node, expected finders.Verdict, releases []value) error {
	for i, release := range releases {
		at, parts := under(listed, string(expected)).Content[i], validExample().FindStringSubmatch(strings.ToLower(string(release)))
		switch {
		case len(r.Examples) == maxExamples:
			return mistake(at, "a rule is limited to %d examples", maxExamples)
		case parts == nil:
			return mistake(at, "an example is a version, such as 2.1.233, or two, such as 2.1.354 against 2.1.353")
		case r.NeedsBaseline && parts[2] == "":
			return mistake(at, "this rule compares two releases, so write: %s against BASELINE", parts[1])
		}
		r.Examples = append(r.Examples, Example{parts[1], parts[2], expected})
	}
	return nil
}
