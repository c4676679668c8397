// Package choose picks items by the names that a user typed.
package choose

import (
	"fmt"
	"slices"
	"strings"
)

// Named keeps the items that are wanted, in their own order, and all of them for none. names runs parallel to items.
func Named[Item any](noun string, items []Item, names, wanted []string) ([]Item, error) {
	chosen := make([]bool, len(items))
	for _, name := range wanted {
		i := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", noun, name, strings.Join(names, ", "))
		}
		chosen[i] = true
	}
	var selected []Item
	for i, item := range items {
		if chosen[i] || len(wanted) == 0 {
			selected = append(selected, item)
		}
	}
	return selected, nil
}
