// Package builtin holds the checks that come with ccassay, a file for each.
package builtin

import (
	"slices"
	"strings"

	"ccassay/finders/check"
	"ccassay/finders/scenario"
)

// Checks returns the checks of known faults, in the order in which they are shown.
func Checks() check.Set {
	return check.Set{
		suffixDrift(),
		resumePrefix(),
		unsavedAttachments(),
		deferredToolsDelta(),
		readStateRebuild(),
		cacheTTLDefault(),
	}
}

// IDs returns the ID of every built-in check, those of the scenarios last, without parsing any scenario.
func IDs() []string {
	ids := Checks().IDs()
	for _, name := range scenario.Names() {
		ids = append(ids, check.RunPrefix+name)
	}
	return ids
}

// Select returns the checks with those IDs. For none it returns Checks and, if releases are to be run, a check for each built-in scenario.
func Select(ids []string, run bool) (check.Set, error) {
	namesRun := slices.ContainsFunc(ids, func(id string) bool { return check.IsRun(strings.ToLower(strings.TrimSpace(id))) })
	checks := Checks()
	if !namesRun && (!run || len(ids) > 0) {
		return checks.Only(ids...)
	}
	for _, name := range scenario.Names() {
		s, err := scenario.Builtin(name)
		if err != nil {
			return nil, err
		}
		checks = append(checks, runCheck(s))
	}
	return checks.Only(ids...)
}
