package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Reply is one scripted response: text, tool calls, or both.
type Reply struct {
	Text string
	// Calls are made in parallel.
	Calls []Call
	// Delay holds the reply back, as a model's thinking does.
	Delay time.Duration
}

// Call asks the release to use a tool.
type Call struct {
	Tool string
	// Input is a JSON object.
	Input string
}

// Say is a reply that ends the turn.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls tools.
func Use(calls ...Call) Reply { return Reply{Calls: calls} }

// Read reads a whole file.
func Read(path string) Call {
	return Call{Tool: "Read", Input: fmt.Sprintf(`{"file_path":%s}`, jsonString(path))}
}

// Write writes a whole file.
func Write(path, content string) Call {
	return Call{Tool: "Write", Input: fmt.Sprintf(`{"file_path":%s,"content":%s}`, jsonString(path), jsonString(content))}
}

// Edit replaces one piece of a file.
func Edit(path, before, after string) Call {
	return Call{Tool: "Edit", Input: fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s}`, jsonString(path), jsonString(before), jsonString(after))}
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// contentBlock is one block of a response, whole and in the two parts that a stream sends.
type contentBlock struct{ whole, opening, delta string }

func (r Reply) blocks(id string) []contentBlock {
	var blocks []contentBlock
	if r.Text != "" {
		const text = `{"type":%q,"text":%s}`
		blocks = append(blocks, contentBlock{
			whole:   fmt.Sprintf(text, "text", jsonString(r.Text)),
			opening: fmt.Sprintf(text, "text", `""`),
			delta:   fmt.Sprintf(text, "text_delta", jsonString(r.Text)),
		})
	}
	for i, call := range r.Calls {
		const use = `{"type":"tool_use","id":"toolu_%s_%d","name":%s,"input":%s}`
		blocks = append(blocks, contentBlock{
			whole:   fmt.Sprintf(use, id, i, jsonString(call.Tool), call.Input),
			opening: fmt.Sprintf(use, id, i, jsonString(call.Tool), "{}"),
			delta:   fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, jsonString(call.Input)),
		})
	}
	return blocks
}

// send answers a request. A release joins messages that share an id, so each reply needs its own.
func (r Reply) send(w http.ResponseWriter, request Request, id string) {
	const usage = `"usage":{"input_tokens":10,"cache_creation_input_tokens":0,"cache_read_input_tokens":0,"output_tokens":10}`
	message := func(content, stopReason string) string {
		return fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[%s],"stop_reason":%s,"stop_sequence":null,%s}`,
			id, jsonString(request.Model), content, stopReason, usage)
	}
	stopReason := `"end_turn"`
	if len(r.Calls) > 0 {
		stopReason = `"tool_use"`
	}
	w.Header().Set("Request-Id", "req_"+id)
	if !request.Streamed {
		var content []string
		for _, block := range r.blocks(id) {
			content = append(content, block.whole)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, message(strings.Join(content, ","), stopReason))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(name, fields string) {
		_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fields)
	}
	event("message_start", `,"message":`+message("", "null"))
	for i, block := range r.blocks(id) {
		index := fmt.Sprintf(`,"index":%d`, i)
		event("content_block_start", index+`,"content_block":`+block.opening)
		event("content_block_delta", index+`,"delta":`+block.delta)
		event("content_block_stop", index)
	}
	event("message_delta", `,"delta":{"stop_reason":`+stopReason+`,"stop_sequence":null},`+usage)
	event("message_stop", "")
}
