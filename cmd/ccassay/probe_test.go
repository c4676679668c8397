package main

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/internal/testkit/probetest"
)

// withSandbox gives a session the PATH that holds bubblewrap and Node.
func withSandbox(s *session) *session {
	s.t.Helper()
	probetest.Prober(s.t)
	s.env["PATH"] = os.Getenv("PATH")
	return s
}

func TestProbeExitCodesAndOutput(t *testing.T) {
	s := withSandbox(newSession(t))
	fine := s.expect(0, "probe", probetest.Fake(t, "no-delta", "no-cch").Path).stdout
	assertContains(t, fine, "resume-prefix: clear (observed)", "cannot be observed", "Remote gates", "API key")

	affected := s.expect(3, "probe", probetest.Fake(t, "new-system", "refuse-edit").Path, "--format", "json").stdout
	const want = `[["9.9.9"],["clear","affected","clear","clear","unknown"],["observed","observed","observed","observed","observed"],false]`
	got := gjson.Get(affected, "[releases.#.version,findings.#.verdict,findings.#.method,facts.cch_replaced]|@ugly").Raw
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	crashed := s.expect(4, "probe", probetest.Fake(t, "crash").Path).stdout
	assertContains(t, crashed, "unknown (observed)", "luck")
	if strings.Contains(crashed, "\x1b") {
		t.Errorf("the release's output steers the terminal: %q", crashed)
	}
}

func TestProbeRefusesWithoutASandboxBeforeOpeningTheRelease(t *testing.T) {
	assertContains(t, newSession(t).expect(1, "probe", "latest", "--offline").stderr, "no sandbox works here", "bubblewrap")
}

func TestProbeUsage(t *testing.T) {
	s := newSession(t)
	s.expect(2, "probe")
	assertContains(t, s.expect(2, "probe", "latest", "--deadline", "0s").stderr, "--deadline")
	assertContains(t, s.expect(2, "probe", "latest", "--keep", "").stderr, "--keep")
}
