package timeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/history/diff"
	"ccassay/internal/history/index"
	"ccassay/internal/history/texts"
	"ccassay/internal/search"
)

const (
	stillSpelled finders.Unknown = "its list lacks the item, but it spells the name, so the list may have overlooked it"
	cutOtherwise finders.Unknown = "it has the words, and source and a compiled build cut the same text into different strings"
)

// settle decides, by the rules of diff, whether the releases that do not list an item show it to be absent.
func (s shelf) settle(c *catalogue, records []*index.Record, names []string) (items []Item, err error) {
	ofTexts, err := s.records(textsPart())
	if err != nil {
		return nil, err
	}
	spelled, err := s.spellings(names)
	if err != nil {
		return nil, err
	}
	answers := make([]answer, len(records))
	for i, name := range names {
		forms, formsErr := s.formsIn(records, c.part, c.forms[name])
		members, membersErr := s.view.Members(textsPart().name, spelled[i].anywhere)
		if err := cmp.Or(formsErr, membersErr); err != nil {
			return nil, err
		}
		// The release to hold each against is the last before it that lists the item, or else the first.
		owner := slices.IndexFunc(forms, func(f *form) bool { return f != nil })
		for r, record := range records {
			switch {
			case record == nil || ofTexts[r] == nil:
				answers[r] = answer{NotIndexed, notIndexed}
			case forms[r] != nil:
				answers[r], owner = answer{Present, forms[r].detail(record.BySpelling)}, r
			default:
				lack := lack{c.kind, records[owner], record, owner < r}
				answers[r] = answer{State: Absent}
				if doubt := cmp.Or(record.Unknown, ofTexts[r].Unknown, lack.doubt(spelled[i], members[ofTexts[r].Set])); doubt != "" {
					answers[r] = unknownFor(doubt)
				}
			}
		}
		items = append(items, Item{name, presenceOf(answers, s.builds), s.changes(forms)})
	}
	return items, nil
}

// lack is an item that one release lists and another does not.
type lack struct {
	kind         list.Kind
	owner, other *index.Record
	isLater      bool
}

// doubt takes those of the texts that spell the item's name which the other release has.
func (l lack) doubt(name spelling, held *roaring.Bitmap) finders.Unknown {
	sameBasis := (l.owner.Layout == finders.Compiled) == (l.other.Layout == finders.Compiled)
	isSpelled := name.isTooShort || held.Intersects(name.outsideProse) || (l.isLater || !sameBasis) && !held.IsEmpty()
	listing := func(r *index.Record) list.Listing {
		return list.Listing{BySpelling: r.BySpelling, Unresolved: r.Unresolved}
	}
	switch {
	case !isSpelled:
		return ""
	case IsWording(l.kind) && !sameBasis:
		return cutOtherwise
	case !IsWording(l.kind) && diff.MayOverlook(l.kind.Name, listing(l.owner), listing(l.other), l.isLater):
		return stillSpelled
	}
	return ""
}

// spelling is the strings and names that hold an item's name as a whole word.
type spelling struct {
	isTooShort             bool
	anywhere, outsideProse *roaring.Bitmap
}

func (s shelf) spellings(names []string) ([]spelling, error) {
	all := make([]spelling, len(names))
	var needles [][]byte
	var owners []int
	for i, name := range names {
		piece, isTelling := diff.TellingPiece(name)
		all[i] = spelling{!isTelling, roaring.New(), roaring.New()}
		if isTelling {
			needles, owners = append(needles, []byte(piece)), append(owners, i)
		}
	}
	if needles == nil {
		return all, nil
	}
	literals := search.NewLiterals(needles)
	var mutex sync.Mutex
	return all, s.scanFor(index.Sought{Needles: needles}, literals, func(b batch) {
		if b.kind == texts.Asset {
			return
		}
		search.Visit(literals, search.Corpus{Texts: b.texts}, func(_ *struct{}, needle, text, start int) {
			match := query.Match{In: b.texts[text], Start: start, End: start + len(needles[needle])}
			if !match.StandsAlone() {
				return
			}
			mutex.Lock()
			defer mutex.Unlock()
			all[owners[needle]].anywhere.Add(b.numbers[text])
			if !match.InSentence() {
				all[owners[needle]].outsideProse.Add(b.numbers[text])
			}
		})
	})
}
