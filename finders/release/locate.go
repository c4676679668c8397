package release

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"ccassay/internal/npm"
)

// locate follows links, package folders and the npm wrapper's placeholder to the file that holds the program.
func Locate(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", cmp.Or(errors.Unwrap(err), err)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return locateInPackage(path)
	}
	if filepath.Base(path) == "claude.exe" && isPlaceholder(path) {
		if folder := filepath.Join(filepath.Dir(path), ".."); IsFile(filepath.Join(folder, "package.json")) {
			return locateInPackage(folder)
		}
	}
	return path, nil
}

func locateInPackage(folder string) (string, error) {
	for _, name := range npm.ProgramFiles {
		if path := filepath.Join(folder, name); IsFile(path) {
			return path, nil
		}
	}
	wrapped := filepath.Join(folder, npm.WrapperFile)
	if IsFile(wrapped) && !isPlaceholder(wrapped) {
		return wrapped, nil
	}
	manifest, err := os.Open(filepath.Join(folder, "package.json"))
	if err != nil {
		return "", errors.New("the folder holds no cli.js and no claude executable")
	}
	defer manifest.Close()
	// npm nests the platform's package under a global install, and puts it alongside otherwise.
	for _, platform := range slices.Concat([]string{npm.HostPlatform()}, npm.Platforms) {
		for _, scope := range []string{filepath.Join(folder, "node_modules", npm.Scope), filepath.Join(folder, "..")} {
			for _, name := range npm.ProgramFiles {
				if path := filepath.Join(scope, npm.BaseName(platform), name); IsFile(wrapped) && IsFile(path) {
					return path, nil
				}
			}
		}
	}
	return "", npm.NoProgramError(manifest)
}

// isPlaceholder recognises the few lines of text that stand in until the install script has run.
func isPlaceholder(path string) bool {
	const largestPlaceholder = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, largestPlaceholder)
	n, _ := file.Read(head)
	return n < len(head) && !slices.Contains(head[:n], 0)
}

func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
