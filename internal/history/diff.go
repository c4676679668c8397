package history

import (
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"ccassay/finders"
	"ccassay/finders/old"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/parallel"
)

// DiffResult is the result of diff. Its strings can point into the two releases' bytes.
type DiffResult struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Notes    finders.List[string]           `json:"notes"`
	// Checked is false if the checks were not run.
	Checked bool `json:"checked"`
	// Checks holds the checks whose verdict or facts differ, or cannot be compared.
	Checks finders.List[CheckDiff] `json:"checks"`
	Kinds  map[string]*KindDiff    `json:"kinds"`
}

// CheckDiff is how one check's finding differs.
type CheckDiff struct {
	VerdictChange
	// Reason is the new release's.
	Reason string                   `json:"reason"`
	Facts  finders.List[FactChange] `json:"facts"`
}

// FactChange is a fact that both releases give, with different values.
type FactChange struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// KindDiff is how one kind's list differs.
type KindDiff struct {
	// Unknown says why the lists cannot be compared. Nothing is then listed.
	Unknown string                    `json:"unknown,omitempty"`
	Added   finders.List[string]      `json:"added"`
	Removed finders.List[string]      `json:"removed"`
	Changed finders.List[ChangedItem] `json:"changed"`
	// The next two are in one list only, but the other release does not show them absent.
	MaybeAdded   finders.List[string] `json:"maybe_added"`
	MaybeRemoved finders.List[string] `json:"maybe_removed"`
	// AddedItems and RemovedItems say more about Added and Removed, in the same order.
	AddedItems   finders.List[old.Item] `json:"added_items"`
	RemovedItems finders.List[old.Item] `json:"removed_items"`
}

// ChangedItem is an item that both releases have, in different forms.
type ChangedItem struct {
	Name string `json:"name"`
	finders.Location
	Facts []FactChange `json:"facts,omitempty"`
	// Edits is the word diff of a prompt.
	Edits []Edit `json:"edits,omitempty"`
}

func (d *KindDiff) add(item old.Item) {
	d.Added, d.AddedItems = append(d.Added, item.Name), append(d.AddedItems, item)
}

func (d *KindDiff) remove(item old.Item) {
	d.Removed, d.RemovedItems = append(d.Removed, item.Name), append(d.RemovedItems, item)
}

// side is what was read from one of the two releases.
type side struct {
	*old.Inventory
	// packaged is the program with its regions, which the inventory goes without.
	packaged *finders.Program
	checked  Checked
	listings map[string]old.Listing
	// texts stands in for the lists of strings and prompts, which are mostly the same in both releases.
	texts *old.Texts
	// literals and assets are the texts that the other release lacks.
	literals, assets []old.Item
}

