// Package diff says what was added, removed and changed between two releases.
package diff

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/choose"
	"ccassay/internal/history/code"
	"ccassay/internal/parallel"
)

// Code is the kind that compares functions. It is no list, since a function has no name of its own.
const Code = "code"

// KindNames returns the name of every kind, in the order in which they are shown.
func KindNames() []string { return append(list.KindNames(), Code) }

// SelectKinds returns the kinds with those names, in the usual order, and all of them for none.
func SelectKinds(names ...string) ([]string, error) {
	return choose.Named("kind", KindNames(), KindNames(), names)
}

// Options are the choices of diff.
type Options struct {
	Kinds  []string
	Checks check.Set
	// Patterns, if there are any, keep only what matches one of them.
	Patterns []query.Pattern
	// Diffs is how many functions get their diff, of those added, of those removed and of those changed.
	Diffs int
}

// side is what was read from one of the two releases.
type side struct {
	*query.Build
	checked check.Report
	// listings lists a kind when it is first asked for, by the kind itself or by the owners of texts.
	listings map[string]func() list.Listing
	texts    *texts
	// program is nil where noCode says why.
	program *code.Program
	noCode  finders.Unknown
}

func (s *side) showsAbsence() bool { return s.Incomplete() == "" }

func (s *side) listing(kind string) list.Listing { return s.listings[kind]() }
func (c *comparison) read(b *query.Build) *side {
	s := &side{Build: b, listings: map[string]func() list.Listing{}}
	for _, kind := range list.Kinds() {
		s.listings[kind.Name] = sync.OnceValue(func() list.Listing { return kind.List(b) })
	}
	for _, kind := range c.Kinds {
		if isNamed(kind) {
			s.listing(kind)
		}
	}
	if c.wants(list.Strings) || c.wantsProse() {
		s.texts = c.readTexts(b)
	}
	if c.wants(Code) || c.wantsProse() {
		s.program, s.noCode = code.Read(b, c.masking)
	}
	s.checked = c.Checks.Read(b)
	if len(c.Checks) > 0 {
		s.checked.Header = new(billing.Describe(b))
	}
	return s
}

func isNamed(kind string) bool { return kind != list.Strings && kind != list.Prompts && kind != Code }

// comparison is the two releases of a diff.
type comparison struct {
	Options
	before, after *side
	masking       code.Masking
	seed          maphash.Seed
}

func (c *comparison) wants(kind string) bool { return slices.Contains(c.Kinds, kind) }

// wantsProse knows that a tool's description is found among the prompts, and a schema is checked against them.
func (c *comparison) wantsProse() bool {
	return c.wants(list.Prompts) || c.wants(list.Tools) || c.wants(list.Settings)
}

// repackaged reports whether the releases were built in ways that can make one program look like two.
func (c *comparison) repackaged() bool { return c.before.Layout != c.after.Layout }

func (c *comparison) sameBasis() bool { return c.before.Basis() == c.after.Basis() }

// librariesDiffer knows that a script bundles libraries that an executable takes from its runtime, and the reverse.
func (c *comparison) librariesDiffer() bool {
	return (c.before.Layout == finders.Script) != (c.after.Layout == finders.Script)
}

// Between compares two programs.
func Between(before, after *query.Build, options Options) Result {
	c := &comparison{Options: options, masking: code.NewMasking(before, after), seed: maphash.MakeSeed()}
	parallel.All(func() { c.before = c.read(before) }, func() { c.after = c.read(after) })
	result := Result{Releases: []finders.Identity{before.Identity, after.Identity}, Notes: c.notes(), Checked: len(c.Checks) > 0, Checks: c.checks(), Kinds: map[string]*KindDiff{}}
	var named []string
	for _, kind := range c.Kinds {
		result.Kinds[kind] = &KindDiff{Unknown: c.obstacle(kind)}
		if isNamed(kind) && result.Kinds[kind].Unknown == "" {
			named = append(named, kind)
		}
	}
	compared := func(kind string) *KindDiff {
		if d := result.Kinds[kind]; d != nil && d.Unknown == "" {
			return d
		}
		return nil
	}
	var prompts KindDiff
	parallel.All(
		func() { c.names(named, result.Kinds) },
		func() {
			if d := compared(Code); d != nil {
				c.code(d)
			}
		},
		func() {
			if c.before.texts == nil || c.obstacle(list.Prompts) != "" {
				return
			}
			parallel.All(func() { c.subtract(c.before, c.after) }, func() { c.subtract(c.after, c.before) })
			c.dropStamped()
			if d := compared(list.Strings); d != nil {
				c.strings(d)
			}
			if c.wantsProse() {
				c.prompts(&prompts)
			}
		},
	)
	if d := compared(list.Tools); d != nil {
		addDescriptions(d, prompts)
	}
	if d := compared(list.Prompts); d != nil {
		*d, result.ReleaseNotes = prompts, c.releaseNotes()
	}
	result.filter(c.Patterns)
	return result
}

// obstacle says why a kind cannot be compared, if it cannot.
func (c *comparison) obstacle(kind string) string {
	for _, s := range []*side{c.after, c.before} {
		reason := s.noCode
		if isNamed(kind) {
			reason = s.listing(kind).Unknown
		} else if kind != Code {
			reason = s.texts.unknown
		}
		if reason != "" {
			return "in " + s.Label + ", " + string(reason)
		}
	}
	switch {
	case kind == list.Strings && !c.sameBasis():
		return "source and a compiled build cut the same text into different strings"
	case kind == Code && c.repackaged():
		return "the layouts differ, and packaging rewrites most functions"
	}
	return ""
}

func (c *comparison) notes() []string {
	var notes []string
	before, after := c.before.Program, c.after.Program
	if before.Platform != after.Platform {
		notes = append(notes, fmt.Sprintf("The platforms differ (%s, %s). Code for other platforms is dropped at build time, so some changes may be the platform's.", before.Platform, after.Platform))
	}
	if c.repackaged() {
		notes = append(notes, fmt.Sprintf("The layout changed from %s to %s. An item counts as added or removed only where the other build shows it absent.", before.Layout, after.Layout))
	}
	if c.librariesDiffer() {
		notes = append(notes, "A script and an executable bundle different libraries, so strings and other products' variables stay unconfirmed.")
	}
	for _, s := range []*side{c.before, c.after} {
		if slices.ContainsFunc(c.Kinds, func(kind string) bool { return isNamed(kind) && s.listing(kind).BySpelling }) {
			notes = append(notes, "The code of "+s.Label+" cannot be read, so its lists go by spelling: gates and events cannot be told apart, and flags include other programs'.")
		}
		if !s.showsAbsence() {
			notes = append(notes, s.Label+" does not list every string, so it cannot show that one is absent.")
		}
	}
	return slices.Compact(notes)
}
