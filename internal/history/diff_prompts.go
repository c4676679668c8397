package history

import (
	"cmp"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/jsindex"
	"ccassay/internal/parallel"
)

// prompt is one that the other release does not have word for word.
type prompt struct {
	finders.Item
	phrases []phrase
	// words is the text split at white space.
	words []string
	// novel marks the words that the other release has nowhere in the same surroundings.
	novel   []bool
	partner *prompt
}

// prompts pairs the prompts that differ, and passes over text that only moved,
// between literals, the pieces of a template, or source and assets.
func (c releasePair) prompts(d *KindDiff) error {
	gone, fresh := unmatchedPrompts(c.before, c.after)
	err := parallel.Do(
		func() error { return markNovel(gone, c.before, c.after) },
		func() error { return markNovel(fresh, c.after, c.before) },
	)
	if err != nil {
		return err
	}
	pairPrompts(gone, fresh)
	for _, p := range fresh {
		switch {
		case p.partner != nil:
			d.edited(p, c.pairedEdits(p.partner, p))
		case p.isMostlyKnown():
			d.edited(p, p.novelRuns(false))
		case c.before.ShowsAbsence():
			d.add(p.Item)
		default:
			d.MaybeAdded = append(d.MaybeAdded, p.Name)
		}
	}
	for _, p := range gone {
		switch {
		case p.partner != nil || !slices.Contains(p.novel, true):
		case !c.after.ShowsAbsence():
			d.MaybeRemoved = append(d.MaybeRemoved, p.Name)
		case p.isMostlyKnown():
			d.edited(p, p.novelRuns(true))
		default:
			d.remove(p.Item)
		}
	}
	return nil
}

func (d *KindDiff) edited(p *prompt, edits []Edit) {
	if len(edits) > 0 {
		d.Changed = append(d.Changed, ChangedItem{Name: p.Name, Location: p.Location, Edits: edits})
	}
}

// portable puts a slot where the build folded its own version in.
func (s *side) portable(text string) string {
	if s.Program.Version == "" || s.Program.HasSource() {
		return text
	}
	return strings.ReplaceAll(text, s.Program.Version, jsindex.SlotMark)
}

func unmatchedPrompts(before, after *side) (gone, fresh []*prompt) {
	texts := func(s *side) map[string]bool {
		texts := map[string]bool{}
		for item := range s.listings[finders.KindPrompts].Items {
			texts[s.portable(item.Text)] = true
		}
		return texts
	}
	lacking := func(s *side, others map[string]bool) (prompts []*prompt) {
		for item := range s.listings[finders.KindPrompts].Items {
			if item.Text = s.portable(item.Text); !others[item.Text] {
				prompts = append(prompts, &prompt{Item: item, phrases: slices.Collect(phrases(item.Text)), words: strings.Fields(item.Text)})
			}
		}
		return prompts
	}
	return lacking(before, texts(after)), lacking(after, texts(before))
}

// markNovel looks for the prompts' phrases in all the text of the other release.
func markNovel(prompts []*prompt, owner, other *side) error {
	if len(prompts) == 0 {
		return nil
	}
	wanted := newPhraseSet(prompts)
	passages, err := other.Passages()
	for _, passage := range passages {
		for phrase := range phrases(passage.Text) {
			wanted.see(phrase.hash)
		}
	}
	// A compiler folds constants into the text around them, which makes short runs that source never spells.
	shortestRun := 1
	if owner.Basis() != other.Basis() {
		shortestRun = 8
	}
	for _, p := range prompts {
		p.markNovel(wanted.seen, shortestRun)
	}
	return err
}

// phraseSet records which of some phrases were seen. A bit table turns most others away before the map is asked.
type phraseSet struct {
	maybe []uint64
	seen  map[uint64]bool
}

const phraseTableBits = 23

func phraseBit(hash uint64) uint64 { return hash * 0x9E3779B97F4A7C15 >> (64 - phraseTableBits) }

