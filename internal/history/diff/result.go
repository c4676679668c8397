package diff

import (
	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/list"
	"ccassay/internal/history/code"
)

// Result is the result of diff. Its strings can point into the two releases' bytes.
type Result struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Notes    finders.List[string]           `json:"notes"`
	// Checked is false if the checks were not run.
	Checked bool `json:"checked"`
	// Checks holds the checks whose verdict or facts differ, or cannot be compared.
	Checks finders.List[CheckDiff] `json:"checks"`
	// ReleaseNotes holds the entries of the vendor's embedded changelog that only the new release has.
	ReleaseNotes finders.List[ReleaseNote] `json:"release_notes"`
	Kinds        map[string]*KindDiff      `json:"kinds"`
}

// CheckDiff is how one check's finding differs.
type CheckDiff struct {
	check.Change
	// Reason is the new release's.
	Reason string                   `json:"reason"`
	Facts  finders.List[FactChange] `json:"facts"`
}

// FactChange is a fact with different values in the two releases.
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
	// For and Owner are as in the facts of a prompt.
	For   list.Audience `json:"for,omitempty"`
	Owner string        `json:"owner,omitempty"`
	*FunctionChange
}

// FunctionChange is the rest of a changed item that is a function.
type FunctionChange struct {
	Old finders.Location `json:"old"`
	// Gained and Lost are the strings, properties and constants that only one side of it has.
	Gained finders.List[string] `json:"gained"`
	Lost   finders.List[string] `json:"lost"`
	Diff   string               `json:"diff"`
	// Repeats counts the other functions into which a compiler copied the same change.
	Repeats int        `json:"repeats"`
	Topic   code.Topic `json:"topic,omitempty"`
}

// Count is how many items are added, removed, changed or unconfirmed.
func (d *KindDiff) Count() int {
	return len(d.Added) + len(d.Removed) + len(d.Changed) + len(d.MaybeAdded) + len(d.MaybeRemoved)
}

func (d *KindDiff) add(item list.Item) {
	d.Added, d.AddedItems = append(d.Added, item.Name), append(d.AddedItems, item)
}

func (d *KindDiff) remove(item list.Item) {
	d.Removed, d.RemovedItems = append(d.Removed, item.Name), append(d.RemovedItems, item)
}
