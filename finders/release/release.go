// Package release opens an executable, a script or a package folder, and gives its identity and its program.
package release

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"ccassay/bunbundle"
	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/internal/mapped"
	"ccassay/internal/parallel"
)

// Release is an open executable or script. Its bytes are valid until Close.
type Release struct {
	finders.Program
	// Path is the executable or script itself, whatever led to it.
	Path      string
	Container elfscan.Container
	// Bundle is nil for a script.
	Bundle *bunbundle.Bundle

	file *mapped.File
}

// Open reads an executable, a script, or the package folder that holds one.
func Open(path string) (*Release, error) {
	target, err := Locate(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r, err := OpenFile(target)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", target, err)
	}
	r.NameAfterFile(path)
	return r, nil
}

// OpenFile reads an executable or a script. It leaves naming the release, and the file in an error, to the caller.
func OpenFile(path string) (*Release, error) {
	file, err := mapped.Open(path)
	if err != nil {
		return nil, err
	}
	r := &Release{Path: path, file: file, Program: finders.Program{File: file.Bytes, Discard: file.Discard}}
	if err := parallel.Guard(r.read); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

func (r *Release) read() error {
	executable, err := elfscan.Scan(r.File)
	if errors.Is(err, elfscan.ErrUnknownFormat) {
		return r.readScript()
	}
	if err != nil {
		return err
	}
	return r.readExecutable(executable)
}

// NameAfterFile labels a release that was given as a path. The file need not
// be the published one, so commands repeat its name and not its version.
func (r *Release) NameAfterFile(path string) {
	name := filepath.Base(path)
	r.Label, r.Argument = r.Version, "./"+name
	if r.Version == "" {
		r.Label = name
	}
}

// Shrunk reports a file that was cut short since it was opened, so that what was read from it cannot be trusted.
func (r *Release) Shrunk() bool { return r.file.Shrunk() }

// Close releases the file.
func (r *Release) Close() error { return r.file.Close() }

// SHA256 hashes the whole file, which takes many times longer than any search of it.
func (r *Release) SHA256() string {
	hash := sha256.New()
	for part := range slices.Chunk(r.File, 8<<20) {
		hash.Write(part)
		r.Discard(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
