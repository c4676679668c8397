package messages

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/internal/quote"
)

// Parse reads a request body.
func Parse(body []byte) (Request, error) { return new(Parser).Parse(body) }

// Parser reads the requests of a conversation, which mostly repeat each other. It parses each
// repeated part once, so its requests share their blocks. It is not safe for concurrent use.
type Parser struct {
	parsed map[part][]Block
}

// part is the JSON of the tools, of the system prompt or of one message, and its place.
type part struct{ place, raw string }

// Parse reads a request body.
func (p *Parser) Parse(body []byte) (Request, error) {
	if json.Valid(body) {
		return p.Reparse(body)
	}
	fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage)))
	line := 1 + bytes.Count(body[:max(fault.Offset-1, 0)], []byte("\n"))
	return Request{}, fmt.Errorf("the request body is not valid JSON: line %d: %w", line, fault)
}

// Reparse is Parse without the test of the syntax, which takes most of its time. It suits a body that passed once.
func (p *Parser) Reparse(body []byte) (Request, error) {
	request := Request{Body: string(body), Fields: map[string]string{}}
	room, hasMessages := maxBlocks, false
	gjson.Parse(request.Body).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "model":
			request.Model = value.Str
		case "tools":
			request.Tools = p.once(part{key.Str, value.Raw}, &room, func() []Block { return parseBlocks(value, key.Str, room) })
		case "system":
			request.System = p.once(part{key.Str, value.Raw}, &room, func() []Block { return parseBlocks(value, key.Str, room) })
		case "messages":
			hasMessages = value.IsArray()
			p.addMessages(&request, value, &room)
		default:
			request.Fields[key.Str] = value.Raw
		}
		return true
	})
	if !hasMessages {
		return Request{}, errors.New("the JSON has no messages array, so it is not the body of a Messages API request")
	}
	if room < 0 {
		return Request{}, fmt.Errorf("a request has over %d blocks", maxBlocks)
	}
	request.takeBilling()
	// A mark on the request as a whole stands for one on its last block.
	if mark := gjson.Parse(request.Fields[cacheMark]); mark.IsObject() && len(request.Messages) > 0 {
		last := &request.Messages[len(request.Messages)-1]
		last.CacheTTL, last.Mark = lifetimeOf(mark), mark.Raw
	}
	return request, nil
}

func (p *Parser) once(key part, room *int, parse func() []Block) []Block {
	blocks, known := p.parsed[key]
	if !known {
		if p.parsed == nil {
			p.parsed = map[part][]Block{}
		}
		blocks = parse()
		p.parsed[key] = blocks
	}
	*room -= max(len(blocks), 1)
	return blocks
}

func (r *Request) takeBilling() {
	at := slices.IndexFunc(r.System, func(b Block) bool { return strings.HasPrefix(b.Text, billingPrefix) })
	if at >= 0 {
		r.Billing = strings.TrimSpace(r.System[at].Text[len(billingPrefix):])
	}
	if at == 0 {
		r.System = r.System[1:]
	}
}

func (p *Parser) addMessages(request *Request, list gjson.Result, room *int) {
	list.ForEach(func(_, message gjson.Result) bool {
		index, role := len(request.Roles), message.Get("role").Str
		role = role[:min(len(role), maxRoleBytes)]
		place := "messages[" + strconv.Itoa(index) + "].content"
		request.Roles = append(request.Roles, role)
		request.Messages = append(request.Messages, p.once(part{place, message.Raw}, room, func() []Block {
			blocks, settings := parseBlocks(message.Get("content"), place, *room), canonical(message, "role", "content")
			for i := range blocks {
				blocks[i].Message, blocks[i].Role, blocks[i].Settings = index, role, settings
			}
			return blocks
		})...)
		return *room >= 0
	})
}

// parseBlocks reads a list of blocks, or a string, which the API takes as one text block. It stops one block past room.
func parseBlocks(list gjson.Result, place string, room int) []Block {
	if list.Type == gjson.String {
		list = gjson.Parse(`[{"type":"text","text":` + list.Raw + `}]`)
	}
	var blocks []Block
	list.ForEach(func(_, value gjson.Result) bool {
		blocks = append(blocks, parseBlock(value, place+"["+strconv.Itoa(len(blocks))+"]"))
		return len(blocks) <= room
	})
	return blocks
}

func parseBlock(value gjson.Result, place string) Block {
	block := Block{Place: place, JSON: canonical(value)}
	value.ForEach(func(key, member gjson.Result) bool {
		switch key.Str {
		case cacheMark:
			if member.IsObject() {
				block.CacheTTL, block.Mark = lifetimeOf(member), member.Raw
			}
		case "type":
			block.Type = member.Str
		case "name":
			block.Name = member.Str
		case "id", "tool_use_id":
			block.Call = member.Str
		case "is_error":
			block.Failed = member.Bool()
		case "defer_loading":
			block.Deferred = member.Bool()
		case "text", "content", "thinking", "description":
			block.Text = wordsOf(member)
		}
		return true
	})
	return block
}

func lifetimeOf(mark gjson.Result) string { return cmp.Or(mark.Get("ttl").Str, "5m") }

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
