// Package release opens an executable, a script, a package folder or an extracted folder, and gives its identity and its program.
package release

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ccassay/bunbundle"
	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/internal/mapped"
	"ccassay/internal/parallel"
)

// Release is an open release. Its bytes are valid until Close.
//
// A folder that was extracted from an executable has the modules and the assets, but its File is nil:
// the runtime and the bytecode are unknown.
type Release struct {
	finders.Program
	// Path is the executable, the script or the manifest itself, whatever led to it.
	Path      string
	Container elfscan.Container
	// Bundle is nil for anything but an executable.
	Bundle *bunbundle.Bundle

	// One of file and extracted is set.
	file      *mapped.File
	extracted *extracted
	// isVerified says that the file matched its publisher's hash.
	isVerified bool
}

// Open reads an executable, a script, the package folder that holds one, or a folder that extract wrote.
func Open(path string) (*Release, error) {
	target, err := Locate(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	open, subject := OpenFile, target
	if isManifest(target) {
		open, subject = openExtracted, path
	}
	r, err := open(target)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", subject, err)
	}
	if isFolder(path) && filepath.Base(path) != r.Version {
		r.NameAfterPlaceholder("FOLDER")
	} else {
		r.NameAfterFile(path)
	}
	return r, nil
}

// OpenFile reads an executable or a script. It leaves naming the release, and the file in an error, to the caller.
func OpenFile(path string) (*Release, error) { return openFile(&Release{Path: path}) }

// OpenVerified is OpenFile for a file that matched its publisher's hash, and so is whole however it ends.
// Its shortcuts can be nil.
func OpenVerified(path string, shortcuts finders.Cache) (*Release, error) {
	return openFile(&Release{Program: finders.Program{Shortcuts: shortcuts}, Path: path, isVerified: true})
}

func openFile(r *Release) (*Release, error) {
	file, err := mapped.Open(r.Path)
	if err != nil {
		return nil, err
	}
	r.file, r.File, r.Discard = file, file.Bytes, file.Discard
	// Searching a small file is quicker than opening anything else.
	const smallFile = 4 << 20
	if len(r.File) < smallFile {
		r.Shortcuts = nil
	}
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
	r.Label, r.Argument = cmp.Or(r.Version, name), "./"+name
}

// NameAfterPlaceholder labels a release whose path must not be repeated. Commands show a word, such as FILE, for the reader to replace.
func (r *Release) NameAfterPlaceholder(word string) {
	r.Label, r.Argument = cmp.Or(r.Version, word), strings.TrimSuffix("./"+word+"-"+r.Version, "-")
}

// Size is the bytes of the file, or of all the files in an extracted folder.
func (r *Release) Size() int {
	if r.extracted != nil {
		return r.extracted.size()
	}
	return len(r.File)
}

// Shrunk reports a file that was cut short since it was opened, so that what was read from it cannot be trusted.
func (r *Release) Shrunk() bool { return r.file != nil && r.file.Shrunk() }

// Close releases the file.
func (r *Release) Close() error {
	if r.extracted != nil {
		return r.extracted.root.Close()
	}
	return r.file.Close()
}

// SHA256 hashes the whole file, which takes many times longer than any search of it. It is empty for an extracted folder.
func (r *Release) SHA256() string {
	const residentAtOnce = 8 << 20
	if r.File == nil {
		return ""
	}
	hash := sha256.New()
	for part := range slices.Chunk(r.File, residentAtOnce) {
		hash.Write(part)
		r.Discard(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
