package diff

import (
	"cmp"
	"slices"
	"strings"
)

// looseSentence is one without a counterpart in the same prompt. Texts are often cut or joined anew, so it may have one elsewhere.
type looseSentence struct {
	text string
	in   *passage
	// previous is the sentence before it, and follows is set if that is the loose sentence before it too.
	previous string
	follows  bool
	// own is set if the other release lacks it, and elsewhere if that has it, or a part of it, in these words or in others.
	own, elsewhere bool
}

func (p *passage) loosen(previous string, sentences []string, other wording) {
	for i, sentence := range sentences {
		holds, known := other.holds(sentence)
		inPart := other.withoutHeld(sentence) != sentence
		p.loose = append(p.loose, &looseSentence{text: sentence, in: p, previous: previous, follows: i > 0, own: known && !holds, elsewhere: holds || inPart})
		previous = sentence
	}
}

func ownSentences(passages []*passage) (own []*looseSentence, texts []string) {
	for _, p := range passages {
		for _, sentence := range p.loose {
			if sentence.own {
				own, texts = append(own, sentence), append(texts, sentence.text)
			}
		}
	}
	return own, texts
}

// pairSentences finds what a lost sentence was rewritten to, wherever that is, and gives the edit to the new passage.
func (c *comparison) pairSentences(gone, fresh []*passage, inAfter wording) {
	lost, oldTexts := ownSentences(gone)
	gained, newTexts := ownSentences(fresh)
	for j, i := range pairAlike(oldTexts, newTexts) {
		if i < 0 || !lost[i].in.isPrompt() && !gained[j].in.isPrompt() {
			continue
		}
		was, is := lost[i], gained[j]
		was.own, was.elsewhere, is.own, is.elsewhere = false, true, false, true
		for _, edit := range slices.DeleteFunc(WordEdits(was.text, is.text), c.couldBePackaging) {
			is.in.edits = append(is.in.edits, edit.widened(inAfter))
		}
		if is.in.Name == "" {
			is.in.audience, is.in.owner = was.in.audience, cmp.Or(is.in.owner, was.in.owner)
		}
	}
}

func (p *passage) isPrompt() bool { return p.Name != "" || p.partner != nil && p.partner.Name != "" }

// isWhollyOwn reports a prompt of which the other release has no sentence in any form.
func (p *passage) isWhollyOwn() bool {
	return p.Name != "" && p.partner == nil && slices.ContainsFunc(p.loose, func(s *looseSentence) bool { return s.own }) &&
		!slices.ContainsFunc(p.loose, func(s *looseSentence) bool { return s.elsewhere })
}

// looseEdits returns each run of a prompt's sentences that the other release has in no form.
func (p *passage) looseEdits(deleted bool) (edits []Edit) {
	for i, sentence := range p.loose {
		if !sentence.own || !p.isPrompt() {
			continue
		}
		if !sentence.follows || !p.loose[i-1].own {
			edits = append(edits, Edit{}.placedAfter(sentence.previous))
		}
		run := &edits[len(edits)-1].Inserted
		if deleted {
			run = &edits[len(edits)-1].Deleted
		}
		*run = strings.Join(strings.Fields(*run+" "+sentence.text), " ")
	}
	return edits
}
