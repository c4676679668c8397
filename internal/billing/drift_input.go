package billing

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ccassay/internal/messages"
)

const (
	headerStart = HeaderName + ": cc_version="
	// maxRequest is twice what the Messages API accepts.
	maxRequest = 64 << 20
)

// Input is the text that a conversation hashes, or a request that it sent.
type Input struct {
	text    string
	request *messages.Request
}

// TextInput is a text that is hashed as it is.
func TextInput(text string) Input { return Input{text: text} }

// ReadInput takes an argument that is a file holding a request body, such a body itself, or else plain text.
func ReadInput(argument string) (Input, error) {
	info, err := os.Stat(argument)
	if err == nil && !info.IsDir() {
		return readRequestFile(argument)
	}
	if looksLikeFileName(argument) {
		return Input{}, fmt.Errorf("%s looks like a file name, but there is no such file; to hash it as text, put it in a request body", argument)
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

// looksLikeFileName recognises a path or a name with an extension, which nobody types as a first prompt.
func looksLikeFileName(argument string) bool {
	if _, err := os.Stat(filepath.Dir(argument)); err == nil && strings.ContainsAny(argument, `/\`) && !strings.Contains(argument, "\n") && filepath.Dir(argument) != "/" && filepath.Dir(argument) != "." {
		return true
	}
	extension := strings.ToLower(filepath.Ext(argument))
	hasExtension := len(extension) > 1 && len(extension) <= len(".jsonl") && strings.Trim(extension[1:], "abcdefghijklmnopqrstuvwxyz") == ""
	isOneWord := !strings.ContainsAny(argument, " \n")
	isPath := strings.ContainsAny(argument[min(1, len(argument)):], `/\`)
	return isOneWord && (hasExtension || isPath)
}

func parseRequest(body []byte) (Input, error) {
	request, err := messages.Parse(body)
	return Input{request: &request}, err
}

func (p predictor) given(input Input) (Conversation, error) {
	r := input.request
	if r == nil {
		return p.hash("the given text", input.text), nil
	}
	blocks := p.likeliestFirst(r.Messages)
	if r.Billing == "" {
		if len(blocks) == 0 {
			return Conversation{}, errors.New("a request has neither a billing header nor any text from the user")
		}
		return p.hash(blocks[0].Place+" (presumably: the request has no billing header)", blocks[0].Text), nil
	}
	sent, _ := r.BillingField("cc_version")
	if !strings.HasPrefix(sent, p.hashing.Version+".") {
		return Conversation{}, fmt.Errorf("a request has cc_version=%s, so it was not sent by %s; name the release that sent it", sent, p.hashing.Version)
	}
	conversation := Conversation{Hashed: "unknown: no text in the request gives this suffix", Value: &sent}
	if i := slices.IndexFunc(blocks, func(b messages.Block) bool { return p.hashing.Recipe.Value(p.hashing.Version, b.Text) == sent }); i >= 0 {
		conversation = p.hash(blocks[i].Place, blocks[i].Text)
	}
	line, _, _ := strings.Cut(r.Billing, "\n")
	conversation.Header = new(HeaderName + ": " + line)
	return conversation, nil
}

// likeliestFirst keeps the user's texts, and moves back those that this release would not have hashed, since several can give one suffix.
func (p predictor) likeliestFirst(blocks []messages.Block) []messages.Block {
	var likely, rest []messages.Block
	for _, b := range blocks {
		if b.Role != "user" || b.Type != "text" {
			continue
		}
		addedAfterHashing := strings.HasPrefix(b.Text, "<available-deferred-tools>")
		if addedAfterHashing || p.hashing.Messages != MergedMessages && strings.HasPrefix(b.Text, "<system-reminder>") {
			rest = append(rest, b)
		} else {
			likely = append(likely, b)
		}
	}
	return append(likely, rest...)
}
