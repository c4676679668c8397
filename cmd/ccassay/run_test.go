package main

import (
	"strings"
	"testing"
)

// outcome is all that a user sees of one run.
type outcome struct {
	code           int
	stdout, stderr string
}

// session runs whole commands in-process, with an environment of its own.
type session struct {
	t     *testing.T
	env   map[string]string
	stdin string
}

// newSession starts with an empty home, an empty cache and no PATH.
func newSession(t *testing.T) *session {
	t.Helper()
	return &session{t: t, env: map[string]string{"HOME": t.TempDir(), "CCASSAY_CACHE_DIR": t.TempDir()}}
}

func (s *session) run(arguments ...string) outcome {
	var stdout, stderr strings.Builder
	code := run(s.t.Context(), process{
		arguments: arguments,
		getenv:    func(name string) string { return s.env[name] },
		environ:   s.environ,
		stdin:     strings.NewReader(s.stdin),
		stdout:    &stdout,
		stderr:    &stderr,
	})
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

func (s *session) environ() (variables []string) {
	for name, value := range s.env {
		variables = append(variables, name+"="+value)
	}
	return variables
}

// expect runs a command that must end with code.
func (s *session) expect(code int, arguments ...string) outcome {
	s.t.Helper()
	got := s.run(arguments...)
	if got.code != code {
		s.t.Fatalf("ccassay %q: exit code %d, want %d\n%s%s", arguments, got.code, code, got.stdout, got.stderr)
	}
	return got
}

func assertContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
}
