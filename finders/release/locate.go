package release

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ccassay/finders/recording"
	"ccassay/internal/npm"
)

// Locate follows links, folders and the npm wrapper's placeholder to the file that holds the program or, in an extracted folder, lists it.
func Locate(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", cmp.Or(errors.Unwrap(err), err)
	}
	manifest, enclosingPackage := filepath.Join(path, ManifestName), filepath.Join(path, "../..")
	switch {
	case isManifest(manifest):
		return manifest, nil
	case HoldsRecordings(path):
		return "", errors.New("the folder holds recordings and not the release; only check, diff, probe and report take it")
	case isFolder(path):
		return locateInPackage(path)
	case filepath.Base(path) == filepath.Base(npm.WrapperFile) && isPlaceholder(path) && isFile(filepath.Join(enclosingPackage, "package.json")):
		return locateInPackage(enclosingPackage)
	}
	return path, nil
}

// HoldsRecordings reports a folder that probe --keep wrote.
func HoldsRecordings(path string) bool { return isFile(filepath.Join(path, recording.IndexName)) }

func locateInPackage(folder string) (string, error) {
	for _, name := range npm.ProgramFiles {
		if path := filepath.Join(folder, name); isFile(path) {
			return path, nil
		}
	}
	wrapped := filepath.Join(folder, npm.WrapperFile)
	if isFile(wrapped) && !isPlaceholder(wrapped) {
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
				if path := filepath.Join(scope, npm.BaseName(platform), name); isFile(wrapped) && isFile(path) {
					return path, nil
				}
			}
		}
	}
	return "", npm.NoProgramError(manifest)
}

// isPlaceholder recognises the few lines of text that stand in until the install script has run.
func isPlaceholder(path string) bool {
	header := readHeader(path)
	return len(header) < headerLength && !slices.Contains(header, 0)
}

// readHeader returns the start of a regular file, or nothing.
func readHeader(path string) []byte {
	// Opening a named pipe would block, so look first.
	if !isFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	header, _ := io.ReadAll(io.LimitReader(file, headerLength)) // opening the release reports the error
	return header
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
