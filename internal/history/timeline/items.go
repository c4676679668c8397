package timeline

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"ccassay/finders"
	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/internal/bytescan"
	"ccassay/internal/history/index"
)

// Item is where one of a list's items is.
type Item struct {
	Name string `json:"name"`
	Presence
	Changes finders.List[FactChange] `json:"changes"`
}

// FactChange is a fact with one value in Before and another in After. No release between them gives it a value.
type FactChange struct {
	Fact   string `json:"fact"`
	Before string `json:"before"`
	After  string `json:"after"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// BySpelling is the detail of an item in a release whose list holds whatever is spelled like one.
const BySpelling = "by spelling"

// form is an item with one set of facts, under its number in the index.
type form struct {
	number uint32
	facts  finders.Facts
}

// catalogue is the forms of each item that was asked for, by name.
type catalogue struct {
	kind list.Kind
	part part
	// mutex guards the rest while the index is searched.
	mutex sync.Mutex
	forms map[string][]form
	// stopped says why an expression was not tried on every item.
	stopped finders.Unknown
}

func (c *catalogue) stop(reason finders.Unknown) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.stopped = reason
}

func (c *catalogue) count() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return len(c.forms)
}

func (c *catalogue) add(name string, f form) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	name = strings.Clone(name)
	c.forms[name] = append(c.forms[name], f)
}

func (s shelf) items(kind list.Kind, filter []query.Pattern) (items []Item, unlisted []Span, err error) {
	c, gather := &catalogue{kind: kind, part: listPart(kind), forms: map[string][]form{}}, s.gatherListed
	if IsWording(kind) {
		c.part, gather = textsPart(), s.gatherWordings
	}
	if err := gather(c, filter); err != nil {
		return nil, nil, err
	}
	if c.stopped != "" {
		return nil, nil, errors.New(string(c.stopped))
	}
	records, err := s.records(c.part)
	if err != nil {
		return nil, nil, err
	}
	names, err := s.namesInScope(c, records)
	if err != nil {
		return nil, nil, err
	}
	items, err = s.settle(c, records, names)
	return items, s.unlisted(records), err
}

// namesInScope leaves out the items that only other releases have.
func (s shelf) namesInScope(c *catalogue, records []*index.Record) ([]string, error) {
	members, err := s.view.Members(c.part.name, numbersOf(slices.Concat(slices.Collect(maps.Values(c.forms))...)))
	if err != nil {
		return nil, err
	}
	listed := roaring.New()
	for _, record := range records {
		if record != nil {
			listed.Or(members[record.Set])
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.forms)), func(name string) bool { return !listed.Intersects(numbersOf(c.forms[name])) }), nil
}

func numbersOf(forms []form) *roaring.Bitmap {
	numbers := roaring.New()
	for _, f := range forms {
		numbers.Add(f.number)
	}
	return numbers
}

func (s shelf) unlisted(records []*index.Record) []Span {
	answers := slices.Repeat([]answer{{State: Present}}, len(records))
	for i, record := range records {
		if record != nil && record.Unknown != "" {
			answers[i] = unknownFor(record.Unknown)
		}
	}
	return presenceOf(answers, s.builds).Unknown
}

func (s shelf) gatherListed(c *catalogue, filter []query.Pattern) error {
	return s.view.Search(c.part.name, index.Sought{}, func(blocks []index.Block) {
		matches := query.AnyOf(filter)
		for _, block := range blocks {
			for number, text := range block.Texts() {
				name, facts := index.SplitItem(bytescan.String(text))
				isWanted, unknown := matches(name)
				if unknown != "" {
					c.stop(unknown)
					return
				}
				if isWanted || len(filter) == 0 {
					c.add(name, form{number, facts()})
				}
			}
		}
	})
}

// formsIn returns an item's form in each build, or nil where it is not listed.
func (s shelf) formsIn(records []*index.Record, p part, forms []form) ([]*form, error) {
	members, err := s.view.Members(p.name, numbersOf(forms))
	if err != nil {
		return nil, err
	}
	found := make([]*form, len(records))
	for i, record := range records {
		if record != nil && !members[record.Set].IsEmpty() {
			number := members[record.Set].Minimum()
			found[i] = &forms[slices.IndexFunc(forms, func(f form) bool { return f.number == number })]
		}
	}
	return found, nil
}

// detail spells the facts of a form.
func (f *form) detail(bySpelling bool) string {
	var parts []string
	if bySpelling {
		parts = append(parts, BySpelling)
	}
	for _, fact := range f.facts {
		parts = append(parts, fact.Name+": "+fact.Text)
	}
	return strings.Join(parts, "; ")
}

// changes passes over the releases that do not give a fact, or could not determine it.
func (s shelf) changes(forms []*form) (changes []FactChange) {
	type known struct{ value, version string }
	last := map[string]known{}
	for i, f := range forms {
		if f == nil {
			continue
		}
		for _, fact := range f.facts {
			if !fact.Known() {
				continue
			}
			if before, had := last[fact.Name]; had && before.value != fact.Text {
				changes = append(changes, FactChange{fact.Name, before.version, s.builds[i].Version, before.value, fact.Text})
			}
			last[fact.Name] = known{fact.Text, s.builds[i].Version}
		}
	}
	return changes
}
