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

	"ccassay/finders/recording"
	"ccassay/internal/conversation"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

const (
	originalLine = "the line before the edit"
	originalText = "first line\n" + originalLine + "\nlast line\n"
)

// playing is a fresh run and of its resumption.
type playing struct {
	fresh, resumed Exchange
	// failure says why the two runs cannot be compared, if they cannot.
	failure string
	// releaseTime is how long the release ran without waiting on the stand-in.
	releaseTime time.Duration
}

// playWithinOneDay plays again if midnight fell in between, since a release puts the date in its prefix.
func playWithinOneDay(ctx context.Context, session *Session, now func() time.Time) (*playing, error) {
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

func play(ctx context.Context, session *Session) (*playing, error) {
	written, read := session.Path(conversation.WrittenFile), session.Path(conversation.ReadFile)
	session.Files = maps.Clone(session.Files)
	session.Files[path.Join(WorkspaceFolder, conversation.ReadFile)] = sandbox.File{Data: []byte(originalText)}
	// Releases switch tool search off for a custom base URL, and without it there is no delta to observe.
	environment := []string{"ENABLE_TOOL_SEARCH=true"}

	c := &playing{}
	var err error
	c.fresh, err = c.playTurn(ctx, session, "fresh", Turn{Prompt: conversation.FirstPrompt, Environment: environment, Replies: []standin.Reply{
		standin.Use(standin.Write(written, originalText)),
		standin.Use(standin.Read(read)),
		standin.Use(standin.Edit(written, originalLine, conversation.EditedLine)),
		standin.Use(standin.Edit(read, originalLine, conversation.EditedLine)),
	}})
	if err != nil || c.failure != "" {
		return c, err
	}
	sharpenEditTimes(session.Files, c.fresh.Requests)
	c.resumed, err = c.playTurn(ctx, session, "resumed", Turn{Prompt: conversation.ResumePrompt, Environment: environment, Resume: true})
	return c, err
}

// sharpenEditTimes dates each edit no earlier than the reply that asked for it. File
// times lag by up to 10 ms, so with instant replies an edit could look no newer
// than the Read or Write before it, which would hide the read-state bug.
func sharpenEditTimes(files sandbox.Files, requests []standin.Request) {
	for step, name := range map[int]string{2: conversation.WrittenFile, 3: conversation.ReadFile} {
		name = path.Join(WorkspaceFolder, name)
		if file, ok := files[name]; ok && step < len(requests) && file.Modified.Before(requests[step].Answered) {
			file.Modified = requests[step].Answered
			files[name] = file
		}
	}
}

func (c *playing) playTurn(ctx context.Context, session *Session, name string, turn Turn) (Exchange, error) {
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
	return ": " + conversation.Brief(lines[at])
}

func (c *playing) recording() *recording.Recording {
	return &recording.Recording{Scenario: conversation.Scenario, Failure: c.failure, Runs: []recording.Run{c.fresh.run("fresh"), c.resumed.run("resumed")}}
}

func (e Exchange) run(name string) recording.Run {
	bodies := func(requests []standin.Request) (sent []recording.Request) {
		for _, request := range requests {
			sent = append(sent, recording.Request{Body: []byte(request.Body)})
		}
		return sent
	}
	run := recording.Run{Name: name, Requests: bodies(e.Requests), Side: bodies(e.Side), Output: e.Output, Workspace: map[string][]byte{}}
	if transcript, ok := transcriptName(e.Files); ok {
		run.Transcript = e.Files[transcript].Data
	}
	for path, file := range e.Files {
		if name, ok := strings.CutPrefix(path, WorkspaceFolder+"/"); ok {
			run.Workspace[name] = file.Data
		}
	}
	return run
}
