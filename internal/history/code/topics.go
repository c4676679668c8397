package code

import (
	"slices"
	"strings"

	"ccassay/finders/query"
)

// Topic is a subject on which a change is most likely to cost a user something.
type Topic string

// topicWords gives, for each topic, strings and properties that little other code has. An earlier topic wins.
var topicWords = []struct {
	topic Topic
	words []string
}{
	{"caching", []string{"cache_control", "cacheScope", "skipCacheWrite", "enablePromptCaching", "prompt_cache"}},
	{"requests", []string{
		"anthropic-beta", "anthropic_beta", "/v1/messages", "tool_choice", "defer_loading", "output_config", "context_management", "budget_tokens",
		"x-anthropic-", "eager_input_streaming", "max_tokens",
	}},
	{"transcripts", []string{"parentUuid", "logicalParentUuid", "isSidechain", "leafUuid"}},
}

// nearness is the topic of a unit, or of one that uses it.
type nearness struct {
	topic    Topic
	indirect bool
}

func (p *Program) topics() []nearness {
	// A unit that uses more than this is a hub, and what it uses has little to do with its topic.
	const mostUses = 40
	var patterns []query.Pattern
	var topics []Topic
	for _, entry := range topicWords {
		for _, word := range entry.words {
			patterns, topics = append(patterns, query.Literal(word)), append(topics, entry.topic)
		}
	}
	near := make([]nearness, len(p.units))
	for i, matches := range slices.Backward(p.build.Search(p.build.Basis(), patterns, query.KeepAll)) {
		for _, match := range matches.First {
			for _, u := range p.form.holders(match.Location) {
				// A unit that uses nothing is a table, which names every subject.
				if !match.InSentence() && len(p.units[u].uses) > 0 {
					near[u] = nearness{topic: topics[i]}
				}
			}
		}
	}
	for u, user := range p.units {
		if near[u].topic == "" || near[u].indirect || len(user.uses) > mostUses {
			continue
		}
		for _, used := range user.uses {
			if used != none && near[used].topic == "" {
				near[used] = nearness{near[u].topic, true}
			}
		}
	}
	return near
}

// rank puts first a change that itself names a topic, then one in a small function on a topic, in one
// that such a function uses, and in a large one. Within each, a change that says more comes first.
func rank(changed []string, near nearness, size int) (Topic, int) {
	const step, largeFunction = 100, 150
	says := 0
	for _, feature := range changed {
		says = max(says, telling(feature))
	}
	for _, entry := range topicWords {
		for _, feature := range changed {
			if !strings.Contains(feature, " ") && slices.ContainsFunc(entry.words, func(word string) bool { return strings.Contains(feature, word) }) {
				return entry.topic, 4*step + says
			}
		}
	}
	switch {
	case near.topic == "":
		return "", says
	case size > largeFunction:
		return "", step + says
	case near.indirect:
		return near.topic, 2*step + says
	}
	return near.topic, 3*step + says
}
