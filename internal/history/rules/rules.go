// Package rules fingerprints the code that reads releases, so that what it read
// can be kept until that code changes, and nobody has to raise a version number.
package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"ccassay/internal/bytescan"
)

// Code is a tree of Go source, whose packages it reads as they are asked for. It is not for concurrent use.
type Code struct {
	source   fs.FS
	packages map[string]goPackage
}

type goPackage struct {
	digest  []byte
	imports []string
}

// New takes the root of this module's source.
func New(source fs.FS) *Code { return &Code{source: source, packages: map[string]goPackage{}} }

// Closure returns the packages, by their folders, with all of this module's that they import.
func (c *Code) Closure(roots ...string) ([]string, error) {
	reached := map[string]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if reached[pending[0]] {
			continue
		}
		reached[pending[0]] = true
		found, err := c.read(pending[0])
		if err != nil {
			return nil, err
		}
		pending = append(pending, found.imports...)
	}
	return slices.Sorted(maps.Keys(reached)), nil
}

// Fingerprint changes with the code of the packages, but not with their tests or their lines of comment.
func (c *Code) Fingerprint(folders ...string) (string, error) {
	const length = 8
	hash := sha256.New()
	for _, folder := range folders {
		found, err := c.read(folder)
		if err != nil {
			return "", err
		}
		hash.Write(found.digest)
	}
	return hex.EncodeToString(hash.Sum(nil)[:length]), nil
}

func (c *Code) read(folder string) (goPackage, error) {
	if known, ok := c.packages[folder]; ok {
		return known, nil
	}
	files, err := fs.ReadDir(c.source, folder)
	if err != nil {
		return goPackage{}, fmt.Errorf("this program was built without the source of %s: %w", folder, err)
	}
	var found goPackage
	hash := sha256.New()
	for _, file := range files {
		if file.IsDir() || strings.HasSuffix(file.Name(), "_test.go") {
			continue
		}
		text, err := fs.ReadFile(c.source, path.Join(folder, file.Name()))
		if err != nil {
			return goPackage{}, err
		}
		code, imports := skim(bytescan.String(text))
		hash.Write(code)
		found.imports = append(found.imports, imports...)
	}
	found.digest = hash.Sum(nil)
	c.packages[folder] = found
	return found, nil
}

// skim goes by lines, as gofmt writes them, since parsing would take longer than the question that waits for it.
func skim(file string) (code []byte, imports []string) {
	code = make([]byte, 0, len(file))
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if line == "" || line == "//" || strings.HasPrefix(line, "// ") {
			continue
		}
		code = append(append(code, line...), '\n')
		if !strings.HasSuffix(line, `"`) {
			continue
		}
		if _, imported, isOwn := strings.Cut(line, `"ccassay/`); isOwn {
			imports = append(imports, strings.TrimSuffix(imported, `"`))
		}
	}
	return code, imports
}
