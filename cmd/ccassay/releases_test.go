//go:build releases

package main

import (
	"os"
	"testing"

	"ccassay/internal/testkit/releasetest"
)

// newRealSession uses the real cache and registry, with an empty home. It keeps
// PATH, for npm and the sandbox, so it must never ask for what is installed.
func newRealSession(t *testing.T) *session {
	t.Helper()
	s := newSession(t)
	s.env["CCASSAY_CACHE_DIR"] = releasetest.Library(t).Store.Cache.Folder
	s.env["CCASSAY_CACHE_MAX"] = "1PB"
	for _, name := range []string{"PATH", "npm_config_registry"} {
		s.env[name] = os.Getenv(name)
	}
	return s
}
