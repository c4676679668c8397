package list

import (
	"slices"
	"strings"

	"ccassay/finders/query"
)

func endpointsKind() Kind {
	return spelledKind(Endpoints, "API paths", "A path with a variable part is cut off where that part begins.", mayHoldPath, spotEndpoint)
}

func mayHoldPath(text string) bool {
	return text != "" && (text[0] == '/' || text[0] == '$' || text[0] == 'h') && (strings.Contains(text, "/api/") || strings.Contains(text, "/v1/"))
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
	path, parameters, _ := strings.Cut(strings.TrimPrefix(text, query.Slot), "?")
	for strings.HasSuffix(path, query.Slot) && !strings.HasSuffix(path, "/"+query.Slot) {
		path = strings.TrimSuffix(path, query.Slot)
	}
	rest, ok := strings.CutPrefix(path, "/api/")
	if !ok {
		rest, ok = strings.CutPrefix(path, "/v1/")
	}
	if !ok || strings.Contains(parameters, " ") || strings.HasPrefix(rest, query.Slot) || !consistsOf(rest, lowerCase+upperCase+digits+"/_-.:${}") {
		return nil
	}
	return []string{path}
}