func readSide(p *finders.Program, kinds []old.Kind, checks []old.Check, seed maphash.Seed) (*side, error) {
	// Counts in the runtime and the bytecode describe the packaging, and reading them would take longer than all the rest.
	unpackaged := *p
	unpackaged.Regions = func() []finders.Region { return nil }
	code := jsnav.New(&unpackaged)
	s := &side{Inventory: old.NewInventory(code, kinds), packaged: p, listings: map[string]old.Listing{}}
	var err error
	for _, kind := range kinds {
		if kind.Name != old.KindStrings && kind.Name != old.KindPrompts {
			s.listings[kind.Name], err = s.List(kind)
		} else if s.texts == nil {
			if s.texts, err = s.Texts(seed); err != nil && !errors.Is(err, parallel.ErrFileChanged) {
				s.listings[kind.Name], s.texts, err = old.Listing{Unknown: err.Error()}, nil, nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
	s.checked, err = RunChecks(code, checks, len(checks) > 0)
	return s, err
}

func (s *side) subtract(other *side) (err error) {
	s.literals, s.assets, err = s.texts.Without(other.texts)
	return err
}

// releasePair is the two releases of a diff.
type releasePair struct{ before, after *side }

// repackaged reports whether the releases were built in ways that can make one program look like two.
func (c releasePair) repackaged() bool { return c.before.Program.Layout != c.after.Program.Layout }

func (c releasePair) sameBasis() bool { return c.before.Basis() == c.after.Basis() }

// librariesDiffer knows that a script bundles libraries that an executable takes from its runtime, and the reverse.
func (c releasePair) librariesDiffer() bool {
	return (c.before.Program.Layout == finders.Script) != (c.after.Program.Layout == finders.Script)
}

// Diff compares two programs by some kinds and some checks.
func Diff(before, after *finders.Program, kinds []old.Kind, checks []old.Check) (DiffResult, error) {
	var c releasePair
	seed := maphash.MakeSeed()
	err := parallel.Do(
		func() (err error) { c.before, err = readSide(before, kinds, checks, seed); return err },
		func() (err error) { c.after, err = readSide(after, kinds, checks, seed); return err },
	)
	if err == nil && c.before.texts != nil && c.after.texts != nil {
		err = parallel.Do(func() error { return c.before.subtract(c.after) }, func() error { return c.after.subtract(c.before) })
	}
	if err != nil {
		return DiffResult{}, err
	}
	result := DiffResult{Releases: []finders.Identity{before.Identity, after.Identity}, Notes: c.notes(), Checked: len(checks) > 0, Checks: c.checks(), Kinds: map[string]*KindDiff{}}
	var named []old.Kind
	var jobs []func() error
	for _, kind := range kinds {
		d := &KindDiff{Unknown: c.obstacle(kind.Name)}
		result.Kinds[kind.Name] = d
		switch {
		case d.Unknown != "":
		case kind.Name == old.KindPrompts:
			jobs = append(jobs, func() error { return c.prompts(d) })
		case kind.Name == old.KindStrings:
			jobs = append(jobs, func() error { c.strings(d); return nil })
		default:
			named = append(named, kind)
		}
	}
	return result, parallel.Do(append(jobs, func() error { return c.names(named, result.Kinds) })...)
}

// obstacle says why a kind cannot be compared, if it cannot.
func (c releasePair) obstacle(kind string) string {
	for _, s := range []*side{c.after, c.before} {
		if reason := s.listings[kind].Unknown; reason != "" {
			return "in " + s.Program.Label + ", " + reason
		}
	}
	if kind == old.KindStrings && !c.sameBasis() {
		return "source and a compiled build cut the same text into different strings"
	}
	return ""
}

func (c releasePair) notes() []string {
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
	if !before.HasSource() || !after.HasSource() {
		notes = append(notes, "Without source, lists go by spelling: gates and events cannot be told apart, and flags include other programs'.")
	}
	for _, s := range []*side{c.before, c.after} {
		if !s.ShowsAbsence() {
			notes = append(notes, s.Program.Label+" does not list every string, so it cannot show that one is absent.")
		}
	}
	return slices.Compact(notes)
}

// headerCheck stands for the billing header's facts, which have no verdict.
const headerCheck = "billing-header"

func (c releasePair) checks() []CheckDiff {
	var diffs []CheckDiff
	before, after := c.before.checked, c.after.checked
	for i, finding := range after.Findings {
		diff := CheckDiff{VerdictChange: before.changeTo(finding), Reason: finding.Reason, Facts: changedFacts(before.Findings[i].Facts, finding.Facts)}
		if diff.Trend != TrendSame || len(diff.Facts) > 0 {
			diffs = append(diffs, diff)
		}
	}
	if after.Header != nil {
		if facts := changedFacts(before.Header.Facts, after.Header.Facts); len(facts) > 0 {
			change := VerdictChange{Check: headerCheck, Release: after.Release.Version, Platform: after.Release.Platform, Method: finders.Read, Trend: TrendSame}
			diffs = append(diffs, CheckDiff{VerdictChange: change, Facts: facts})
		}
	}
	return diffs
}

// changedFacts passes over a fact that either side lacks or could not determine.
func changedFacts(before, after finders.Facts) []FactChange {
	var changes []FactChange
	for _, fact := range after {
		if old, ok := before.Find(fact.Name); ok && old.Known() && fact.Known() && old.Text != fact.Text {
			changes = append(changes, FactChange{Name: fact.Name, Before: old.Text, After: fact.Text})
		}
	}
	return changes
}
