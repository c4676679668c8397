// Package npm lists, downloads and caches published releases. It is the only
// code that reaches a network.
package npm

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
)

// Scope is the npm scope of all the packages.
const Scope = "@anthropic-ai"

// Script stands in for a platform to name the main package, which held cli.js until it became a wrapper.
const Script = "script"

// Platforms are those that have a package with an executable.
var Platforms = []string{
	"darwin-arm64", "darwin-x64", "linux-arm64", "linux-arm64-musl", "linux-x64", "linux-x64-musl", "win32-arm64", "win32-x64",
}

// Build is one version for one platform.
type Build struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
}

// String is also the name of the build's file in the cache.
func (b Build) String() string {
	if b.Platform == "" {
		return b.Version
	}
	return b.Version + "@" + b.Platform
}

// ParseBuild reads VERSION@PLATFORM, as String writes it.
func ParseBuild(name string) (Build, bool) {
	version, platform, _ := strings.Cut(name, "@")
	return Build{version, platform}, IsVersion(version) && (platform == Script || slices.Contains(Platforms, platform))
}

// Argument names exactly this build on a command line.
func (b Build) Argument() string { return strings.TrimSuffix(b.String(), "@"+Script) }

// BaseName is the name of a platform's package, without the scope.
func BaseName(platform string) string {
	if platform == Script {
		return "claude-code"
	}
	return "claude-code-" + platform
}

// IsVersion reports whether text is a whole semantic version, which makes it safe in a file name.
func IsVersion(text string) bool {
	const longest = 64
	return text != "" && len(text) <= longest && semver.Canonical("v"+text) == "v"+text
}

// CompareVersions orders versions, oldest first.
func CompareVersions(a, b string) int { return semver.Compare("v"+a, "v"+b) }

// HostPlatform is the platform whose executable npm would install on this machine.
var HostPlatform = sync.OnceValue(func() string {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	if runtime.GOOS != "linux" {
		return platform
	}
	// A glibc system can have musl installed too.
	if !anyFileMatches("/lib64/ld-linux-*") && !anyFileMatches("/lib/ld-linux-*") && anyFileMatches("/lib/ld-musl-*") {
		return platform + "-musl"
	}
	return platform
})

func anyFileMatches(pattern string) bool {
	matches, _ := filepath.Glob(pattern) // fails only on a malformed pattern
	return len(matches) > 0
}
