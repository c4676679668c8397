package list

import (
	"cmp"
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
)

func envKind() Kind {
	return Kind{
		Name:   Env,
		About:  "environment variables",
		read:   readEnv,
		spot:   spotVariable,
		caveat: "It holds the names with a known prefix, whether the program reads them or only passes them on.",
	}
}

// IsOwnVariable reports whether a variable is named for the product rather than for a library or a system.
func IsOwnVariable(name string) bool {
	return strings.HasPrefix(name, "CLAUDE_") || strings.HasPrefix(name, "ANTHROPIC_")
}

func spotVariable(text string) []string {
	prefix, rest, _ := strings.Cut(text[:min(len(text), 100)], "_")
	switch prefix {
	case "CLAUDE", "ANTHROPIC", "AWS", "AZURE", "BASH", "BUN", "CCR", "DISABLE", "ENABLE", "FORCE", "GCLOUD", "GIT", "GITHUB", "GOOGLE", "GRPC",
		"MCP", "NODE", "OTEL", "USE", "VERTEX", "XDG":
		if rest != "" && !strings.HasSuffix(text, "_") && query.IsUpperSnake(text) {
			return []string{text}
		}
	}
	return nil
}

func readEnv(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	// CLAUDE_AI_ names are members of the object that holds the login's addresses.
	reads, unknown := code.Environment(func(name string) bool { return IsOwnVariable(name) && !strings.HasPrefix(name, "CLAUDE_AI_") })
	var keys []query.Value
	for _, read := range reads {
		if read.Name != "" {
			found.add(read.Name, read.Location)
		} else {
			keys = append(keys, read.Key)
		}
	}
	origins, unreadable := query.Origins(code, keys...)
	for _, origin := range origins {
		if name := query.TextOf(origin); consistsOf(name, lowerCase+upperCase+digits+"_()") {
			found.add(name, origin.Location())
		}
	}
	return cmp.Or(unknown, unreadable)
}
