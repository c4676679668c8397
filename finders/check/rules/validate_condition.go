package rules

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/finders/recording"
	"ccassay/finders/requests"
	"ccassay/finders/scenario"
	"ccassay/internal/quote"
)

// anyKind is the kind of a break that stands for all of them.
const anyKind = "any"

func itemKinds() []string {
	return slices.DeleteFunc(list.KindNames(), func(kind string) bool { return kind == list.Prompts || kind == list.Strings })
}

func breakKinds() []recording.BreakKind { return append(recording.BreakKinds(), anyKind) }

func changeKinds() []requests.Kind {
	return []requests.Kind{requests.Added, requests.Removed, requests.Changed}
}

func requestChoices() []word { return []word{firstRequest, lastRequest, anyRequest} }

// validate takes the scenario of the rule.
func (c *condition) validate(usual scenarioChoice) error {
	if len(c.node.Content) != 2 {
		return mistake(c.node, "a condition has one key, of %s; join several with all or any", listKeys(reflect.TypeFor[condition]()))
	}
	key, node := c.node.Content[0].Value, resolved(c.node.Content[1])
	if node.Kind == yaml.SequenceNode && len(node.Content) == 0 {
		return mistake(node, "%s is an empty list", key)
	}
	switch key {
	case "text":
		return c.addPatterns(node, false, c.Text)
	case "regex":
		return c.addPatterns(node, true, c.Regex)
	case "function":
		return c.addPatterns(node, false, c.Function...)
	case "item":
		return c.validateItem(node)
	case "request":
		return cmp.Or(required(node, key, "path"), at(under(node, "path"), checkPath(string(c.Request.Path))), c.validateTest(node, c.Request.sentTest, usual))
	case "header":
		return cmp.Or(required(node, key, "name"), c.validateTest(node, c.Header.sentTest, usual))
	case "break":
		if c.Break.Scenario == "" && usual.name == "" {
			return mistake(node, "break needs a scenario, here or in the rule")
		}
		return cmp.Or(oneOf(node, "kind", c.Break.Kind, breakKinds()), c.chooseScenario(node, c.Break.Scenario, usual))
	case "change":
		return cmp.Or(required(node, key, "part"), oneOf(node, "part", c.Change.Part, requests.Parts()),
			oneOf(node, "change", c.Change.Change, changeKinds()), c.chooseScenario(node, c.Change.Scenario, usual))
	case "growth":
		return cmp.Or(at(node, c.parseGrowth()), c.chooseScenario(node, "", usual))
	}
	for _, part := range c.parts() {
		if err := part.validate(usual); err != nil {
			return err
		}
	}
	return nil
}

func (c *condition) addPatterns(node *yaml.Node, areRegexes bool, texts ...value) error {
	for _, text := range texts {
		if strings.TrimSpace(string(text)) == "" {
			return mistake(node, "there is nothing to look for")
		}
		pattern, err := query.NewPattern(string(text), areRegexes)
		if err != nil {
			return at(node, err)
		}
		c.patterns = append(c.patterns, pattern)
	}
	return nil
}

func (c *condition) validateItem(node *yaml.Node) error {
	if c.Item.Equals != nil && c.Item.Fact == "" {
		return mistake(node, "equals needs the fact that it is about")
	}
	return cmp.Or(required(node, "item", "kind", "name"), oneOf(node, "kind", c.Item.Kind, itemKinds()), c.addPatterns(under(node, "name"), false, c.Item.Name))
}

func (c *condition) validateTest(node *yaml.Node, test sentTest, usual scenarioChoice) error {
	given := slices.DeleteFunc([]string{"contains", "equals", "over"}, func(key string) bool { return under(node, key) == node })
	switch {
	case len(given) > 1:
		return mistake(node, "give only one of %s, or join two conditions with all", strings.Join(given, " and "))
	case slices.Contains(given, "contains") && test.Contains == "":
		return mistake(node, "contains is empty")
	case test.Over != nil && math.IsNaN(*test.Over):
		return mistake(node, "over needs a number")
	}
	return cmp.Or(oneOf(node, "which", test.Which, requestChoices()), c.chooseScenario(node, test.Scenario, usual))
}

func (c *condition) chooseScenario(node *yaml.Node, named word, usual scenarioChoice) error {
	c.scenario = string(cmp.Or(named, usual.name, scenario.Short))
	if named == usual.name {
		return nil
	}
	return checkBuiltinScenario(under(node, "scenario"), named)
}

func (c *condition) parseGrowth() error {
	number, hasSign := strings.CutSuffix(string(c.Growth), "%")
	number = strings.TrimSpace(number)
	percent, err := strconv.ParseFloat(number, 64)
	if !hasSign || err != nil || strings.Trim(number, "0123456789.") != "" {
		return errors.New("growth needs a percentage with its sign, such as 5% or 2.5%")
	}
	c.percent = percent
	return nil
}

func required(node *yaml.Node, name string, keys ...string) error {
	for _, key := range keys {
		if strings.TrimSpace(under(node, key).Value) == "" {
			return mistake(node, "%s needs %s", name, strings.Join(keys, " and "))
		}
	}
	return nil
}

// oneOf lets the empty word through, which stands for the default.
func oneOf[Choice ~string](node *yaml.Node, key string, given word, choices []Choice) error {
	if given == "" || slices.Contains(choices, Choice(given)) {
		return nil
	}
	listed := strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", ")
	return mistake(under(node, key), "%s cannot be %q; choose from %s", key, quote.Shorten(string(given), longestQuote), listed)
}

// at gives an error its line.
func at(node *yaml.Node, err error) error {
	if err == nil {
		return nil
	}
	return mistake(node, "%w", err)
}
