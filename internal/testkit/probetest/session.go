// Package probetest lets a test hold a conversation with a release, and reach
// its transcript and workspace as plain files between runs.
package probetest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccassay/finders/scenario"
	"ccassay/internal/messages"
	"ccassay/internal/probe"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/quote"
)

// Session is a probe.Session whose files are mirrored in a temporary folder.
// A path, such as one from Path, is the same for the test and for the release.
type Session struct {
	*probe.Session
	t *testing.T
}

// NewSession starts with an empty home and workspace.
func NewSession(t *testing.T, target probe.Target) *Session {
	t.Helper()
	session, err := Prober(t).NewSession(t.Context(), target)
	must(t, err)
	session.Scratch = t.TempDir()
	s := &Session{Session: session, t: t}
	s.Restore(session.Files)
	return s
}

// Turn is one run in print mode.
type Turn struct {
	Prompt  string
	Resume  bool
	Flags   []string
	Replies []scenario.Reply
}

// Try plays a turn, however it ends.
func (s *Session) Try(turn Turn) probe.Exchange {
	s.t.Helper()
	s.Files = s.Snapshot()
	run := scenario.Run{Start: scenario.New, Driver: scenario.Print, Flags: turn.Flags}
	run.Steps = []scenario.Step{{Prompt: turn.Prompt, Thread: scenario.Thread{Replies: turn.Replies}}}
	if turn.Resume {
		run.Start = scenario.Resume
	}
	exchange, err := s.Play(s.t.Context(), run)
	must(s.t, err)
	s.Restore(s.Files)
	return exchange
}

// Run plays a turn, and returns its first request. It fails the test if the release sent none; the exit code is not judged.
func (s *Session) Run(turn Turn) messages.Request {
	s.t.Helper()
	exchange := s.Try(turn)
	sent := slices.Concat(exchange.Requests, exchange.Side)
	if len(sent) == 0 {
		s.t.Fatalf("%q: the run %s\n%s", turn.Prompt, exchange.Failure, exchange.Output)
	}
	request, err := messages.Parse(sent[0].Body)
	must(s.t, err)
	return request
}

// Use is a reply that calls tools.
func Use(calls ...scenario.Block) scenario.Reply { return scenario.Reply{Blocks: calls} }

// Read reads a whole file.
func Read(path string) scenario.Block { return call("Read", `{"file_path":%q}`, path) }

// Write writes a whole file.
func Write(path, content string) scenario.Block {
	return call("Write", `{"file_path":%q,"content":%q}`, path, content)
}

// Edit replaces one piece of a file.
func Edit(path, before, after string) scenario.Block {
	return call("Edit", `{"file_path":%q,"old_string":%q,"new_string":%q}`, path, before, after)
}

func call(tool, input string, values ...string) scenario.Block {
	for _, value := range values {
		input = strings.Replace(input, "%q", string(quote.AppendJSONString(nil, value)), 1)
	}
	return scenario.Block{Call: tool, Input: scenario.JSON(input)}
}

// Transcript returns the path of the conversation's transcript.
func (s *Session) Transcript() string {
	s.t.Helper()
	name, ok := s.TranscriptName()
	if !ok {
		s.t.Fatal("the release saved no transcript")
	}
	return filepath.Join(s.Scratch, name)
}

// Snapshot copies the home and workspace, with their times.
func (s *Session) Snapshot() sandbox.Files {
	s.t.Helper()
	root, err := os.OpenRoot(s.Scratch)
	must(s.t, err)
	defer root.Close()
	files, err := sandbox.ReadFiles(root)
	must(s.t, err)
	return files
}

// Restore goes back to a snapshot, so that one conversation can be resumed in two ways.
func (s *Session) Restore(files sandbox.Files) {
	s.t.Helper()
	must(s.t, os.RemoveAll(s.Scratch))
	must(s.t, os.Mkdir(s.Scratch, 0o700))
	root, err := os.OpenRoot(s.Scratch)
	must(s.t, err)
	defer root.Close()
	must(s.t, files.Write(root))
	s.Files = files
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
