package driver

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"ccassay/finders/scenario"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

const (
	enter, escape = "\r", "\x1b"
	// clearLine removes the prompt that an interruption puts back for editing.
	clearLine = "\x15"
	// givenUp is far longer than even a starved interface leaves its spinner alone.
	givenUp = 10 * time.Second
	// quiet is how long an idle interface leaves the screen alone. A busy one redraws its spinner more often.
	quiet = 400 * time.Millisecond
	// pasteGap parts Enter from the text before it, or the two would be taken for a paste.
	pasteGap = 150 * time.Millisecond
	// resend is how long a release has to act on Enter before it is pressed again.
	resend         = 3 * time.Second
	maxScreenBytes = 256 << 10
)

// terminal types at the interactive interface. It emulates no screen: it looks for words in what is drawn, and for pauses.
type terminal struct {
	*script
	keyboard io.Writer
	// interrupted is set for a turn that will not get its last reply.
	interrupted bool

	mutex sync.Mutex
	// drawn is the output since the last key.
	drawn   []byte
	drawnAt time.Time
}

func (*terminal) Flags() []string { return nil }

func (t *terminal) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.drawn = append(t.drawn, data...)
	t.drawn, t.drawnAt = slices.Delete(t.drawn, 0, max(len(t.drawn)-maxScreenBytes, 0)), time.Now()
	return len(data), nil
}

// An interface draws a space as often by moving the cursor, so neither counts.
var unprinted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;?<>=]*[ -/]*[@-~]|\s`) })

// awaitScreen waits until one of some texts has been drawn, if any is given, and then until nothing has been drawn for a time.
func (t *terminal) awaitScreen(ctx context.Context, pause time.Duration, texts ...string) {
	started, seen := time.Now(), len(texts) == 0
	var readAt time.Time
	for standin.Pause(ctx, polling) {
		t.mutex.Lock()
		drawnAt := t.drawnAt
		if !seen && drawnAt != readAt {
			screen := string(unprinted().ReplaceAll(t.drawn, nil))
			seen = slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(screen, unprinted().ReplaceAllString(text, "")) })
		}
		t.mutex.Unlock()
		readAt = drawnAt
		if seen && min(time.Since(drawnAt), time.Since(started)) >= pause {
			return
		}
	}
}

// awaitBriefly is awaitScreen for what a release may never draw, or never stop drawing.
func (t *terminal) awaitBriefly(ctx context.Context, pause time.Duration, texts ...string) {
	soon, cancel := context.WithTimeout(ctx, resend)
	defer cancel()
	t.awaitScreen(soon, pause, texts...)
}

func (t *terminal) press(keys string) {
	t.mutex.Lock()
	t.drawn = nil
	t.mutex.Unlock()
	_, _ = io.WriteString(t.keyboard, keys) // the exit code tells of a release that has gone
}

func (t *terminal) Drive(ctx context.Context, process sandbox.Process) {
	t.keyboard = process.Input
	t.awaitScreen(ctx, quiet, "shift+tab", "shortcuts")
	if t.play(ctx, process, t) {
		t.submit(ctx, "/exit", func(soon context.Context) bool {
			<-soon.Done()
			return false
		})
	}
}

// submit types a line, and presses Enter until the release has acted on it.
func (t *terminal) submit(ctx context.Context, line string, hasActed func(context.Context) bool) {
	t.press(line)
	// Only the cells that change are drawn, so any one word can be incomplete.
	t.awaitBriefly(ctx, pasteGap, strings.Fields(line)...)
	for acted := false; !acted && ctx.Err() == nil; {
		t.press(enter)
		soon, cancel := context.WithTimeout(ctx, resend)
		acted = hasActed(soon)
		cancel()
	}
}

func (t *terminal) act(ctx context.Context, index int) {
	step := t.steps[index]
	what, _ := step.Awaited()
	switch {
	case step.Interrupt:
		t.interrupted = true
		t.press(escape)
		t.awaitBriefly(ctx, quiet)
		t.press(clearLine)
	case step.Prompt != "":
		t.submit(ctx, t.server.Expand(step.Prompt), func(soon context.Context) bool {
			if what == scenario.AwaitNothing {
				return standin.Pause(soon, quiet)
			}
			return t.server.Await(soon, index, func(p standin.Progress) bool { return p.Asked || !p.Expected })
		})
	}
}

func (t *terminal) awaitTurn(ctx context.Context, prompted int) {
	if !t.interrupted && t.awaitLastReply(ctx, prompted) {
		t.awaitBriefly(ctx, 0, standin.Mark(t.server.Progress(prompted).ClosedBy), "API Error")
	}
	t.interrupted = false
	t.awaitBriefly(ctx, quiet)
}

// awaitLastReply reports false where there is none, or the release has given the turn up before it.
func (t *terminal) awaitLastReply(ctx context.Context, step int) bool {
	for standin.Pause(ctx, polling) {
		progress := t.server.Progress(step)
		t.mutex.Lock()
		idle := time.Since(t.drawnAt)
		t.mutex.Unlock()
		if progress.ClosedBy != 0 || !progress.Expected || idle > givenUp {
			return progress.ClosedBy != 0
		}
	}
	return false
}