func newPhraseSet(prompts []*prompt) phraseSet {
	set := phraseSet{maybe: make([]uint64, 1<<phraseTableBits/64), seen: map[uint64]bool{}}
	for _, p := range prompts {
		for _, phrase := range p.phrases {
			bit := phraseBit(phrase.hash)
			set.maybe[bit/64] |= 1 << (bit % 64)
		}
	}
	return set
}

func (s phraseSet) see(hash uint64) {
	if bit := phraseBit(hash); s.maybe[bit/64]>>(bit%64)&1 != 0 {
		s.seen[hash] = true
	}
}

// markNovel marks the words that lie in some phrase, but in none that was seen.
func (p *prompt) markNovel(seen map[uint64]bool, shortestRun int) {
	const judged, known = 1, 2
	marks := make([]uint8, len(p.Text))
	for _, phrase := range p.phrases {
		mark := uint8(judged)
		if seen[phrase.hash] {
			mark |= known
		}
		for at := phrase.start; at < phrase.end; at++ {
			marks[at] |= mark
		}
	}
	p.novel = make([]bool, len(p.words))
	at := 0
	for i, word := range p.words {
		at += strings.Index(p.Text[at:], word)
		hasTerm := false
		for j := range len(word) {
			if isTermByte(word[j]) {
				hasTerm, p.novel[i] = true, p.novel[i] || marks[at+j] == judged
			}
		}
		if at += len(word); !hasTerm && i > 0 { // a dash or a bullet does not end a run
			p.novel[i] = p.novel[i-1]
		}
	}
	for start, end := range p.runs {
		if end-start < shortestRun {
			clear(p.novel[start:end])
		}
	}
}

// runs yields the start and end of each run of novel words.
func (p *prompt) runs(yield func(start, end int) bool) {
	for start := 0; start < len(p.novel); start++ {
		end := start
		for end < len(p.novel) && p.novel[end] {
			end++
		}
		if end > start && !yield(start, end) {
			return
		}
		start = end
	}
}

func (p *prompt) isMostlyKnown() bool {
	novel := 0
	for start, end := range p.runs {
		novel += end - start
	}
	return novel*2 < len(p.words)
}

// novelRuns describes a prompt whose other form is spread over several texts.
func (p *prompt) novelRuns(deleted bool) []Edit {
	var edits []Edit
	for start, end := range p.runs {
		edit := hunk{newStart: start, newEnd: end}.edit(nil, p.words)
		if deleted {
			edit.Deleted, edit.Inserted = edit.Inserted, ""
		}
		edits = append(edits, edit)
	}
	return edits
}

// pairPrompts gives each prompt the most similar one that is still free, if they share enough phrases.
func pairPrompts(gone, fresh []*prompt) {
	const leastSimilarity, mostHolders = 0.4, 16
	type candidate struct {
		old, fresh int
		similarity float64
	}
	holders := map[uint64][]int{}
	for i, p := range gone {
		for _, phrase := range p.phrases {
			if known := holders[phrase.hash]; len(known) < mostHolders && !slices.Contains(known, i) {
				holders[phrase.hash] = append(known, i)
			}
		}
	}
	var candidates []candidate
	for j, p := range fresh {
		shared := map[int]int{}
		for _, phrase := range p.phrases {
			for _, i := range holders[phrase.hash] {
				shared[i]++
			}
		}
		for i, count := range shared {
			old := len(gone[i].phrases)
			if similarity := 2 * float64(min(count, old)) / float64(old+len(p.phrases)); similarity >= leastSimilarity {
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
	var edits []Edit
	for _, h := range wordHunks(old.words, p.words) {
		edit := h.edit(old.words, p.words)
		lost := slices.Contains(old.novel[h.oldStart:h.oldEnd], true) && c.after.ShowsAbsence()
		gained := slices.Contains(p.novel[h.newStart:h.newEnd], true) && c.before.ShowsAbsence()
		hasSlot := strings.Contains(edit.Deleted, jsindex.SlotMark) || strings.Contains(edit.Inserted, jsindex.SlotMark)
		if lost || gained || c.sameBasis() && !(c.repackaged() && hasSlot) {
			edits = append(edits, edit)
		}
	}
	return edits
}
