// Package messages is the one model of a request to the Messages API: its blocks, in the order in which the prompt cache reads them.
package messages

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/internal/quote"
)

const (
	billingPrefix = "x-anthropic-billing-header:"
	cacheMark     = "cache_control"
	maxBlocks     = 100_000
	maxRoleBytes  = 32
)

// Request is one call of the Messages API, as the blocks that make up its cache prefix.
type Request struct {
	// Body is the JSON as it was sent.
	Body  string
	Model string
	// Billing is what follows the name in the billing block, which System leaves out.
	Billing                 string
	Tools, System, Messages []Block
	Streamed                bool
}

// Block is one tool, one system block, or one content block of a message.
type Block struct {
	// Place is a path into the request, such as messages[0].content[2].
	Place string
	// Message indexes the request's messages, and Role is that message's.
	Message int
	Role    string
	// Settings is the message's other members, such as its effort, as JSON.
	Settings string
	Type     string
	// Text is the words of a text block or a tool result.
	Text string
	// Failed marks a tool result that is an error.
	Failed bool
	// JSON is the block with its keys in order and without its cache mark.
	JSON string
	// CacheTTL is the lifetime that the block's cache mark asks for, or empty without a mark.
	CacheTTL string
}

// Parse reads a request body.
func Parse(body []byte) (Request, error) {
	request := Request{Body: string(body)}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(body[:max(fault.Offset-1, 0)], []byte("\n"))
		return Request{}, fmt.Errorf("the request body is not valid JSON: line %d: %w", line, fault)
	}
	root := gjson.Parse(request.Body)
	messages := root.Get("messages")
	if !messages.IsArray() {
		return Request{}, errors.New("the JSON has no messages array, so it is not the body of a Messages API request")
	}
	request.Model, request.Streamed = root.Get("model").Str, root.Get("stream").Bool()

	room := maxBlocks
	request.Tools = parseBlocks(root.Get("tools"), "tools", &room)
	request.System = parseBlocks(root.Get("system"), "system", &room)
	if at := slices.IndexFunc(request.System, func(b Block) bool { return strings.HasPrefix(b.Text, billingPrefix) }); at >= 0 {
		request.Billing = strings.TrimSpace(request.System[at].Text[len(billingPrefix):])
		request.System = slices.Delete(request.System, at, at+1)
	}
	messages.ForEach(func(index, message gjson.Result) bool {
		request.Messages = append(request.Messages, parseMessage(message, int(index.Int()), &room)...)
		return room >= 0
	})
	if room < 0 {
		return Request{}, fmt.Errorf("a request has over %d blocks", maxBlocks)
	}
	return request, nil
}

func parseMessage(message gjson.Result, index int, room *int) []Block {
	role := message.Get("role").Str
	settings := canonical(message, "role", "content")
	blocks := parseBlocks(message.Get("content"), fmt.Sprintf("messages[%d].content", index), room)
	for i := range blocks {
		blocks[i].Message, blocks[i].Role, blocks[i].Settings = index, role[:min(len(role), maxRoleBytes)], settings
	}
	return blocks
}

// parseBlocks reads a list of blocks, or a string, which the API takes as one text block.
func parseBlocks(list gjson.Result, place string, room *int) []Block {
	if list.Type == gjson.String {
		list = gjson.Parse(`[{"type":"text","text":` + list.Raw + `}]`)
	}
	var blocks []Block
	list.ForEach(func(_, value gjson.Result) bool {
		blocks = append(blocks, parseBlock(value, fmt.Sprintf("%s[%d]", place, len(blocks))))
		*room--
		return *room >= 0
	})
	return blocks
}

func parseBlock(value gjson.Result, place string) Block {
	block := Block{Place: place, JSON: canonical(value)}
	value.ForEach(func(key, member gjson.Result) bool {
		switch key.Str {
		case cacheMark:
			if member.IsObject() {
				block.CacheTTL = cmp.Or(member.Get("ttl").Str, "5m")
			}
		case "type":
			block.Type = member.Str
		case "is_error":
			block.Failed = member.Bool()
		case "text", "content":
			block.Text = wordsOf(member)
		}
		return true
	})
	return block
}

// canonical spells an object with its keys in order and without its cache mark.
// Order inside a member, such as a tool's input, reaches the model and so is kept.
func canonical(object gjson.Result, without ...string) string {
	var members []string
	object.ForEach(func(key, member gjson.Result) bool {
		if key.Str != cacheMark && !slices.Contains(without, key.Str) {
			members = append(members, string(quote.AppendJSONString(nil, key.Str))+":"+member.Raw)
		}
		return true
	})
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

func wordsOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var words strings.Builder
	content.ForEach(func(_, part gjson.Result) bool {
		words.WriteString(part.Get("text").Str + "\n")
		return true
	})
	return words.String()
}

// Prefix returns every block, in the order in which the cache reads them.
// The model comes first, since each model has a cache of its own.
func (r Request) Prefix() []Block {
	return slices.Concat([]Block{{Place: "model", Text: r.Model, JSON: string(quote.AppendJSONString(nil, r.Model))}}, r.Tools, r.System, r.Messages)
}

// BillingFields returns the billing block's fields in order, each as name=value.
func (r Request) BillingFields() []string {
	return strings.FieldsFunc(r.Billing, func(c rune) bool { return c == ';' || c == ' ' })
}

// BillingField returns the value of one field of the billing block.
func (r Request) BillingField(name string) (string, bool) {
	for _, field := range r.BillingFields() {
		if value, ok := strings.CutPrefix(field, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// ToolResults returns the results of all tool calls so far, in order.
func (r Request) ToolResults() []Block {
	return slices.DeleteFunc(slices.Clone(r.Messages), func(b Block) bool { return b.Type != "tool_result" })
}
