package sandbox

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// systemLibraries is what a dynamically linked program needs. It holds no commands.
var systemLibraries = []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"}

// IsSystemLibrary reports whether every sandbox already shows a path.
func IsSystemLibrary(path string) bool {
	path = filepath.Clean(path)
	return slices.ContainsFunc(systemLibraries, func(folder string) bool { return strings.HasPrefix(path, folder+"/") })
}

// SystemProgram returns the mount that shows one of the system's programs in /usr/bin and /bin.
// It looks nowhere else, so that no name can reach a file of the user's.
func SystemProgram(name string) (Mount, bool) {
	found, ok := LookPath("/usr/bin:/bin", filepath.Base(name))
	return Mount{Source: found, Target: "/usr/bin/" + filepath.Base(name)}, ok
}

// LookPath finds a program in a PATH value. It skips relative folders, where
// the program could be one that was unpacked along with a release.
func LookPath(searchPath, name string) (string, bool) {
	for _, folder := range filepath.SplitList(searchPath) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return found, true
		}
	}
	return "", false
}
