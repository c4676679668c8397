package messages

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"ccassay/internal/quote"
)

const maxMarks = 4

// Violation is a reason for which the API would refuse a request.
type Violation struct {
	// Rule names what is wrong, such as "a blank text block".
	Rule  string
	Block Block
}

// Excerpt shows the block where it is at fault.
func (v Violation) Excerpt() string {
	const margin = 60
	at := max(loneSurrogate(v.Block.JSON), 0)
	return " " + v.Block.Place + " " + v.Block.Role + "\n " + quote.Excerpt([]byte(v.Block.JSON), at, at+margin, margin)
}

// Violations holds a request to the API's published rules, and gives the first block that breaks each.
func (r Request) Violations() []Violation {
	var found []Violation
	report := func(rule string, block Block) {
		if !slices.ContainsFunc(found, func(v Violation) bool { return v.Rule == rule }) {
			found = append(found, Violation{rule, block})
		}
	}
	r.checkMarks(report)
	r.checkTools(report)
	r.checkCalls(report)
	r.checkServerCalls(report)
	r.checkRoles(report)
	for _, blocks := range [][]Block{r.Tools, r.System, r.Messages} {
		for i, block := range blocks {
			if loneSurrogate(block.JSON) >= 0 {
				report("half of a surrogate pair", block)
			}
			// Releases keep this one on purpose, since the thinking around it must not be altered.
			partsThinking := i > 0 && i+1 < len(blocks) && blocks[i-1].IsThinking() && blocks[i+1].IsThinking()
			if block.Type == "text" && strings.TrimSpace(block.Text) == "" && !partsThinking {
				report("a blank text block", block)
			}
		}
	}
	return found
}

// IsThinking reports a block of thinking, whether redacted or not.
func (b Block) IsThinking() bool { return b.Type == "thinking" || b.Type == "redacted_thinking" }

func (r Request) checkMarks(report func(string, Block)) {
	marks := r.Marks()
	for i, mark := range marks {
		switch {
		case i == maxMarks:
			report("more than four cache marks", mark)
		case mark.IsThinking():
			report("a cache mark on thinking", mark)
		case i > 0 && mark.CacheTTL == "1h" && marks[i-1].CacheTTL == "5m":
			report("a 1h cache mark after a 5m one", mark)
		}
	}
}

func (r Request) checkTools(report func(string, Block)) {
	defined := map[string]bool{}
	for _, tool := range r.Tools {
		if defined[tool.Name] && tool.Name != "" {
			report("two tools of one name", tool)
		}
		defined[tool.Name] = true
	}
	for _, block := range r.Messages {
		if block.Type != "tool_result" || !strings.Contains(block.JSON, `"tool_reference"`) {
			continue
		}
		for _, name := range gjson.Get(block.JSON, `content.#(type=="tool_reference")#.tool_name`).Array() {
			if !defined[name.Str] {
				report("a reference to a tool that is not defined", block)
			}
		}
	}
}

// checkCalls sees that the message after each call opens with its result. The API joins neighbouring messages of one role.
func (r Request) checkCalls(report func(string, Block)) {
	seen, open := map[string]bool{}, map[string]Block{}
	var inOrder []Block
	closeTurn := func() {
		for _, call := range inOrder {
			if _, unanswered := open[call.Call]; unanswered {
				report("a tool call without its result", call)
			}
		}
		inOrder = nil
		clear(open)
	}
	for i, block := range r.Messages {
		continuesReply := block.Role == "assistant" && i > 0 && r.Messages[i-1].Role == "assistant"
		if block.Type != "tool_result" && !continuesReply {
			closeTurn()
		}
		switch _, expected := open[block.Call]; {
		case block.Type == "tool_use" && seen[block.Call]:
			report("two tool calls with one id", block)
		case block.Type == "tool_use":
			seen[block.Call], open[block.Call], inOrder = true, block, append(inOrder, block)
		case block.Type == "tool_result" && !expected:
			report("a tool result without its call", block)
		case block.Type == "tool_result":
			delete(open, block.Call)
		}
	}
	closeTurn()
}

// checkServerCalls pairs the calls of tools that the API runs itself. Such a result can come a turn later than its call.
func (r Request) checkServerCalls(report func(string, Block)) {
	open := map[string]bool{}
	for _, block := range r.Messages {
		isResult := strings.HasSuffix(block.Type, "_tool_result")
		if isResult && !open[block.Call] {
			report("a server tool's result without its call", block)
		}
		if isResult || strings.HasSuffix(block.Type, "_tool_use") {
			open[block.Call] = !isResult
		}
	}
	// While only results follow it, the server is still to answer.
	prompted := false
	for _, block := range slices.Backward(r.Messages) {
		prompted = prompted || block.Role == "user" && block.Type != "tool_result"
		if prompted && open[block.Call] {
			report("a server tool's call without its result", block)
		}
	}
}

func (r Request) checkRoles(report func(string, Block)) {
	filled := make([]bool, len(r.Roles))
	for _, block := range r.Messages {
		filled[min(block.Message, len(filled)-1)] = true
	}
	for i, role := range r.Roles {
		message, isLast := Block{Place: "messages[" + strconv.Itoa(i) + "]", Message: i, Role: role}, i+1 == len(r.Roles)
		switch {
		case !filled[i] && (role == "user" || role == "assistant" && !isLast):
			report("an empty message", message)
		case filled[i] && role == "system" && (i == 0 || r.Roles[i-1] == "assistant" || !isLast && r.Roles[i+1] == "user"):
			report("a system message that is not between the user and the assistant", message)
		}
	}
}

// loneSurrogate returns the offset of one, or -1. It looks at the JSON as it was sent, since decoding hides the fault.
func loneSurrogate(encoded string) int {
	const escapeLength = len(`\ud83d`)
	unit := func(at int) rune {
		if !strings.HasPrefix(encoded[min(at, len(encoded)):], `\u`) || at+escapeLength > len(encoded) {
			return 0
		}
		code, _ := strconv.ParseUint(encoded[at+len(`\u`):at+escapeLength], 16, 16)
		return rune(code)
	}
	if !strings.Contains(encoded, `\ud`) && !strings.Contains(encoded, `\uD`) {
		return -1
	}
	for at := 0; at < len(encoded); at++ {
		if encoded[at] != '\\' {
			continue
		}
		first := unit(at)
		switch {
		case !utf16.IsSurrogate(first):
			at++ // past the escaped character, which may be a backslash
		case utf16.DecodeRune(first, unit(at+escapeLength)) == unicode.ReplacementChar:
			return at
		default:
			at += 2*escapeLength - 1
		}
	}
	return -1
}
