// Package diff says what was added, removed and changed between two releases.
package diff

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/billing"
	"ccassay/internal/parallel"
)

// Result is the result of diff. Its strings can point into the two releases' bytes.
type Result struct {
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
	check.Change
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
	AddedItems   finders.List[list.Item] `json:"added_items"`
	RemovedItems finders.List[list.Item] `json:"removed_items"`
}

// ChangedItem is an item that both releases have, in different forms.
type ChangedItem struct {
	Name string `json:"name"`
	finders.Location
	Facts []FactChange `json:"facts,omitempty"`
	// Edits is the word diff of a prompt.
	Edits []Edit `json:"edits,omitempty"`
}

func (d *KindDiff) add(item list.Item) {
	d.Added, d.AddedItems = append(d.Added, item.Name), append(d.AddedItems, item)
}

func (d *KindDiff) remove(item list.Item) {
	d.Removed, d.RemovedItems = append(d.Removed, item.Name), append(d.RemovedItems, item)
}

// side is what was read from one of the two releases.
type side struct {
	*query.Build
	checked  check.Report
	listings map[string]list.Listing
	// hashes stands in for the lists of strings and prompts, which are mostly the same in both releases.
	hashes map[uint64]struct{}
	// literals and assets are the texts that the other release lacks. Only a prompt has a name.
	literals, assets []list.Item
}

func readSide(b *query.Build, kinds []list.Kind, checks check.Set, seed maphash.Seed) *side {
	s := &side{Build: b, listings: map[string]list.Listing{}}
	for _, kind := range kinds {
		if kind.Name != list.Strings && kind.Name != list.Prompts {
			s.listings[kind.Name] = kind.List(b)
		} else if s.hashes == nil {
			s.listings[kind.Name] = list.Listing{Unknown: s.hashTexts(seed)}
		}
	}
	s.checked = checks.Read(b)
	if len(checks) > 0 {
		s.checked.Header = new(billing.Describe(b))
	}
	return s
}

func (s *side) showsAbsence() bool { return s.Incomplete() == "" }

func (s *side) hashTexts(seed maphash.Seed) finders.Unknown {
	hashes, unknown := query.MapStrings(s.Build, func(text query.String) (uint64, bool) { return maphash.String(seed, text.Text), true })
	assets, unreadable := list.Documents(s.Build)
	if unknown != "" || unreadable != "" {
		return cmp.Or(unknown, unreadable)
	}
	s.hashes = make(map[uint64]struct{}, len(hashes)/3)
	for _, hash := range hashes {
		s.hashes[hash] = struct{}{}
	}
	for _, asset := range assets {
		s.hashes[maphash.String(seed, asset.Text)] = struct{}{}
	}
	return ""
}

func (s *side) subtract(other *side, seed maphash.Seed) {
	isNew := func(text string) bool {
		_, known := other.hashes[maphash.String(seed, text)]
		return !known
	}
	texts, _ := s.Strings(isNew)
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text.Text] {
			seen[text.Text], s.literals = true, append(s.literals, list.Passage(text))
		}
	}
	assets, _ := list.Documents(s.Build)
	s.assets = slices.DeleteFunc(assets, func(asset list.Item) bool { return !isNew(asset.Text) })
}

// releasePair is the two releases of a diff.
type releasePair struct{ before, after *side }

// repackaged reports whether the releases were built in ways that can make one program look like two.
func (c releasePair) repackaged() bool { return c.before.Layout != c.after.Layout }

func (c releasePair) sameBasis() bool { return c.before.Basis() == c.after.Basis() }

// librariesDiffer knows that a script bundles libraries that an executable takes from its runtime, and the reverse.
func (c releasePair) librariesDiffer() bool {
	return (c.before.Layout == finders.Script) != (c.after.Layout == finders.Script)
}

