// Package releasetest gives tests behind the releases tag the real releases, through the user's own cache.
package releasetest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccassay/finders/release"
	"ccassay/internal/cache"
	"ccassay/internal/library"
	"ccassay/internal/npm"
)

// Library downloads into the usual cache, and evicts nothing from it.
func Library(t testing.TB) *library.Library {
	t.Helper()
	usual, err := cache.New("", os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	usual.Limit = 1 << 50
	note := func(text string) { t.Log(text) }
	return &library.Library{Store: npm.NewStore(usual, os.Environ(), note), Getenv: func(string) string { return "" }, Note: note}
}

// RegistryVariables are those of this process that a run with another HOME needs in order to find the same registry.
func RegistryVariables() map[string]string {
	variables := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		upper := strings.ToUpper(name)
		if strings.HasPrefix(upper, "NPM_") || strings.HasSuffix(upper, "PROXY") || slices.Contains([]string{"PATH", "PREFIX", "NODE_AUTH_TOKEN", "NODE_EXTRA_CA_CERTS"}, upper) {
			variables[name] = value
		}
	}
	home, _ := os.UserHomeDir() // without one, there is no file to find
	variables["npm_config_userconfig"] = cmp.Or(os.Getenv("npm_config_userconfig"), os.Getenv("NPM_CONFIG_USERCONFIG"), filepath.Join(home, ".npmrc"))
	return variables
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
