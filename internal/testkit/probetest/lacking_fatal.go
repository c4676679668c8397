//go:build releases

package probetest

import "testing"

// lacking fails the test: whoever asks for the real-release tests must not get a pass from tests that never ran.
func lacking(t testing.TB, reason string) {
	t.Helper()
	t.Fatal(reason)
}
