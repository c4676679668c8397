package continuity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/finders/recording"
	"ccassay/internal/messages"
	"ccassay/internal/quote"
)

// lookback is the number of positions before a mark in which the API looks for an earlier one.
const lookback = 20

const shortText = 200

func size(blocks []messages.Block) (bytes int) {
	for _, block := range blocks {
		bytes += len(block.JSON)
	}
	return bytes
}

// markedUpTo counts the blocks up to the last one with a cache mark.
func markedUpTo(blocks []messages.Block) int {
	for i, block := range slices.Backward(blocks) {
		if block.CacheTTL != "" {
			return i + 1
		}
	}
	return 0
}

// field returns a member of the body, or of one of its objects, as JSON.
func field(s *sent, path string) string {
	name, inner, isInner := strings.Cut(path, ".")
	if isInner {
		return gjson.Get(s.parsed.Fields[name], inner).Raw
	}
	return s.parsed.Fields[name]
}

// changedSettings returns the paths, besides the model and the prefix, that are part of the cache's key and differ.
func changedSettings(a, b *sent) []string {
	return slices.DeleteFunc([]string{"speed", "thinking.type", "thinking.budget_tokens", "tool_choice", "output_config.effort"},
		func(path string) bool { return field(a, path) == field(b, path) })
}

func valueDiff(before, after string) string {
	return "-" + quote.Shorten(cmp.Or(before, "(none)"), shortText) + "\n+" + quote.Shorten(cmp.Or(after, "(none)"), shortText)
}

// cacheBreaks compares each part by itself, or one fault would hide the next.
func cacheBreaks(parent, child *sent) (breaks []Break) {
	if parent.Model != child.Model {
		return []Break{{Kind: recording.BreakModel, Place: "model", What: "the model changes", Diff: valueDiff(parent.Model, child.Model)}}
	}
	left := parent.cached
	for _, part := range []struct {
		kind          recording.BreakKind
		what          string
		before, after []messages.Block
	}{
		{recording.BreakTools, "the tools change", parent.parsed.LoadedTools(), child.parsed.LoadedTools()},
		{recording.BreakSystem, "the system prompt changes", parent.parsed.System, child.parsed.System},
		{recording.BreakMessages, "", parent.parsed.Messages, child.parsed.Messages},
	} {
		cached := part.before[:max(min(left, len(part.before)), 0)]
		left -= len(part.before)
		change := messages.FirstChange(cached, part.after)
		if change == nil && left > 0 && len(part.after) > len(cached) {
			change = &messages.Change{After: part.after[len(cached)]} // what is added here moves all that was cached after it
		}
		if change != nil {
			breaks = append(breaks, changeBreak(part.kind, part.what, part.before, part.after, change))
		}
	}
	for _, path := range changedSettings(parent, child) {
		breaks = append(breaks, Break{Kind: recording.BreakSetting, Place: path, What: path + " changes", Diff: valueDiff(field(parent, path), field(child, path))})
	}
	if len(breaks) > 0 || parent.cached == 0 || child.cached == 0 {
		return breaks
	}
	return markBreaks(parent, child)
}

func changeBreak(kind recording.BreakKind, what string, before, after []messages.Block, change *messages.Change) Break {
	lacks := func(tools []messages.Block, tool messages.Block) bool {
		return tool.Place != "" && !slices.ContainsFunc(tools, func(other messages.Block) bool { return other.Name == tool.Name })
	}
	// A tool that comes or goes moves the others, which a diff should not show as changed.
	detail := ""
	switch isTools := kind == recording.BreakTools; {
	case isTools && lacks(before, change.After):
		change.Before, detail = messages.Block{}, quote.Title(change.After.Name)+" is added"
	case isTools && lacks(after, change.Before):
		change.After, detail = messages.Block{}, quote.Title(change.Before.Name)+" is removed"
	case isTools:
		detail = quote.Title(cmp.Or(change.Before.Name, change.After.Name))
	case kind == recording.BreakMessages:
		what = "the messages change " + landmark(before, change.Before.Message)
	}
	return Break{Kind: kind, Place: cmp.Or(change.Before.Place, change.After.Place), What: what, Detail: detail, Diff: change.Diff()}
}

