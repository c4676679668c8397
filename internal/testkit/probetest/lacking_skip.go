//go:build !releases

package probetest

import "testing"

// lacking skips the test.
func lacking(t testing.TB, reason string) {
	t.Helper()
	t.Skip(reason)
}
