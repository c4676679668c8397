package diff

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/parallel"
	"ccassay/internal/quote"
)

// passage is a text of several words that the other release does not have word for word.
// One without a name is too short to be a prompt, but a sentence of a prompt may have gone there.
type passage struct {
	list.Item
	owner    string
	audience list.Audience
	partner  *passage
	edits    []Edit
	// loose holds the sentences that have no counterpart in its partner, or all of them if it has none.
	loose []*looseSentence
}

// prompts compares sentences. One that the other release has anywhere has only moved, between
// literals, the pieces of a template, or source and assets, and is never reported as deleted or inserted.
func (c *comparison) prompts(d *KindDiff) {
	var gone, fresh []*passage
	var inBefore, inAfter wording
	parallel.All(func() {
		gone = c.passages(c.before, c.after)
		inAfter = c.wordingOf(c.after, gone)
	}, func() {
		fresh = c.passages(c.after, c.before)
		inBefore = c.wordingOf(c.before, fresh)
	})
	for j, i := range pairAlike(textsOf(gone), textsOf(fresh)) {
		if i >= 0 {
			gone[i].partner, fresh[j].partner = fresh[j], gone[i]
		}
	}
	parallel.Each(len(fresh), func(j int) {
		if p := fresh[j]; p.partner == nil {
			p.loosen("", sentences(p.Text), inBefore)
		} else if p.Name != "" || p.partner.Name != "" {
			c.comparePair(p.partner, p, inBefore, inAfter)
		}
	})
	for _, p := range gone {
		if p.partner == nil {
			p.loosen("", sentences(p.Text), inAfter)
		}
	}
	c.pairSentences(gone, fresh, inAfter)
	for _, p := range gone {
		switch edits := p.looseEdits(true); {
		case len(edits) > 0 && !c.after.showsAbsence():
			d.MaybeRemoved = append(d.MaybeRemoved, quote.Title(p.Text))
		case p.isWhollyOwn() && !inAfter.holdsMuchOf(p.Text):
			d.remove(p.item())
		case p.partner != nil:
			p.partner.edits = append(p.partner.edits, edits...)
		default:
			d.edited(p, edits)
		}
	}
	for _, p := range fresh {
		switch edits := p.looseEdits(false); {
		case len(edits) > 0 && !c.before.showsAbsence():
			d.MaybeAdded = append(d.MaybeAdded, quote.Title(p.Text))
			d.edited(p, nil)
		case p.isWhollyOwn():
			d.add(p.item())
		default:
			d.edited(p, edits)
		}
	}
	d.Changed = narrowAll(d.Changed, inAfter)
}

func textsOf(passages []*passage) []string {
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = p.Text
	}
	return texts
}

// passages returns a release's own texts of several words, with their owners.
func (c *comparison) passages(s, other *side) (passages []*passage) {
	const fewestWords = 5
	items := slices.DeleteFunc(slices.Concat(c.wholes(s, other), s.texts.assets), func(item list.Item) bool {
		return strings.Count(item.Text, " ") < fewestWords-1 || list.IsReleaseNotes(item.Text)
	})
	items = withoutRuntimes(items, s, other)
	if len(items) == 0 {
		return nil
	}
	owners := findOwners(s)
	for _, item := range items {
		audience, _ := item.Facts.Find(list.FactFor)
		owner := owners.of(item.Location)
		item.Text = c.masking.Apply(item.Text)
		p := &passage{Item: item, owner: owner.name, audience: list.Audience(audience.Text)}
		if p.Name == "" && (p.owner == SystemPrompt || strings.HasPrefix(p.owner, ToolDescription)) && list.IsSentence(p.Text) {
			p.Name = quote.Title(p.Text) // these are put together from many short literals
		}
		if owner.audience != "" && p.audience != list.Manual && p.audience != list.Script {
			p.audience = owner.audience
		}
		passages = append(passages, p)
	}
	return passages
}

// wholes returns a release's own strings or, where those are pieces, the templates that they are in.
// A template whose pieces the other release has too can differ by what a compiler filled in, and is left alone.
func (c *comparison) wholes(s, other *side) (wholes []list.Item) {
	if s.Basis() == query.BasisSource {
		return s.texts.literals
	}
	seen := map[string]bool{}
	for _, piece := range s.texts.literals {
		if !strings.Contains(piece.Text, " ") {
			continue
		}
		for _, whole := range s.Wholes(query.String{Text: piece.Text, Location: piece.Location}) {
			if _, isShared := other.texts.hashes[c.hash(whole.Text)]; !isShared && !seen[whole.Text] {
				seen[whole.Text], wholes = true, append(wholes, list.Passage(s.Build, whole))
			}
		}
	}
	return wholes
}