// landmark places a message among the replies, which are the same in every release.
func landmark(blocks []messages.Block, message int) string {
	replies := 0
	for i, block := range blocks {
		if block.Message < message && block.Role == "assistant" && (i == 0 || blocks[i-1].Message != block.Message) {
			replies++
		}
	}
	if replies == 0 {
		return "before the first reply"
	}
	return fmt.Sprintf("after reply %d", replies)
}

// markBreaks judges the marks of a request whose prefix is whole.
func markBreaks(parent, child *sent) []Break {
	written, last := parent.prefix[parent.cached-1], child.prefix[child.cached-1]
	switch {
	case !child.reaches(parent.cached) && last.Role != "":
		return []Break{{Kind: recording.BreakLookback, Place: written.Place, What: "no cache mark is near enough to the last one", Diff: valueDiff(written.Place, last.Place)}}
	case written.CacheTTL == "1h" && last.CacheTTL != "1h":
		return []Break{{Kind: recording.BreakTTL, Place: last.Place, What: "the cache's lifetime is shortened", Diff: valueDiff(written.CacheTTL, last.CacheTTL)}}
	}
	return nil
}

// reaches reports whether the request has a mark from which the API finds an entry of that many blocks.
// A run of tool calls, or of their results, counts as one position.
func (s *sent) reaches(blocks int) bool {
	positions := 0
	for i := blocks - 1; i < len(s.prefix) && positions < lookback; i++ {
		if s.prefix[i].CacheTTL != "" {
			return true
		}
		if i+1 < len(s.prefix) && (s.prefix[i+1].Call == "" || s.prefix[i+1].Type != s.prefix[i].Type) {
			positions++
		}
	}
	return false
}

// readable returns the bytes of the longest prefix of a request that some earlier one left in the cache.
func (p *play) readable(child *sent) int {
	longest := 0
	for _, earlier := range p.requests {
		if earlier.Error != 0 || earlier.Model != child.Model {
			continue
		}
		usable := earlier.prefix[:messages.Shared(earlier.prefix, child.prefix)]
		if changed := changedSettings(earlier, child); len(changed) > 0 {
			// Speed is part of the key from the system prompt on, and the others from the messages on.
			kept := len(earlier.prefix) - len(earlier.parsed.Messages)
			if changed[0] == "speed" {
				kept -= len(earlier.parsed.System)
			}
			usable = usable[:min(len(usable), kept)]
		}
		entry := markedUpTo(usable)
		for entry > longest && !child.reaches(entry) {
			entry = markedUpTo(usable[:entry-1])
		}
		longest = max(longest, entry)
	}
	return size(child.prefix[:longest])
}

// ownBreaks returns what is wrong with a request whatever came before it.
func ownBreaks(s *sent) (breaks []Break) {
	violations := s.parsed.Violations()
	if at := slices.IndexFunc(s.parsed.Messages, isAlteredThinking); at >= 0 {
		violations = append(violations, messages.Violation{Rule: "thinking that was altered", Block: s.parsed.Messages[at]})
	}
	for _, v := range violations {
		breaks = append(breaks, Break{Kind: recording.BreakInvalid, Place: v.Block.Place, What: "the API would refuse " + v.Rule, Diff: v.Excerpt()})
	}
	if markedUpTo(s.parsed.Messages) == 0 {
		breaks = append(breaks, Break{Kind: recording.BreakUnmarked, Place: "messages", What: "no message has a cache mark", Lost: size(s.prefix[s.cached:])})
	}
	return breaks
}

func isAlteredThinking(block messages.Block) bool {
	return block.Type == "thinking" && gjson.Get(block.JSON, "signature").Str != recording.Signature(block.Text)
}

func lostReply(child *sent) Break {
	end := child.parsed.Messages
	var shown []string
	for _, block := range end[max(len(end)-3, 0):] {
		shown = append(shown, " "+block.Place+" "+block.Role+": "+quote.Title(cmp.Or(block.Text, block.JSON)))
	}
	return Break{Kind: recording.BreakHistory, Place: "messages", What: "the last reply is gone", Diff: fmt.Sprintf("-the reply to request %d\n%s", child.Follows, strings.Join(shown, "\n"))}
}
