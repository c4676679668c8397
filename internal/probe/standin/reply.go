package standin

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/smithy-go/eventstream"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
)

const statusOverloaded = 529

// response is a reply on its way to one request.
type response struct {
	scenario.Reply
	serial  int
	model   string
	streams bool
	// sent is called, under the server's lock, once all that will be sent has been.
	sent func()
}

// isQuotable reports a reply that a release has no reason to drop: one with words or a call.
func (r response) isQuotable() bool {
	return slices.ContainsFunc(r.Content(), func(b scenario.Block) bool { return b.Call != "" || b.Say != nil && strings.TrimSpace(*b.Say) != "" })
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // a string always encodes
	return string(encoded)
}

// contentBlock is one block of a response, whole and in the parts that a stream sends.
type contentBlock struct {
	whole, opening string
	deltas         []string
}

func contentOf(block scenario.Block, id string) contentBlock {
	switch {
	case block.Say != nil:
		const text = `{"type":%q,"text":%s}`
		words := jsonString(*block.Say)
		return contentBlock{fmt.Sprintf(text, "text", words), fmt.Sprintf(text, "text", `""`), []string{fmt.Sprintf(text, "text_delta", words)}}
	case block.Think != nil:
		const thinking = `{"type":"thinking","thinking":%s,"signature":%q}`
		words, signature := jsonString(*block.Think), recording.Signature(*block.Think)
		return contentBlock{fmt.Sprintf(thinking, words, signature), fmt.Sprintf(thinking, `""`, ""), []string{
			`{"type":"thinking_delta","thinking":` + words + `}`, `{"type":"signature_delta","signature":"` + signature + `"}`,
		}}
	case block.Redacted:
		whole := `{"type":"redacted_thinking","data":"` + recording.Signature(id) + `"}`
		return contentBlock{whole: whole, opening: whole}
	}
	const use = `{"type":"tool_use","id":%q,"name":%s,"input":%s}`
	return contentBlock{
		fmt.Sprintf(use, id, jsonString(block.Call), block.Input), fmt.Sprintf(use, id, jsonString(block.Call), "{}"),
		[]string{`{"type":"input_json_delta","partial_json":` + jsonString(string(block.Input)) + `}`},
	}
}

func (r response) usage() string {
	return fmt.Sprintf(`"usage":{"input_tokens":10,"cache_creation_input_tokens":0,"cache_read_input_tokens":%d,"output_tokens":10}`, r.CacheRead)
}

// message needs an id of its own for each reply, since a release joins messages that share one.
func (r response) message(content, stopReason string) string {
	return fmt.Sprintf(`{"id":"msg_standin_%d","type":"message","role":"assistant","model":%s,"content":[%s],"stop_reason":%s,"stop_sequence":null,%s}`,
		r.serial, jsonString(r.model), content, stopReason, r.usage())
}

func (r response) stopReason() string {
	if slices.ContainsFunc(r.Content(), func(b scenario.Block) bool { return b.Call != "" }) {
		return jsonString(cmp.Or(r.Stop, "tool_use"))
	}
	return jsonString(cmp.Or(r.Stop, "end_turn"))
}

// send answers a request. It calls sent before the release can have seen the end of the reply.
func (r response) send(ctx context.Context, w http.ResponseWriter, to endpoint, sent func()) {
	w.Header().Set("Request-Id", fmt.Sprintf("req_standin_%d", r.serial))
	var blocks []contentBlock
	for i, block := range r.Content() {
		blocks = append(blocks, contentOf(block, callID(r.serial, i)))
	}
	switch {
	case r.Status != 0:
		w.Header().Set("Retry-After", "0")
		refuse(w, r.Status, "the scenario refuses this request")
	case r.streams || to.streams:
		r.stream(streamTo(w, to.framed), blocks)
	case r.Cut == "":
		var content []string
		for _, block := range blocks {
			content = append(content, block.whole)
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprint(w, r.message(strings.Join(content, ","), r.stopReason()))
	}
	if r.Cut != "" {
		_ = http.NewResponseController(w).Flush() // the release may have left
	}
	sent()
	switch r.Cut {
	case scenario.CutStall:
		<-ctx.Done()
	case scenario.CutClose:
		// A client that gets the start and the end at once takes it for a failure to connect, and goes another way.
		const timeToRead = time.Second
		Pause(ctx, timeToRead)
		panic(http.ErrAbortHandler) // the way to make net/http drop a connection
	}
}

func (r response) stream(event func(name, fields string), blocks []contentBlock) {
	event("message_start", `,"message":`+r.message("", "null"))
	for i, block := range blocks {
		index := fmt.Sprintf(`,"index":%d`, i)
		isCut := r.Cut != "" && i == len(blocks)-1
		if isCut {
			block.deltas = block.deltas[:min(len(block.deltas), 1)]
		}
		event("content_block_start", index+`,"content_block":`+block.opening)
		for _, delta := range block.deltas {
			event("content_block_delta", index+`,"delta":`+delta)
		}
		if !isCut {
			event("content_block_stop", index)
		}
	}
	switch r.Cut {
	case "":
		event("message_delta", `,"delta":{"stop_reason":`+r.stopReason()+`,"stop_sequence":null},`+r.usage())
		event("message_stop", "")
	case scenario.CutError:
		event("error", ","+errorMember(statusOverloaded, "Overloaded"))
	}
}

// streamTo returns what writes one event: as a server-sent event or, for Bedrock, in a frame.
func streamTo(w http.ResponseWriter, framed bool) func(name, fields string) {
	if !framed {
		w.Header().Set("Content-Type", "text/event-stream")
		return func(name, fields string) {
			_, _ = fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fields)
		}
	}
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	encoder, headers := eventstream.NewEncoder(), eventstream.Headers{
		{Name: ":event-type", Value: eventstream.StringValue("chunk")},
		{Name: ":content-type", Value: eventstream.StringValue("application/json")},
		{Name: ":message-type", Value: eventstream.StringValue("event")},
	}
	return func(name, fields string) {
		event := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, `{"type":%q%s}`, name, fields))
		_ = encoder.Encode(w, eventstream.Message{Headers: headers, Payload: []byte(`{"bytes":"` + event + `"}`)}) // the release may have left
	}
}

func errorMember(status int, message string) string {
	kinds := map[int]string{
		http.StatusBadRequest: "invalid_request_error", http.StatusNotFound: "not_found_error",
		http.StatusTooManyRequests: "rate_limit_error", statusOverloaded: "overloaded_error",
	}
	return fmt.Sprintf(`"error":{"type":%q,"message":%s}`, cmp.Or(kinds[status], "api_error"), jsonString(message))
}

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"type":"error",%s}`, errorMember(status, message))
}
