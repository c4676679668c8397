package assay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/messages"
	"ccassay/internal/probe"
	"ccassay/internal/transcript"
)

// Resume runs a release on a copy of a conversation, and judges the request with which it goes on.
func (r Runner) Resume(ctx context.Context, subject Subject, history *transcript.History) (*transcript.Resumed, error) {
	unknown := func(reason string) (*transcript.Resumed, error) {
		return &transcript.Resumed{Unknown: finders.Unknown(reason)}, nil
	}
	switch {
	case subject.IsKept():
		return unknown("a folder of recordings cannot be run")
	case history == nil:
		return unknown(fmt.Sprintf("only one conversation of up to %d MiB can be resumed; name it by its id or its file", probe.MaxResumed>>20))
	}
	content, err := os.ReadFile(history.Path)
	if err != nil {
		return nil, errors.Unwrap(err) // the path may name the user
	}
	exchange, err := r.Prober.Resume(ctx, probe.TargetOf(subject.release), content)
	if errors.Is(err, probe.ErrCannotRun) {
		return unknown(err.Error())
	}
	if err != nil {
		return nil, err
	}
	if len(exchange.Requests) == 0 {
		return unknown("the release " + withoutOutput(exchange.Failure))
	}
	request, err := messages.Parse(exchange.Requests[0].Body)
	if err != nil {
		return nil, err
	}
	return judgeResume(request, history.Messages), nil
}

// withoutOutput drops what the release printed, which can quote the conversation.
func withoutOutput(failure string) string {
	if strings.HasPrefix(failure, probe.GivenUp) {
		return failure
	}
	own, _, _ := strings.Cut(failure, ": ")
	return own
}

func judgeResume(request messages.Request, history []transcript.Message) *transcript.Resumed {
	resumed := &transcript.Resumed{}
	for _, violation := range request.Violations() {
		resumed.Violations = append(resumed.Violations, violation.Rule)
	}
	sent := map[string]int{}
	for _, block := range request.Messages {
		for _, trace := range tracesOf(block) {
			sent[trace]++
		}
	}
	// Of two messages with the same words, the request holds the one that is on the chain.
	for _, loaded := range []bool{true, false} {
		for _, message := range history {
			if message.Loaded == loaded {
				claim(message, sent, resumed)
			}
		}
	}
	slices.Sort(resumed.MissingLines)
	resumed.Valid, resumed.Whole = new(resumed.Violations == nil), new(resumed.MissingLines == nil)
	return resumed
}

// claim takes a message's traces from those that were sent. One without any, such as thinking alone, is not counted.
func claim(message transcript.Message, sent map[string]int, resumed *transcript.Resumed) {
	alone, _ := messages.Parse([]byte(`{"messages":[{"role":"` + message.Role + `","content":` + string(message.Content) + `}]}`))
	traced, missing := false, false
	for _, block := range alone.Messages {
		for _, trace := range tracesOf(block) {
			traced, missing = true, missing || sent[trace] == 0
			sent[trace] = max(sent[trace]-1, 0)
		}
	}
	if traced {
		resumed.Messages++
	}
	if missing {
		resumed.MissingLines = append(resumed.MissingLines, message.Line)
	}
}

// tracesOf returns what of a block survives a release's joining of messages and its mending of
// characters: the id of a call or a result, or each line of a text.
func tracesOf(block messages.Block) (traces []string) {
	if block.Call != "" {
		return []string{block.Type + " " + block.Call}
	}
	if block.Type != "text" {
		return nil
	}
	for line := range strings.Lines(strings.ReplaceAll(block.Text, "\uFFFD", "")) {
		if words := strings.TrimSpace(line); words != "" {
			traces = append(traces, block.Role+" "+words)
		}
	}
	return traces
}
