package diff

import (
	"iter"
	"slices"
	"strings"

	"ccassay/finders/list"
	"ccassay/finders/query"
)

// sentences cuts a text at the ends of lines and sentences, and drops the white space around each.
func sentences(text string) []string {
	var all []string
	start := 0
	for at := range len(text) + 1 {
		if at < len(text) && text[at] != '\n' && (text[at] != ' ' || at == 0 || strings.IndexByte(".!?", text[at-1]) < 0) {
			continue
		}
		if sentence := strings.TrimSpace(text[start:at]); sentence != "" {
			all = append(all, sentence)
		}
		start = at
	}
	return all
}

// phraseLength is how many terms in a row identify a piece of text.
const phraseLength = 4

// scatter is an odd number that carries every bit of what it multiplies into the high ones.
const scatter = 0x9E3779B97F4A7C15

// phrases yields a hash of every run of terms that no slot interrupts. A term is
// letters and digits, so that spacing, quoting and escapes make no difference.
func phrases(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		window, terms := uint64(0), 0
		for at := 0; at < len(text); {
			if !isTermByte(text[at]) {
				if text[at] == '$' && strings.HasPrefix(text[at:], query.Slot) {
					terms = 0
				}
				at++
				continue
			}
			term := uint64(0)
			for ; at < len(text) && isTermByte(text[at]); at++ {
				term = term*31 + uint64(text[at])
			}
			// Each term is shifted out after phraseLength more.
			window = window<<(64/phraseLength) ^ term*scatter>>(64-64/phraseLength)
			terms++
			if terms >= phraseLength && !yield(window) {
				return
			}
		}
	}
}

func isTermByte(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }

// wording is which of some texts' phrases a release has anywhere.
type wording struct {
	has map[uint64]bool
	// tolerance is how many phrases in a row a sentence can lack and still count as there.
	tolerance int
}

// wordingOf looks for the phrases of passages in all the strings and documents of a release.
func (c *comparison) wordingOf(s *side, passages []*passage) wording {
	// A table of bits turns most phrases away before a map is needed.
	const tableBits = 24
	bitOf := func(phrase uint64) uint64 { return phrase * scatter >> (64 - tableBits) }
	w := wording{has: map[uint64]bool{}}
	if len(passages) == 0 {
		return w
	}
	wanted := make([]uint64, 1<<tableBits/64)
	for _, p := range passages {
		for phrase := range phrases(p.Text) {
			wanted[bitOf(phrase)/64] |= 1 << (bitOf(phrase) % 64)
		}
	}
	wantedIn := func(text query.String) (found []uint64, ok bool) {
		if text.Follows != "" {
			const longestPhrase = 100
			text.Text = text.Follows[max(len(text.Follows)-longestPhrase, 0):] + text.Text
		}
		if strings.IndexByte(text.Text, ' ') < 0 {
			return nil, false
		}
		for phrase := range phrases(text.Text) {
			if wanted[bitOf(phrase)/64]>>(bitOf(phrase)%64)&1 != 0 {
				found = append(found, phrase)
			}
		}
		return found, found != nil
	}
	found, _ := query.MapStrings(s.Build, wantedIn)
	found = append(found, query.MapTemplates(s.Build, wantedIn)...)
	for _, text := range append(filledTemplates(s), textsOfItems(s.texts.documents)...) {
		more, _ := wantedIn(query.String{Text: text})
		found = append(found, more)
	}
	for _, phrase := range slices.Concat(found...) {
		w.has[phrase] = true
	}
	if !c.sameBasis() {
		// A compiler folds constants into the text around them, which makes phrases that source never spells.
		const longestConstant = 7
		w.tolerance = longestConstant + phraseLength - 1
	}
	return w
}

// filledTemplates returns a release's own templates with their constant slots filled, since words of a text can move into a constant.
func filledTemplates(s *side) (texts []string) {
	code, unknown := s.Code()
	for _, item := range s.texts.literals {
		if unknown == "" && strings.Contains(item.Text, query.Slot) && strings.Contains(item.Text, " ") {
			for _, use := range code.UsesOf(query.String{Location: item.Location}) {
				texts = append(texts, use.Template())
			}
		}
	}
	return texts
}

func textsOfItems(items []list.Item) (texts []string) {
	for _, item := range items {
		texts = append(texts, item.Text)
	}
	return texts
}

// holds reports whether the release has a sentence, if the sentence is long enough to tell.
func (w wording) holds(sentence string) (holds, known bool) {
	missing, present := 0, false
	for phrase := range phrases(sentence) {
		known, missing = true, missing+1
		if w.has[phrase] {
			missing, present = 0, true
		}
		if missing > w.tolerance {
			return false, true
		}
	}
	return present, known && (present || w.tolerance == 0)
}

// shortestTelling is the length from which a reader would look for a deleted text in the new release.
const shortestTelling = 25

// withoutHeld puts an ellipsis for each stretch of a deleted text, between its slots, that the release has or that is too short to tell.
func (w wording) withoutHeld(deleted string) string {
	for stretch := range strings.SplitSeq(deleted, query.Slot) {
		for _, sentence := range sentences(stretch) {
			if holds, known := w.holds(sentence); len(sentence) >= shortestTelling && len(sentence) < len(deleted) && (holds || !known) {
				deleted = strings.Replace(deleted, sentence, "…", 1)
			}
		}
	}
	return deleted
}
