package usage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"ccassay/internal/transcript/rows"
)

// systemChange says how the system prompt differs, or returns "".
func systemChange(before, after []rows.ID) string {
	if len(before) != len(after) {
		return fmt.Sprintf("from %d to %d blocks", len(before), len(after))
	}
	for i := range before {
		if before[i] != after[i] {
			return fmt.Sprintf("block %d of %d", i+1, len(after))
		}
	}
	return ""
}

// toolsChange says how the tools differ, or returns "".
func toolsChange(before, after []rows.Tool) string {
	if slices.Equal(before, after) {
		return ""
	}
	return cmp.Or(listChange(before, after, isBuiltInTool), "the same tools in another order")
}

// betasChange says how two JSON arrays of betas differ, or returns "". Their order does not matter.
func betasChange(before, after string) string {
	if before == after {
		return ""
	}
	list := func(text string) (betas []rows.Tool) {
		for _, beta := range gjson.Parse(text).Array() {
			betas = append(betas, rows.Tool{Name: beta.Str})
		}
		return betas
	}
	return listChange(list(before), list(after), isDatedBeta)
}

// listChange names what was added, removed and changed. A name that is not public is only counted.
func listChange(before, after []rows.Tool, isPublic func(name string) bool) string {
	hashes := map[string]rows.ID{}
	for _, item := range before {
		hashes[item.Name] = item.Hash
	}
	var added, changed []string
	for _, item := range after {
		hash, known := hashes[item.Name]
		if !known {
			added = append(added, item.Name)
		} else if hash != item.Hash {
			changed = append(changed, item.Name)
		}
		delete(hashes, item.Name)
	}
	var parts []string
	for _, group := range []struct {
		verb  string
		names []string
	}{{"added", added}, {"removed", slices.Sorted(maps.Keys(hashes))}, {"changed", changed}} {
		if len(group.names) > 0 {
			parts = append(parts, group.verb+" "+publicNames(group.names, isPublic))
		}
	}
	return strings.Join(parts, ", ")
}

func publicNames(names []string, isPublic func(name string) bool) string {
	const mostNamed = 3
	var named []string
	for _, name := range names {
		if isPublic(name) && len(named) < mostNamed {
			named = append(named, name)
		}
	}
	switch {
	case len(named) == 0:
		return fmt.Sprintf("%d not named here", len(names))
	case len(named) < len(names):
		return fmt.Sprintf("%s and %d more", strings.Join(named, ", "), len(names)-len(named))
	}
	return strings.Join(named, ", ")
}

// isBuiltInTool accepts names such as WebFetch. Those of MCP tools can name a company or a project, and never look so.
func isBuiltInTool(name string) bool {
	return rows.Label(name) == name && unicode.IsUpper(rune(name[0])) && strings.TrimFunc(name, unicode.IsLetter) == ""
}

// isDatedBeta accepts names such as context-1m-2025-08-07, which is how the API spells its betas.
func isDatedBeta(name string) bool {
	_, err := time.Parse(time.DateOnly, name[max(len(name)-len(time.DateOnly), 0):])
	return err == nil && rows.Label(name) == name
}
