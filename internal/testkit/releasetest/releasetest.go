// Package releasetest gives tests behind the releases tag the real releases, through the user's own cache.
package releasetest

import (
	"os"
	"testing"

	"ccassay/finders/release"
	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// Library downloads into the usual cache, and evicts nothing from it.
func Library(t testing.TB) *library.Library {
	t.Helper()
	cache, err := npm.NewCache("", os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	cache.Limit = 1 << 50
	note := func(text string) { t.Log(text) }
	store := &npm.Store{Cache: cache, Getenv: os.Getenv, Patience: npm.DefaultPatience, Note: note}
	return &library.Library{Store: store, Getenv: func(string) string { return "" }, Note: note}
}

// Open opens a published release until the test ends.
func Open(t testing.TB, argument string) *release.Release {
	t.Helper()
	var path string
	var named release.Release
	err := Library(t).With(t.Context(), argument, func(r *release.Release) error {
		path, named.Identity = r.Path, r.Identity
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	r, err := release.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	r.Label, r.Argument = named.Label, named.Argument
	t.Cleanup(func() { _ = r.Close() })
	return r
}