// Between compares two programs by some kinds and some checks.
func Between(before, after *query.Build, kinds []list.Kind, checks check.Set) Result {
	var c releasePair
	seed := maphash.MakeSeed()
	parallel.All(func() { c.before = readSide(before, kinds, checks, seed) }, func() { c.after = readSide(after, kinds, checks, seed) })
	if c.before.hashes != nil && c.after.hashes != nil {
		parallel.All(func() { c.before.subtract(c.after, seed) }, func() { c.after.subtract(c.before, seed) })
	}
	result := Result{Releases: []finders.Identity{before.Identity, after.Identity}, Notes: c.notes(), Checked: len(checks) > 0, Checks: c.checks(), Kinds: map[string]*KindDiff{}}
	var named []list.Kind
	var jobs []func()
	for _, kind := range kinds {
		d := &KindDiff{Unknown: c.obstacle(kind.Name)}
		result.Kinds[kind.Name] = d
		switch {
		case d.Unknown != "":
		case kind.Name == list.Prompts:
			jobs = append(jobs, func() { c.prompts(d) })
		case kind.Name == list.Strings:
			jobs = append(jobs, func() { c.strings(d) })
		default:
			named = append(named, kind)
		}
	}
	parallel.All(append(jobs, func() { c.names(named, result.Kinds) })...)
	return result
}

// obstacle says why a kind cannot be compared, if it cannot.
func (c releasePair) obstacle(kind string) string {
	for _, s := range []*side{c.after, c.before} {
		if reason := string(s.listings[kind].Unknown); reason != "" {
			return "in " + s.Label + ", " + reason
		}
	}
	if kind == list.Strings && !c.sameBasis() {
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
	if c.before.Basis() == query.BasisStrings || c.after.Basis() == query.BasisStrings {
		notes = append(notes, "Without source, lists go by spelling: gates and events cannot be told apart, and flags include other programs'.")
	}
	for _, s := range []*side{c.before, c.after} {
		if !s.showsAbsence() {
			notes = append(notes, s.Label+" does not list every string, so it cannot show that one is absent.")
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
		diff := CheckDiff{Change: before.ChangeTo(finding), Reason: finding.Reason, Facts: changedFacts(before.Findings[i].Facts, finding.Facts, before.Findings[i].Verdict != finders.VerdictUnknown && finding.Verdict != finders.VerdictUnknown)}
		if diff.Trend != check.TrendSame || len(diff.Facts) > 0 {
			diffs = append(diffs, diff)
		}
	}
	if after.Header != nil {
		if facts := changedFacts(before.Header.Facts, after.Header.Facts, isWhole(before.Header.Facts) && isWhole(after.Header.Facts)); len(facts) > 0 {
			change := check.Change{Check: headerCheck, Release: after.Release.Version, Platform: after.Release.Platform, Method: finders.Read, Trend: check.TrendSame}
			diffs = append(diffs, CheckDiff{Change: change, Facts: facts})
		}
	}
	return diffs
}

// noFact stands for a fact that one side does not have.
const noFact = "none"

// changedFacts passes over a fact that either side could not determine. One that a side lacks is a change only
// if both were read to the end, as a reading that stops early lacks facts too.
func changedFacts(before, after finders.Facts, whole bool) []FactChange {
	var changes []FactChange
	for _, fact := range after {
		old, had := before.Find(fact.Name)
		if !had {
			old = finders.TextFact(fact.Name, noFact)
		}
		if (had || whole) && old.Known() && fact.Known() && old.Text != fact.Text {
			changes = append(changes, FactChange{Name: fact.Name, Before: old.Text, After: fact.Text})
		}
	}
	for _, old := range before {
		if _, has := after.Find(old.Name); whole && !has && old.Known() && old.Text != noFact {
			changes = append(changes, FactChange{Name: old.Name, Before: old.Text, After: noFact})
		}
	}
	return changes
}

func isWhole(facts finders.Facts) bool {
	fields, _ := facts.Find("fields")
	return fields.Known()
}
