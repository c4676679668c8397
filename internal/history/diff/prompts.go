package diff

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/parallel"
)

// prompt is one that the other release does not have word for word.
type prompt struct {
	list.Item
	// words is the text split at white space. It is set along with novel.
	words []string
	// novel marks the words that the other release has nowhere in the same surroundings.
	novel   []bool
	partner *prompt
}

// prompts pairs the prompts that differ, and passes over text that only moved,
// between literals, the pieces of a template, or source and assets.
func (c releasePair) prompts(d *KindDiff) {
	gone, fresh := c.before.unmatchedPrompts(), c.after.unmatchedPrompts()
	pairPrompts(gone, fresh)
	parallel.All(func() { c.markNovel(gone, c.after) }, func() { c.markNovel(fresh, c.before) })
	for _, p := range fresh {
		switch {
		case p.partner != nil:
			d.edited(p, c.pairedEdits(p.partner, p))
		case p.isMostlyKnown():
			d.edited(p, p.novelRuns(false))
		case c.before.showsAbsence():
			d.add(p.Item)
		default:
			d.MaybeAdded = append(d.MaybeAdded, p.Name)
		}
	}
	for _, p := range gone {
		switch {
		case p.partner != nil || !slices.Contains(p.novel, true):
		case !c.after.showsAbsence():
			d.MaybeRemoved = append(d.MaybeRemoved, p.Name)
		case p.isMostlyKnown():
			d.edited(p, p.novelRuns(true))
		default:
			d.remove(p.Item)
		}
	}
}

func (d *KindDiff) edited(p *prompt, edits []Edit) {
	if len(edits) > 0 {
		d.Changed = append(d.Changed, ChangedItem{Name: p.Name, Location: p.Location, Edits: edits})
	}
}

// portable puts a slot where the build folded its own version in.
func (s *side) portable(text string) string {
	if s.Version == "" || s.Basis() == query.BasisSource {
		return text
	}
	return strings.ReplaceAll(text, s.Version, jsindex.SlotMark)
}

// unmatchedPrompts returns the prompts that the other release does not have word for word.
func (s *side) unmatchedPrompts() (prompts []*prompt) {
	for _, item := range slices.Concat(s.literals, s.assets) {
		if item.Name != "" {
			item.Text = s.portable(item.Text)
			prompts = append(prompts, &prompt{Item: item})
		}
	}
	return prompts
}

// pairPrompts gives each prompt the most similar one that is still free, if they share enough phrases.
func pairPrompts(gone, fresh []*prompt) {
	const leastSimilarity, mostHolders = 0.4, 16
	type candidate struct {
		old, fresh int
		similarity float64
	}
	holders := map[uint64][]int{}
	sizes := make([]int, len(gone))
	for i, p := range gone {
		sample := samplePhrases(p.Text)
		sizes[i] = len(sample)
		for _, hash := range sample {
			if known := holders[hash]; len(known) < mostHolders {
				holders[hash] = append(known, i)
			}
		}
	}
	var candidates []candidate
	for j, p := range fresh {
		shared, sample := map[int]int{}, samplePhrases(p.Text)
		for _, hash := range sample {
			for _, i := range holders[hash] {
				shared[i]++
			}
		}
		for i, count := range shared {
			if similarity := 2 * float64(count) / float64(sizes[i]+len(sample)); similarity >= leastSimilarity {
				candidates = append(candidates, candidate{i, j, similarity})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), a.old-b.old, a.fresh-b.fresh)
	})
	for _, pair := range candidates {
		if old, p := gone[pair.old], fresh[pair.fresh]; old.partner == nil && p.partner == nil {
			old.partner, p.partner = p, old
		}
	}
}

// pairedEdits leaves out the differences that packaging can make.
func (c releasePair) pairedEdits(old, p *prompt) []Edit {
	if !c.repackaged() {
		return WordEdits(old.Text, p.Text)
	}
	var edits []Edit
	for _, h := range findHunks(old.words, p.words) {
		edit := h.edit(old.words, p.words)
		lost := slices.Contains(old.novel[h.oldStart:h.oldEnd], true) && c.after.showsAbsence()
		gained := slices.Contains(p.novel[h.newStart:h.newEnd], true) && c.before.showsAbsence()
		hasSlot := strings.Contains(edit.Deleted, jsindex.SlotMark) || strings.Contains(edit.Inserted, jsindex.SlotMark)
		if lost || gained || c.sameBasis() && !hasSlot {
			edits = append(edits, edit)
		}
	}
	return edits
}
