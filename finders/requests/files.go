package requests

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"ccassay/internal/quote"
)

// Files lays the request out for an archive in which two releases can be compared with any diff tool.
// The names are slash-separated, and safe on any system.
func (s *Summary) Files() (map[string][]byte, error) {
	files := map[string][]byte{}
	taken := map[string]bool{}
	add := func(name, extension, text string) {
		// Some systems do not tell capital letters from small ones.
		for taken[strings.ToLower(name+extension)] {
			name += "_"
		}
		taken[strings.ToLower(name+extension)], files[name+extension] = true, []byte(strings.TrimSuffix(text, "\n")+"\n")
	}
	add("system", ".md", strings.Join(s.System, blockSeparator))
	for _, role := range slices.Sorted(maps.Keys(s.Messages)) {
		add("message-"+safeName(role), ".md", s.Messages[role])
	}
	rest := *s
	rest.System, rest.Messages, rest.Tools = nil, map[string]string{}, nil
	for _, tool := range s.Tools {
		add("tools/tool-"+safeName(tool.Name), ".md", tool.Description)
		add("tools/tool-"+safeName(tool.Name), ".json", tool.Schema)
		rest.Tools = append(rest.Tools, Tool{Name: tool.Name, Options: tool.Options})
	}
	encoded, err := json.MarshalIndent(rest, "", "  ")
	add("request", ".json", string(encoded))
	return files, err
}

func safeName(name string) string {
	const longest = 64
	return url.QueryEscape(quote.Excerpt([]byte(name), 0, longest, 0))
}
