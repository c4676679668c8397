// Package rules fingerprints the code that reads releases, so that what it read
// can be kept until that code changes, and nobody has to raise a version number.
package rules

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Code is a tree of Go source, whose packages it reads as they are asked for. It is not for concurrent use.
type Code struct {
	source   fs.FS
	packages map[string]goPackage
	// buffer serves every file, since fresh memory costs more than the hashing does.
	buffer bytes.Buffer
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
		if err := c.load(path.Join(folder, file.Name())); err != nil {
			return goPackage{}, err
		}
		code, imports := skim(c.buffer.Bytes())
		hash.Write(code)
		found.imports = append(found.imports, imports...)
	}
	found.digest = hash.Sum(nil)
	c.packages[folder] = found
	return found, nil
}

func (c *Code) load(name string) error {
	file, err := c.source.Open(name)
	if err != nil {
		return err
	}
	c.buffer.Reset()
	_, err = c.buffer.ReadFrom(file)
	return cmp.Or(err, file.Close())
}

// skim packs a file's code into its own bytes. It goes by lines, as gofmt writes
// them, since parsing would take longer than the question that waits for it.
func skim(file []byte) (code []byte, imports []string) {
	code = file[:0]
	for line := range bytes.Lines(file) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || string(line) == "//" || bytes.HasPrefix(line, []byte("// ")) {
			continue
		}
		if quoted, mayImport := bytes.CutSuffix(line, []byte(`"`)); mayImport {
			if _, imported, isOwn := bytes.Cut(quoted, []byte(`"ccassay/`)); isOwn {
				imports = append(imports, string(imported))
			}
		}
		code = append(append(code, line...), '\n')
	}
	return code, imports
}
