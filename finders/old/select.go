package old

import (
	"fmt"
	"slices"
	"strings"
)

// selectNamed keeps the items that are wanted, and all of them for none. names runs parallel to items.
func selectNamed[Named Check | Kind](noun string, items []Named, names, wanted []string) ([]Named, error) {
	chosen := make([]bool, len(items))
	for _, name := range wanted {
		i := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
		if i < 0 {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", noun, name, strings.Join(names, ", "))
		}
		chosen[i] = true
	}
	var selected []Named
	for i, item := range items {
		if chosen[i] || len(wanted) == 0 {
			selected = append(selected, item)
		}
	}
	return selected, nil
}
