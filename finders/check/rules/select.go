package rules

import (
	"errors"
	"slices"
	"strings"

	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/internal/choose"
)

// EveryRule stands for all the rules that were loaded, where an ID is asked for.
const EveryRule = "rules"

// Choice says which of the built-in checks and of some rules are wanted. What
// stands before the / of some IDs, such as run or gateway, names them all.
type Choice struct {
	Rules []Rule
	// Only is empty for the usual checks and every rule.
	Only, Skip []string
}

// Validate refuses a name that stands for no check.
func (c Choice) Validate() error {
	_, err := c.expand(slices.Concat(c.Only, c.Skip))
	return err
}

// Select returns the built-in checks first. run says whether releases are to be run, which makes the scenarios usual.
func (c Choice) Select(run bool) (check.Set, error) {
	wanted, err := c.expand(c.Only)
	if err != nil {
		return nil, err
	}
	skipped, err := c.expand(c.Skip)
	if err != nil {
		return nil, err
	}
	isLeftOut := func(id string) bool {
		isWanted := slices.Contains(wanted, id) || len(c.Only) == 0 && (run || !check.IsRun(id))
		return !isWanted || slices.Contains(skipped, id)
	}
	checks := Checks(slices.DeleteFunc(slices.Clone(c.Rules), func(r Rule) bool { return isLeftOut(r.ID) }))
	ids := slices.DeleteFunc(builtin.IDs(), isLeftOut)
	switch {
	case len(ids)+len(checks) == 0:
		return nil, errors.New("that leaves nothing to check")
	case len(ids) == 0:
		return checks, nil
	}
	own, err := builtin.Select(ids, false)
	return append(own, checks...), err
}

// expand returns the IDs that some names stand for.
func (c Choice) expand(names []string) (ids []string, err error) {
	var ruleIDs []string
	for _, rule := range c.Rules {
		ruleIDs = append(ruleIDs, rule.ID)
	}
	for _, typed := range names {
		name, known := strings.ToLower(strings.TrimSpace(typed)), append(builtin.IDs(), ruleIDs...)
		named := slices.DeleteFunc(slices.Clone(known), func(id string) bool { return id != name && !strings.HasPrefix(id, name+"/") })
		if name == EveryRule {
			named = ruleIDs
		}
		if len(named) == 0 {
			// The scenarios are many, and only offered to someone who asked for one.
			known = slices.DeleteFunc(known, func(id string) bool { return check.IsRun(id) && !check.IsRun(name) })
			return choose.Named("check", known, known, []string{typed})
		}
		ids = append(ids, named...)
	}
	return ids, nil
}
