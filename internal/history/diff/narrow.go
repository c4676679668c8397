package diff

import (
	"slices"
	"strings"

	"ccassay/finders/query"
)

// heldWords marks the words that are in a stretch which the release has.
func (w wording) heldWords(words []string) []bool {
	const stretch = 6
	exact, held := wording{has: w.has}, make([]bool, len(words))
	for end := stretch; end <= len(words); end++ {
		text := strings.Join(words[end-stretch:end], " ")
		if holds, _ := exact.holds(text); holds && !strings.Contains(text, query.Slot) {
			for i := end - stretch; i < end; i++ {
				held[i] = true
			}
		}
	}
	return held
}

// lacks is true only of a text that is long enough to tell.
func (w wording) lacks(text string) bool {
	holds, known := w.holds(text)
	return known && !holds
}

// holdsMuchOf reports whether the release has a third of a text or more. Any text shares a few turns of phrase with others.
func (w wording) holdsMuchOf(text string) bool {
	held := w.heldWords(strings.Fields(text))
	count := len(held)
	return 3*len(slices.DeleteFunc(held, func(isHeld bool) bool { return !isHeld })) >= count
}

// narrowed keeps of a plain deletion the words that the new release lacks. A sentence in which
// only a slot took the place of some words has nothing new to be paired with, and would show as lost whole.
func (e Edit) narrowed(inAfter wording) Edit {
	words := strings.Fields(e.Deleted)
	held := inAfter.heldWords(words)
	if e.Inserted != "" && !slices.Contains(held, false) {
		e.Deleted = "" // the new words stand beside the old, and not in their place
	}
	if e.Inserted != "" || !inAfter.holdsMuchOf(e.Deleted) {
		return e
	}
	var lost []string
	first, end := max(slices.Index(held, false), 0), 0
	for i, word := range words {
		switch {
		case held[i]:
		case lost == nil || held[i-1]:
			lost, end = append(lost, word), i+1
		default:
			lost[len(lost)-1], end = lost[len(lost)-1]+" "+word, i+1
		}
	}
	// Scraps between stretches that are still there are mostly the seams of a text that is cut anew.
	if len(lost) > 1 && !slices.ContainsFunc(lost, inAfter.lacks) {
		lost = nil
	}
	if first > 0 {
		e.Before = strings.Join(words[max(first-contextWords, 0):first], " ")
	}
	if end < len(words) {
		e.After = strings.Join(words[end:min(end+contextWords, len(words))], " ")
	}
	e.Deleted = strings.Join(lost, " … ")
	return e
}

// narrowAll takes out of the edits all that the new release still has, and drops those of which nothing is left.
func narrowAll(changes []ChangedItem, inAfter wording) []ChangedItem {
	for i, changed := range changes {
		var kept []Edit
		for _, edit := range changed.Edits {
			narrow := edit.narrowed(inAfter)
			narrow.Deleted = inAfter.withoutHeld(narrow.Deleted)
			if narrow == edit || narrow.Inserted != "" || len(terms([]string{narrow.Deleted})) > 0 {
				kept = append(kept, narrow)
			}
		}
		changes[i].Edits = kept
	}
	return slices.DeleteFunc(changes, func(changed ChangedItem) bool { return changed.Edits == nil })
}
