package diff

import (
	"slices"
	"strings"

	"ccassay/finders/list"
)

// markNovel looks for the prompts' phrases in the text of the other release.
// A prompt with a partner needs that only where the packaging changed.
func (c releasePair) markNovel(prompts []*prompt, other *side) {
	prompts = slices.DeleteFunc(slices.Clone(prompts), func(p *prompt) bool { return p.partner != nil && !c.repackaged() })
	if len(prompts) == 0 {
		return
	}
	wanted := newPhraseSet(prompts)
	if c.repackaged() {
		texts, _ := other.Strings(func(text string) bool { return strings.Contains(text, " ") })
		for _, text := range texts {
			wanted.seeAll(text.Text)
		}
		documents, _ := list.Documents(other.Build)
		for _, document := range documents {
			wanted.seeAll(document.Text)
		}
	} else { // text can only have moved into something that changed
		for _, item := range slices.Concat(other.literals, other.assets) {
			wanted.seeAll(item.Text)
		}
	}
	// A compiler folds constants into the text around them, which makes short runs that source never spells.
	shortestRun := 1
	if !c.sameBasis() {
		shortestRun = 8
	}
	for _, p := range prompts {
		p.markNovel(wanted.seen, shortestRun)
	}
}

// phraseSet records which of some phrases were seen. A bit table turns most others away before the map is asked.
type phraseSet struct {
	maybe []uint64
	seen  map[uint64]bool
}

const phraseTableBits = 23

func phraseBit(hash uint64) uint64 { return hash * scatter >> (64 - phraseTableBits) }

func newPhraseSet(prompts []*prompt) phraseSet {
	set := phraseSet{maybe: make([]uint64, 1<<phraseTableBits/64), seen: map[uint64]bool{}}
	for _, p := range prompts {
		for phrase := range phrases(p.Text) {
			bit := phraseBit(phrase.hash)
			set.maybe[bit/64] |= 1 << (bit % 64)
		}
	}
	return set
}

func (s phraseSet) seeAll(text string) {
	for phrase := range phrases(text) {
		if bit := phraseBit(phrase.hash); s.maybe[bit/64]>>(bit%64)&1 != 0 {
			s.seen[phrase.hash] = true
		}
	}
}

// markNovel marks the words that lie in some phrase, but in none that was seen.
func (p *prompt) markNovel(seen map[uint64]bool, shortestRun int) {
	const judged, known = 1, 2
	marks := make([]uint8, len(p.Text))
	for phrase := range phrases(p.Text) {
		mark := uint8(judged)
		if seen[phrase.hash] {
			mark |= known
		}
		for at := phrase.start; at < phrase.end; at++ {
			marks[at] |= mark
		}
	}
	p.words = strings.Fields(p.Text)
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
		at += len(word)
		if !hasTerm && i > 0 { // a dash or a bullet does not end a run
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
