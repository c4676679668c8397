// Package probetest lets a test hold a conversation with a release, and reach
// its transcript and workspace as plain files between runs.
package probetest

import (
	"os"
	"path/filepath"
	"testing"

	"ccassay/internal/probe"
	"ccassay/internal/probe/sandbox"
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

// Run plays a turn, and fails the test if the release hung or sent nothing. The exit code is the test's to judge.
func (s *Session) Run(turn probe.Turn) probe.Exchange {
	s.t.Helper()
	s.Files = s.Snapshot()
	exchange, err := s.Play(s.t.Context(), turn)
	must(s.t, err)
	must(s.t, exchange.Refused)
	if exchange.TimedOut || len(exchange.Requests)+len(exchange.Side) == 0 {
		s.t.Fatalf("%q: timed out: %v, exit code %d, %d requests\n%s", turn.Prompt, exchange.TimedOut, exchange.ExitCode, len(exchange.Requests), exchange.Output)
	}
	s.Restore(s.Files)
	return exchange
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
