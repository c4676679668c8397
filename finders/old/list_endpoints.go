package old

import (
	"slices"
	"strings"

	"ccassay/internal/js/jsindex"
)

func endpointsKind() Kind {
	kind := spelledKind("endpoints", "API paths", "A path with a variable part is cut off where that part begins.", spotEndpoint)
	kind.anchor = mayHoldPath
	return kind
}

func mayHoldPath(text string) bool {
	return (text[0] == '/' || text[0] == '$' || text[0] == 'h') && (strings.Contains(text, "/api/") || strings.Contains(text, "/v1/"))
}

// spotEndpoint drops the origin and the query, so that a path is one item however it is put together.
func spotEndpoint(text string) []string {
	if !mayHoldPath(text) {
		return nil
	}
	if address, absolute := strings.CutPrefix(text, "https://"); absolute {
		host, _, _ := strings.Cut(address, "/")
		if !slices.ContainsFunc([]string{".anthropic.com", ".claude.ai", ".claude.com"}, func(domain string) bool { return strings.HasSuffix("."+host, domain) }) {
			return nil
		}
		text = address[len(host):]
	}
	path, query, _ := strings.Cut(strings.TrimPrefix(text, jsindex.SlotMark), "?")
	for strings.HasSuffix(path, jsindex.SlotMark) && !strings.HasSuffix(path, "/"+jsindex.SlotMark) {
		path = strings.TrimSuffix(path, jsindex.SlotMark)
	}
	rest, ok := strings.CutPrefix(path, "/api/")
	if !ok {
		rest, ok = strings.CutPrefix(path, "/v1/")
	}
	if !ok || strings.Contains(query, " ") || strings.HasPrefix(rest, jsindex.SlotMark) || !consistsOf(rest, lowerCase+upperCase+digits+"/_-.:${}") {
		return nil
	}
	return []string{path}
}
