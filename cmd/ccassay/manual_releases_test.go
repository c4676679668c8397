//go:build releases

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Each page is one shell session, in a folder that holds the examples that a clone has.
func TestTheManualShowsWhatCommandsPrint(t *testing.T) {
	for _, p := range manualPages(t) {
		commands := p.shownCommands()
		if len(commands) == 0 {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			s := newReaderSession(t)
			var got outcome
			for _, shown := range commands {
				got = s.runShown(shown.line, got)
				if got.code == int(exitError) || got.code == int(exitUsage) || !shown.shows(got.stdout) {
					t.Errorf("$ %s\nThe page shows:\n%s\n\nIt ends with %d, and prints:\n%s%s", shown.line, strings.Join(shown.output, "\n"), got.code, got.stdout, got.stderr)
				}
			}
		})
	}
}

// newReaderSession has only npm and the sandbox's programs on its PATH, so it finds no copy of Claude Code.
func newReaderSession(t *testing.T) *session {
	s, folder := newRealSession(t), t.TempDir()
	s.env["PATH"], s.env["CLAUDE_CONFIG_DIR"] = t.TempDir(), t.TempDir()
	for _, program := range []string{"bwrap", "node", "npm"} {
		found, err := exec.LookPath(program)
		must(t, err)
		must(t, os.Symlink(found, filepath.Join(s.env["PATH"], program)))
	}
	for _, examples := range []string{"docs/examples", "testdata/transcripts"} {
		must(t, os.CopyFS(filepath.Join(folder, examples), os.DirFS(filepath.Join(repository, examples))))
	}
	t.Chdir(folder)
	return s
}

func (s *session) runShown(line string, previous outcome) outcome {
	if line == exitCodeCommand {
		return outcome{stdout: fmt.Sprintln(previous.code)}
	}
	must(s.t, whyNotRunnable(s.t, line))
	started := parseInvocation(s.t, line)
	got := s.run(started.arguments...)
	if file, isRedirected := strings.CutPrefix(started.rest, "> "); isRedirected {
		must(s.t, os.WriteFile(strings.TrimSpace(file), []byte(got.stdout), 0o644))
		got.stdout = ""
	}
	return got
}
