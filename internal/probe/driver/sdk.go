package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"ccassay/finders/scenario"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
	"ccassay/internal/quote"
)

const (
	// A longer line is an echo of some large result, which the driver has no use for.
	maxLineBytes = 1 << 20
	maxEvents    = 256
	// grace is how long a prompt has to start its own turn after a turn that the release started by itself.
	grace = 3 * time.Second
)

// sdk speaks the protocol of the Agent SDK: a JSON object on each line, in both directions.
type sdk struct {
	*script
	input io.Writer
	// line is what has come of the current line.
	line []byte
	// events holds the messages that end a turn, answer a control request or make one.
	events chan gjson.Result
	// results counts the turns that have ended and not been waited for.
	results int
	deny    bool
}

func newSDK(shared *script) *sdk {
	return &sdk{script: shared, events: make(chan gjson.Result, maxEvents)}
}

func (*sdk) Flags() []string {
	return []string{"-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json", "--permission-prompt-tool", "stdio"}
}

func (d *sdk) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		d.line = append(d.line, piece[:min(len(piece), maxLineBytes-len(d.line))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		if kind := gjson.GetBytes(d.line, "type").Str; kind == "result" || kind == "control_response" || kind == "control_request" {
			select {
			case d.events <- gjson.ParseBytes(d.line):
			default: // a flood must not block the release's output
			}
		}
		d.line = d.line[:0]
	}
	return len(data), nil
}

func (d *sdk) Drive(ctx context.Context, process sandbox.Process) {
	d.input = process.Input
	if d.play(ctx, process, d) {
		process.Input.Close()
	}
}

func (d *sdk) send(line string) { _, _ = io.WriteString(d.input, line+"\n") } // the exit code tells of a release that has gone

func jsonString(text string) string { return string(quote.AppendJSONString(nil, text)) }

func (d *sdk) act(ctx context.Context, index int) {
	step := d.steps[index]
	d.deny = step.Deny
	switch {
	case step.Interrupt:
		d.control(ctx, index, `"interrupt"`)
	case step.Mode != "":
		d.control(ctx, index, `"set_permission_mode","mode":`+jsonString(step.Mode))
	case step.Model != "":
		d.control(ctx, index, `"set_model","model":`+jsonString(step.Model))
	case step.Prompt != "":
		content := jsonString(d.server.Expand(step.Prompt))
		if step.Image != "" {
			content = fmt.Sprintf(`[{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}},{"type":"text","text":%s}]`,
				base64.StdEncoding.EncodeToString([]byte(step.Image)), content)
		}
		d.send(`{"type":"user","message":{"role":"user","content":` + content + `},"parent_tool_use_id":null,"session_id":""}`)
		if what, _ := step.Awaited(); what == scenario.AwaitNothing {
			// Lines are read in order, so the answer to this one shows that the prompt has been queued.
			d.control(ctx, index, `"mcp_status"`)
		}
	}
}

// control makes a control request, given its subtype and members, and waits for the answer.
func (d *sdk) control(ctx context.Context, id int, request string) {
	d.send(fmt.Sprintf(`{"type":"control_request","request_id":"step%d","request":{"subtype":%s}}`, id, request))
	for ctx.Err() == nil {
		if d.next(ctx) == "control_response" {
			return
		}
	}
}

// next deals with one event, and returns its type.
func (d *sdk) next(ctx context.Context) string {
	select {
	case <-ctx.Done():
		return ""
	case event := <-d.events:
		kind := event.Get("type").Str
		switch kind {
		case "result":
			d.results++
		case "control_request":
			decision := `{"behavior":"allow","updatedInput":` + cmp.Or(event.Get("request.input").Raw, "{}") + `}`
			if d.deny {
				decision = `{"behavior":"deny","message":"The user said no."}`
			}
			d.send(`{"type":"control_response","response":{"subtype":"success","request_id":` + jsonString(event.Get("request_id").Str) + `,"response":` + decision + `}}`)
		}
		return kind
	}
}

func (d *sdk) awaitTurn(ctx context.Context, prompted int) {
	for ctx.Err() == nil {
		if d.results == 0 {
			d.next(ctx)
			continue
		}
		d.results--
		// A background task starts turns of its own, so this one may not have been the prompt's.
		if progress := d.server.Progress(prompted); progress.Asked || !progress.Expected || !d.isAskedSoon(ctx, prompted) {
			return
		}
	}
}

func (d *sdk) isAskedSoon(ctx context.Context, step int) bool {
	soon, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	return d.server.Await(soon, step, func(p standin.Progress) bool { return p.Asked })
}
