package probetest

import (
	"os"
	"testing"

	"ccassay/internal/continuity"
	"ccassay/internal/probe"
	"ccassay/internal/probe/sandbox"
)

// Prober returns a working prober. Where there is no sandbox it skips the test, or fails it under the releases tag.
func Prober(t testing.TB) *probe.Prober {
	t.Helper()
	prober, err := probe.New(t.Context(), os.Getenv)
	if err != nil {
		lacking(t, err.Error())
	}
	prober.Again = continuity.NeedsRepeat
	return prober
}

// RequireNode is to Node what Prober is to the sandbox.
func RequireNode(t testing.TB) {
	t.Helper()
	RequireProgram(t, "node")
}

// RequireProgram is the same for any program.
func RequireProgram(t testing.TB, name string) {
	t.Helper()
	if _, ok := sandbox.LookPath(os.Getenv("PATH"), name); !ok {
		lacking(t, name+" is not on PATH")
	}
}
