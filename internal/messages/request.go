// Package messages is the one model of a request to the Messages API: its blocks, in the order in which the prompt cache reads them.
package messages

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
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
	// Billing is what follows the name in the billing block. System leaves that block out where it comes first, as the API does.
	Billing                 string
	Tools, System, Messages []Block
	// Roles has the role of each message, even of one without blocks.
	Roles []string
	// Fields holds the body's other members, as JSON.
	Fields map[string]string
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
	// Name is that of a tool, or of the tool that is called.
	Name string
	// Call is the id of a tool call, in the call and in its result.
	Call string
	// Text is the words of a text block, of thinking, of a tool result or of a tool's description.
	Text string
	// Failed marks a tool result that is an error.
	Failed bool
	// Deferred marks a tool that is loaded on demand, and so is outside the prefix.
	Deferred bool
	// JSON is the block with its keys in order and without its cache mark.
	JSON string
	// CacheTTL is the lifetime that the block's cache mark asks for, or empty without a mark.
	CacheTTL string
	// Mark is that mark, as JSON.
	Mark string
}

// Prefix returns the blocks that the cache holds, in the order in which it reads them.
func (r Request) Prefix() []Block { return slices.Concat(r.LoadedTools(), r.System, r.Messages) }

// LoadedTools returns the tools that are not deferred.
func (r Request) LoadedTools() []Block {
	return slices.DeleteFunc(slices.Clone(r.Tools), func(b Block) bool { return b.Deferred })
}

// Offers reports whether the request defines a tool of that name.
func (r Request) Offers(tool string) bool {
	return slices.ContainsFunc(r.Tools, func(b Block) bool { return b.Name == tool })
}

// Marks returns the blocks that carry a cache mark, in order.
func (r Request) Marks() []Block {
	return slices.DeleteFunc(slices.Concat(r.Tools, r.System, r.Messages), func(b Block) bool { return b.CacheTTL == "" })
}

// Betas returns the sorted names in a request's anthropic-beta header and, as with Bedrock, in its body.
func (r Request) Betas(header map[string]string) []string {
	betas := strings.FieldsFunc(header["anthropic-beta"], func(c rune) bool { return c == ',' || c == ' ' })
	for _, beta := range gjson.Parse(r.Fields["anthropic_beta"]).Array() {
		betas = append(betas, beta.Str)
	}
	return slices.Compact(slices.Sorted(slices.Values(betas)))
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