// withoutRuntimes drops the texts of Bun's own library, which only a build without source has among its strings.
func withoutRuntimes(items []list.Item, s, other *side) []list.Item {
	if s.Basis() != query.BasisStrings || other.Basis() != query.BasisSource {
		return items
	}
	const opening = 40
	var names []string
	for _, item := range items {
		if item.Name != "" {
			names = append(names, item.Text[:min(len(item.Text), opening)])
		}
	}
	inRuntime := spelledIn(other.Build, query.BasisRuntime, names, func(query.Match) bool { return true })
	return slices.DeleteFunc(items, func(item list.Item) bool { return inRuntime[item.Text[:min(len(item.Text), opening)]] })
}

func (p *passage) item() list.Item {
	item := p.Item
	item.Facts = finders.Facts{finders.TextFact(list.FactFor, string(p.audience))}
	if p.owner != "" {
		item.Facts = append(item.Facts, finders.TextFact(FactOwner, p.owner))
	}
	return item
}

func (d *KindDiff) edited(p *passage, more []Edit) {
	edits := slices.Concat(p.edits, more)
	if len(edits) == 0 {
		return
	}
	named := p
	if p.Name == "" && p.partner != nil {
		named = p.partner
	}
	changed := ChangedItem{Name: quote.Title(p.Text), Location: p.Location, Edits: edits, For: named.audience, Owner: named.owner}
	if changed.For == "" {
		changed.For = list.AudienceOf(p.Text)
	}
	d.Changed = append(d.Changed, changed)
}

// comparePair compares the sentences that differ, but for those that the other release has elsewhere.
func (c *comparison) comparePair(before, after *passage, inBefore, inAfter wording) {
	old, fresh := sentences(before.Text), sentences(after.Text)
	for _, h := range findHunks(old, fresh, 1) {
		lost, gained := old[h.oldStart:h.oldEnd], fresh[h.newStart:h.newEnd]
		// The two say the same but for punctuation, which is a change only if the same packaging cut them.
		if slices.Equal(terms(lost), terms(gained)) {
			if !c.repackaged() {
				after.edits = append(after.edits, slices.DeleteFunc(wordEdits(words(lost), words(gained)), c.couldBePackaging)...)
			}
			continue
		}
		lost, gained = unmoved(lost, inAfter, true), unmoved(gained, inBefore, true)
		if len(lost) == 0 || len(gained) == 0 || c.repackaged() {
			lost, gained = unmoved(lost, inAfter, false), unmoved(gained, inBefore, false)
		}
		previous := strings.Join(fresh[max(h.newStart-1, 0):h.newStart], "")
		if len(lost) == 0 || len(gained) == 0 {
			before.loosen(previous, lost, inAfter)
			after.loosen(previous, gained, inBefore)
			continue
		}
		for _, edit := range slices.DeleteFunc(wordEdits(words(lost), words(gained)), c.couldBePackaging) {
			after.edits = append(after.edits, edit.widened(inAfter).placedAfter(previous))
		}
	}
}

// unmoved drops the sentences that the other release has. Those too short to tell stay only if keepShort is set.
func unmoved(sentences []string, other wording, keepShort bool) []string {
	return slices.DeleteFunc(slices.Clone(sentences), func(sentence string) bool {
		holds, known := other.holds(sentence)
		return holds || !known && (!keepShort || strings.Contains(sentence, query.Slot))
	})
}

// couldBePackaging recognises a slot that only moved or that a compiler filled, and a side that a build which lists too few strings cannot confirm.
func (c *comparison) couldBePackaging(edit Edit) bool {
	if strings.Contains(edit.Deleted+edit.Inserted, query.Slot) && (c.repackaged() || slices.Equal(terms([]string{edit.Deleted}), terms([]string{edit.Inserted}))) {
		return true
	}
	return edit.Inserted == "" && !c.after.showsAbsence() || edit.Deleted == "" && !c.before.showsAbsence()
}
