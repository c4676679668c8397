package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccassay/internal/testkit/buntest"
	"ccassay/internal/testkit/probetest"
)

// withSandbox gives a session the PATH that holds bubblewrap and Node.
func withSandbox(s *session) *session {
	s.t.Helper()
	probetest.Prober(s.t)
	s.env["PATH"] = os.Getenv("PATH")
	return s
}

func TestKeepSavesTheFilesThatScriptsKnow(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "folder")
	withSandbox(newSession(t)).expect(0, "probe", probetest.Fake(t).Path, "--only", "suffix-drift", "--keep", folder)
	entries, err := os.ReadDir(folder)
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	want := strings.Fields(`fresh-output.txt fresh-request-01.json fresh-request-02.json fresh-request-03.json fresh-request-04.json fresh-request-05.json
		fresh-transcript.jsonl reading.json recordings.json resumed-output.txt resumed-request-01.json resumed-transcript.jsonl`)
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
}

func TestNoSecretReachesTheReleaseTheCacheOrTheOutput(t *testing.T) {
	s, folder := withSandbox(newSession(t)), t.TempDir()
	settings := buntest.WriteFile(t, folder, "settings.json", []byte("\ufeff"+`{"apiKeyHelper":"echo hunter2","theme":"plain",`+"\r\n"+
		`"env":{"ANTHROPIC_AUTH_TOKEN":"hunter2","ANTHROPIC_BASE_URL":"http://hunter2.invalid","MAX_THINKING_TOKENS":1234}}`))
	got := s.expect(0, "probe", probetest.Fake(t, "tell-all").Path, "--only", "run/short", "--format", "json", "--keep", filepath.Join(folder, "kept"), "--settings", settings,
		"--env", "MY_API_KEY=hunter2", "--env", "ANTHROPIC_CUSTOM_HEADERS=X-Team: hunter2", "--env", "DATABASE=db://me:hunter2@host", "--env", "PLAIN=kept as it is")
	assertContains(t, got.stdout, "kept as it is", "X-Team: stand-in", "1234", "plain")
	assertContains(t, got.stderr, "apiKeyHelper, ANTHROPIC_BASE_URL")
	sent, err := os.ReadFile(filepath.Join(folder, "kept", "scenarios", "short", "fresh-request-01.json"))
	must(t, err)
	assertLacks(t, got.stdout+got.stderr+string(sent), "hunter2")
}

func TestProbeRefusesWithoutASandboxBeforeOpeningTheRelease(t *testing.T) {
	assertContains(t, newSession(t).expect(1, "probe", "latest", "--offline").stderr, "no sandbox works here", "bubblewrap")
}
