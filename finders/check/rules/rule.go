// Package rules makes checks of YAML files. A rule is a few conditions on what a release
// holds and on what it sends, joined by all, any and not. A condition that cannot be told
// stays unknown. A rule is data: it opens no file, and its scenario is played only in the sandbox.
package rules

import (
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/finders/scenario"
)

// Rule is one check from a file. Make it with Parse or Load.
type Rule struct {
	ID string
	check.Origin
	// Examples are the releases on which the rule's author knows its verdict.
	Examples []Example

	written document
}

// Example is a verdict that a rule should give. Release and Baseline are versions, never paths.
type Example struct {
	Release string `json:"release"`
	// Baseline is empty unless the rule compares two releases.
	Baseline string          `json:"baseline,omitempty"`
	Expected finders.Verdict `json:"expected"`
}

// document is a rule as it is written. rule.schema.json describes the same keys.
type document struct {
	ID           value      `yaml:"id"`
	Fault        value      `yaml:"fault"`
	Who          value      `yaml:"who"`
	Cost         value      `yaml:"cost"`
	Workaround   value      `yaml:"workaround"`
	AffectedWhen *condition `yaml:"affected_when"`
	// Scenario is what the conditions on requests look at, unless they name another.
	Scenario scenarioChoice `yaml:"scenario"`
	Examples examples       `yaml:"examples"`
}

type examples struct {
	Affected []value `yaml:"affected"`
	Clear    []value `yaml:"clear"`
	Unknown  []value `yaml:"unknown"`
}

// condition has exactly one of its keys.
type condition struct {
	Text     value             `yaml:"text"`
	Regex    value             `yaml:"regex"`
	Item     *itemCondition    `yaml:"item"`
	Function []value           `yaml:"function"`
	Request  *requestCondition `yaml:"request"`
	Header   *headerCondition  `yaml:"header"`
	Break    *breakCondition   `yaml:"break"`
	Change   *changeCondition  `yaml:"change"`
	Growth   value             `yaml:"growth"`
	All      []*condition      `yaml:"all"`
	Any      []*condition      `yaml:"any"`
	Not      *condition        `yaml:"not"`

	node *yaml.Node
	// Validation works out the rest: what to look for in the release, the scenario whose recording to look at, and Growth as a number.
	patterns []query.Pattern
	scenario string
	percent  float64
}

type itemCondition struct {
	Kind   word   `yaml:"kind"`
	Name   value  `yaml:"name"`
	Fact   word   `yaml:"fact"`
	Equals *value `yaml:"equals"`
}

type requestCondition struct {
	Path     value `yaml:"path"`
	sentTest `yaml:",inline"`
}

type headerCondition struct {
	Name     word `yaml:"name"`
	sentTest `yaml:",inline"`
}

// sentTest chooses among the requests of a recording, and says what a value in them must be. With no test, it must be there.
type sentTest struct {
	Contains value    `yaml:"contains"`
	Equals   *value   `yaml:"equals"`
	Over     *float64 `yaml:"over"`
	Which    word     `yaml:"which"`
	Scenario word     `yaml:"scenario"`
}

// The requests that a condition can look at.
const (
	firstRequest word = "first"
	lastRequest  word = "last"
	anyRequest   word = "any"
)

type breakCondition struct {
	Kind     word `yaml:"kind"`
	Scenario word `yaml:"scenario"`
}

type changeCondition struct {
	Part     word  `yaml:"part"`
	Change   word  `yaml:"change"`
	Name     value `yaml:"name"`
	Scenario word  `yaml:"scenario"`
}

// UnmarshalYAML keeps the node, so that a mistake can be given its line.
func (c *condition) UnmarshalYAML(node *yaml.Node) error {
	type keys condition
	c.node = node
	return node.Decode((*keys)(c))
}

// leaves yields the conditions that are not made of others.
func (c *condition) leaves() iter.Seq[*condition] {
	return func(yield func(*condition) bool) { c.visitLeaves(yield) }
}

func (c *condition) visitLeaves(yield func(*condition) bool) bool {
	parts := c.parts()
	if parts == nil {
		return yield(c)
	}
	for _, part := range parts {
		if !part.visitLeaves(yield) {
			return false
		}
	}
	return true
}

func (c *condition) parts() []*condition {
	switch {
	case c.Not != nil:
		return []*condition{c.Not}
	case c.All != nil:
		return c.All
	}
	return c.Any
}

// value is a scalar as it was written, so that 2.10 stays 2.10.
type value string

// UnmarshalYAML drops the line break that ends a text after | or >, which nobody means to look for.
func (v *value) UnmarshalYAML(node *yaml.Node) error {
	*v = value(node.Value)
	switch {
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		*v = value(strings.TrimRight(node.Value, "\n"))
	case node.ShortTag() == "!!bool":
		*v = value(strings.ToLower(node.Value))
	}
	return nil
}

// word is a name whose letter case does not matter.
type word string

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *word) UnmarshalYAML(node *yaml.Node) error {
	*w = word(strings.ToLower(strings.TrimSpace(node.Value)))
	return nil
}

// scenarioChoice is the name of a built-in scenario, or a whole one.
type scenarioChoice struct {
	name word
	own  *scenario.Scenario
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *scenarioChoice) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(&s.name)
	}
	return node.Decode(&s.own)
}
