package probe

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

const (
	placeholder = "cch=00000"
	firstPrompt = "Please explain the build system of this repo"
	// The placeholder is typed only here, after the compared prefix, so that a release that alters it is not also blamed for the prefix.
	resumePrompt = "Now tell me what the field in this log means: [" + placeholder + "]"

	writtenFile, readFile = "written.txt", "read.txt"
	originalLine          = "the line before the edit"
	editedLine            = "the line after the edit"
	originalText          = "first line\n" + originalLine + "\nlast line\n"
	scriptedCalls         = 4
)

// conversation is the record of a fresh run and of its resumption.
type conversation struct {
	fresh, resumed Exchange
	// paths is where the release saw the two edited files.
	paths []string
	// failure says why the two runs cannot be compared, if they cannot.
	failure string
	// releaseTime is how long the release ran without waiting on the stand-in.
	releaseTime time.Duration
}

// playWithinOneDay plays again if midnight fell in between, since a release puts the date in its prefix.
func playWithinOneDay(ctx context.Context, session *Session, now func() time.Time) (*conversation, error) {
	empty := session.Files
	day := now().UTC().YearDay()
	played, err := play(ctx, session)
	if err != nil || now().UTC().YearDay() == day {
		return played, err
	}
	session.Files = empty
	again, err := play(ctx, session)
	again.releaseTime += played.releaseTime
	return again, err
}

func play(ctx context.Context, session *Session) (*conversation, error) {
	written, read := session.Path(writtenFile), session.Path(readFile)
	session.Files = maps.Clone(session.Files)
	session.Files[path.Join(WorkspaceFolder, readFile)] = sandbox.File{Data: []byte(originalText)}
	// Releases switch tool search off for a custom base URL, and without it there is no delta to observe.
	environment := []string{"ENABLE_TOOL_SEARCH=true"}

	c := &conversation{paths: []string{written, read}}
	var err error
	c.fresh, err = c.playTurn(ctx, session, "fresh", Turn{Prompt: firstPrompt, Environment: environment, Replies: []standin.Reply{
		standin.Use(standin.Write(written, originalText)),
		standin.Use(standin.Read(read)),
		standin.Use(standin.Edit(written, originalLine, editedLine)),
		standin.Use(standin.Edit(read, originalLine, editedLine)),
	}})
	if err != nil || c.failure != "" {
		return c, err
	}
	sharpenEditTimes(session.Files, c.fresh.Requests)
	c.resumed, err = c.playTurn(ctx, session, "resumed", Turn{Prompt: resumePrompt, Environment: environment, Resume: true})
	if err == nil && c.failure == "" && !slices.ContainsFunc(c.afterResume().Messages, fromAssistant) {
		c.failure = "The resumed run sent none of the earlier replies, so it did not resume the conversation."
	}
	return c, err
}

// sharpenEditTimes dates each edit no earlier than the reply that asked for it. File
// times lag by up to 10 ms, so with instant replies an edit could look no newer
// than the Read or Write before it, which would hide the read-state bug.
func sharpenEditTimes(files sandbox.Files, requests []standin.Request) {
	for step, name := range map[int]string{2: writtenFile, 3: readFile} {
		name = path.Join(WorkspaceFolder, name)
		if file, ok := files[name]; ok && step < len(requests) && file.Modified.Before(requests[step].Answered) {
			file.Modified = requests[step].Answered
			files[name] = file
		}
	}
}

func (c *conversation) playTurn(ctx context.Context, session *Session, name string, turn Turn) (Exchange, error) {
	exchange, err := session.Play(ctx, turn)
	c.releaseTime += max(exchange.Running-exchange.Busy, 0)
	var failure string
	switch {
	case errors.Is(err, sandbox.ErrTooManyFiles):
		failure, err = "was given up: "+err.Error(), nil
	case exchange.TimedOut:
		failure = fmt.Sprintf("was stopped at its deadline of %s", session.Deadline)
	case exchange.Refused != nil:
		failure = "was given up: " + exchange.Refused.Error()
	case exchange.ExitCode != 0:
		failure = fmt.Sprintf("ended with exit code %d%s", exchange.ExitCode, complaint(exchange.Output))
	case len(exchange.Requests) == 0:
		failure = "sent no conversation to the stand-in" + complaint(exchange.Output)
	default:
		return exchange, err
	}
	c.failure = fmt.Sprintf("The %s run %s.", name, strings.TrimSuffix(failure, "."))
	return exchange, err
}

// complaint picks from a release's output the line most likely to say what went wrong.
func complaint(output string) string {
	if output == "" {
		return ""
	}
	lines := strings.Split(output, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		word, _, _ := strings.Cut(line, " ")
		return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(word, ":")), "error")
	})
	if at < 0 {
		at = len(lines) - 1
	}
	return ": " + shorten(lines[at])
}

// beforeResume is the request that wrote the cache, and afterResume the one that should read it.
func (c *conversation) beforeResume() standin.Request {
	return c.fresh.Requests[len(c.fresh.Requests)-1]
}

func (c *conversation) afterResume() standin.Request { return c.resumed.Requests[0] }

func fromAssistant(block standin.Block) bool { return block.Role == "assistant" }

// newestTurn returns what follows the last reply in a request.
func newestTurn(request standin.Request) []standin.Block {
	for i, block := range slices.Backward(request.Messages) {
		if fromAssistant(block) {
			return request.Messages[i+1:]
		}
	}
	return request.Messages
}

func (e Exchange) transcript() ([]byte, bool) {
	name, ok := transcriptName(e.Files)
	return e.Files[name].Data, ok
}
