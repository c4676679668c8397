package finders

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Filter keeps the items that hold one of some texts or match one of some regular expressions.
type Filter struct {
	texts    []string
	patterns []*regexp.Regexp
}

// NewFilter keeps every item if it is given nothing.
func NewFilter(texts, patterns []string) (Filter, error) {
	filter := Filter{texts: texts}
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			return Filter{}, fmt.Errorf("-e %s: %w", pattern, err)
		}
		filter.patterns = append(filter.patterns, compiled)
	}
	return filter, nil
}

// Apply narrows a list. It looks at the whole of a prompt, and at the name of anything else.
func (f Filter) Apply(listing Listing) Listing {
	if len(f.texts)+len(f.patterns) == 0 {
		return listing
	}
	items := listing.Items
	listing.Items = func(yield func(Item) bool) {
		for item := range items {
			if f.keeps(cmp.Or(item.Text, item.Name)) && !yield(item) {
				return
			}
		}
	}
	return listing
}

func (f Filter) keeps(text string) bool {
	return slices.ContainsFunc(f.texts, func(wanted string) bool { return strings.Contains(text, wanted) }) ||
		slices.ContainsFunc(f.patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}
