//go:build releases

package main

import (
	"maps"
	"testing"

	"ccassay/internal/testkit/releasetest"
)

// newRealSession uses the real cache and registry, with an empty home. It keeps
// PATH, for npm's files and the sandbox, so it must never ask for what is installed.
func newRealSession(t *testing.T) *session {
	t.Helper()
	s := newSession(t)
	maps.Copy(s.env, releasetest.RegistryVariables())
	s.env["CCASSAY_CACHE_DIR"] = releasetest.Library(t).Store.Cache.Folder
	s.env["CCASSAY_CACHE_MAX"] = "1PB"
	return s
}
