// Package expect holds the assertions that the tests of the transcript packages share.
package expect

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// NoError panics on an error, which ends the test from any goroutine.
func NoError(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns the value of a call that must not fail.
func Must[T any](value T, err error) T {
	NoError(err)
	return value
}

// Error ends the test unless the error's message holds want.
func Error(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
}

// Equal ends the test unless the values are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%.3000s", diff)
	}
}
