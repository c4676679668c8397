package drift

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ccassay/finders/old"
)

const (
	headerStart = "x-anthropic-billing-header: cc_version="
	// maxRequest is twice what the Messages API accepts.
	maxRequest = 64 << 20
)

// Input is the text that a conversation hashes, or a request that it sent.
type Input struct {
	text    string
	request *request
}

// request is what matters here of a Messages API request.
type request struct {
	// header is the billing block, if there is one.
	header string
	blocks []block
}

// block is one text in a user message.
type block struct{ place, text string }

// TextInput is a text that is hashed as it is.
func TextInput(text string) Input { return Input{text: text} }

// ReadInput takes an argument that is a file holding a request body, such a body itself, or else plain text.
func ReadInput(argument string) (Input, error) {
	info, err := os.Stat(argument)
	if err == nil && !info.IsDir() {
		return readRequestFile(argument)
	}
	if strings.HasSuffix(strings.ToLower(argument), ".json") && !strings.ContainsAny(argument, " \n") {
		return Input{}, fmt.Errorf("%s looks like a file name, but there is no such file", argument)
	}
	if body := strings.TrimSpace(argument); strings.HasPrefix(body, "{") && strings.Contains(body, `"messages"`) {
		return parseRequest([]byte(body))
	}
	return TextInput(argument), nil
}

func readRequestFile(name string) (Input, error) {
	file, err := os.Open(name)
	if err != nil {
		return Input{}, err
	}
	defer file.Close()
	body, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxRequest+1))
	if err != nil {
		return Input{}, err
	}
	if len(body) > maxRequest {
		return Input{}, fmt.Errorf("%s is over the limit of %d MiB for a request", name, maxRequest>>20)
	}
	input, err := parseRequest(body)
	if err != nil {
		return Input{}, fmt.Errorf("%s: %w", name, err)
	}
	return input, nil
}

func parseRequest(body []byte) (Input, error) {
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(body[:max(fault.Offset-1, 0)], []byte("\n"))
		return Input{}, fmt.Errorf("the request body is not valid JSON: line %d: %w", line, fault)
	}
	messages := gjson.GetBytes(body, "messages")
	if !messages.IsArray() {
		return Input{}, errors.New("the JSON has no messages array, so it is not the body of a Messages API request")
	}
	var r request
	for _, system := range textsOf(gjson.GetBytes(body, "system"), "system") {
		if strings.HasPrefix(system.text, headerStart) && r.header == "" {
			r.header, _, _ = strings.Cut(system.text, "\n")
		}
	}
	for i, message := range messages.Array() {
		if message.Get("role").Str == "user" {
			r.blocks = append(r.blocks, textsOf(message.Get("content"), fmt.Sprintf("messages[%d].content", i))...)
		}
	}
	return Input{request: &r}, nil
}

// textsOf reads content that is a string or a list of blocks.
func textsOf(content gjson.Result, place string) []block {
	if content.Type == gjson.String {
		return []block{{place, content.Str}}
	}
	var blocks []block
	for i, item := range content.Array() {
		if item.Get("type").Str == "text" {
			blocks = append(blocks, block{fmt.Sprintf("%s[%d]", place, i), item.Get("text").Str})
		}
	}
	return blocks
}

func (p predictor) given(input Input) (Conversation, error) {
	r := input.request
	if r == nil {
		return p.hash("the given text", input.text), nil
	}
	blocks := p.likeliestFirst(r.blocks)
	if r.header == "" {
		if len(blocks) == 0 {
			return Conversation{}, errors.New("a request has neither a billing header nor any text from the user")
		}
		return p.hash(blocks[0].place+" (presumably: the request has no billing header)", blocks[0].text), nil
	}
	sent, _, _ := strings.Cut(strings.TrimPrefix(r.header, headerStart), ";")
	if !strings.HasPrefix(sent, p.hashing.Version+".") {
		return Conversation{}, fmt.Errorf("a request has cc_version=%s, so it was not sent by %s; name the release that sent it", sent, p.hashing.Version)
	}
	conversation := Conversation{Hashed: "unknown: no text in the request gives this suffix", Value: &sent}
	if i := slices.IndexFunc(blocks, func(b block) bool { return p.hashing.Recipe.Value(p.hashing.Version, b.text) == sent }); i >= 0 {
		conversation = p.hash(blocks[i].place, blocks[i].text)
	}
	conversation.Header = &r.header
	return conversation, nil
}

// likeliestFirst moves back the blocks that this release would not have hashed, since several can give one suffix.
func (p predictor) likeliestFirst(blocks []block) []block {
	var likely, rest []block
	for _, b := range blocks {
		addedAfterHashing := strings.HasPrefix(b.text, "<available-deferred-tools>")
		if addedAfterHashing || p.hashing.Messages != old.MergedMessages && strings.HasPrefix(b.text, "<system-reminder>") {
			rest = append(rest, b)
		} else {
			likely = append(likely, b)
		}
	}
	return append(likely, rest...)
}
