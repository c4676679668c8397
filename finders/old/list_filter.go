package old

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unsafe"

	"ccassay/internal/search"
)

// Filter keeps the items that hold one of some texts or match one of some regular expressions.
type Filter struct {
	texts    []string
	patterns []*search.Regex
}

// NewFilter keeps every item if it is given nothing.
func NewFilter(texts, patterns []string) (Filter, error) {
	filter := Filter{texts: texts}
	for _, pattern := range patterns {
		compiled, err := search.NewRegex(pattern)
		if err != nil {
			return Filter{}, err
		}
		filter.patterns = append(filter.patterns, compiled)
	}
	return filter, nil
}

// Apply narrows a list, by the whole of a prompt and by the name of anything
// else. It decides on every item first, because an expression that is stopped
// makes the list unknown.
func (f Filter) Apply(listing Listing) Listing {
	if len(f.texts)+len(f.patterns) == 0 {
		return listing
	}
	matchers := make([]*search.Matcher, len(f.patterns))
	for i, pattern := range f.patterns {
		matchers[i] = pattern.Matcher(time.Now())
	}
	var kept []bool
	items := listing.Items
	for item := range items {
		keep, err := f.keeps(cmp.Or(item.Text, item.Name), matchers)
		if err != nil {
			return Listing{Kind: listing.Kind, Basis: listing.Basis, Unknown: err.Error(), Items: slices.Values([]Item{})}
		}
		kept = append(kept, keep)
	}
	listing.Items = func(yield func(Item) bool) {
		i := 0
		for item := range items {
			if i++; kept[i-1] && !yield(item) {
				return
			}
		}
	}
	return listing
}

func (f Filter) keeps(text string, matchers []*search.Matcher) (bool, error) {
	for _, matcher := range matchers {
		if matches, err := matcher.Matches(unsafe.Slice(unsafe.StringData(text), len(text))); matches || err != nil {
			return matches, err
		}
	}
	return slices.ContainsFunc(f.texts, func(wanted string) bool { return strings.Contains(text, wanted) }), nil
}
