package release

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ccassay/elfscan"
	"ccassay/finders"
	"ccassay/internal/parallel"
)

// maxManifest leaves room for the most files, with long names.
const maxManifest = 64 << 20

// extracted is an open folder that extract wrote. No path in its manifest can lead out of it.
type extracted struct {
	Manifest
	root *os.Root
}

// isManifest tells extract's manifest from any other file of that name.
func isManifest(path string) bool {
	return filepath.Base(path) == ManifestName && bytes.Contains(readHeader(path), []byte(`"has_source"`))
}

// openExtracted reads a folder as the release that it came from, or says why it cannot stand for that.
func openExtracted(manifestPath string) (*Release, error) {
	root, err := os.OpenRoot(filepath.Dir(manifestPath))
	if err != nil {
		return nil, err
	}
	folder := &extracted{root: root}
	r := &Release{Path: manifestPath, Container: elfscan.None, extracted: folder}
	err = folder.readManifest()
	if err == nil && folder.Releases[0].Layout == finders.Script {
		// A script is extracted as it is, so the file is the release.
		defer root.Close()
		return OpenFile(filepath.Join(root.Name(), "cli.js"))
	}
	if err == nil {
		err = r.readExtracted()
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return r, nil
}

func (e *extracted) readManifest() error {
	file, err := e.root.Open(ManifestName)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewDecoder(io.LimitReader(file, maxManifest)).Decode(&e.Manifest); err != nil {
		return fmt.Errorf("truncated or damaged manifest: %w", err)
	}
	if err := e.checkStandsForRelease(); err != nil {
		return err
	}
	return e.checkFiles()
}

func (e *extracted) checkStandsForRelease() error {
	if len(e.Releases) != 1 {
		return errors.New("damaged manifest: it does not name one release")
	}
	instead := cmp.Or(e.Releases[0].Argument, "the release itself")
	switch {
	case !e.HasSource:
		return errors.New("the folder has a compiled build's strings but not its tables or code, so it cannot stand for the release; pass " + instead)
	case slices.ContainsFunc(e.Files, func(file ExtractedFile) bool { return file.Pretty }):
		return errors.New("--pretty changed how the folder's code is spelled, so it cannot stand for the release; pass " + instead)
	case !slices.Contains([]finders.Layout{finders.Script, finders.Bundle, finders.Chunks}, e.Releases[0].Layout):
		return errors.New("damaged manifest: its layout is unknown")
	case !slices.ContainsFunc(e.Files, func(file ExtractedFile) bool { return file.Entry && file.Kind == KindSource }):
		return errors.New("damaged manifest: it names no entry module")
	}
	return nil
}

// checkFiles holds every file to the manifest, since one that is missing or cut would read as a removal.
func (e *extracted) checkFiles() error {
	if len(e.Files) > MaxExtractedFiles || e.size() > MaxExtractedBytes {
		return fmt.Errorf("the folder is over the limit of %d files or %d GiB", MaxExtractedFiles, MaxExtractedBytes>>30)
	}
	return parallel.For(len(e.Files), func(i int) error {
		file := e.Files[i]
		info, err := e.root.Stat(file.Path)
		switch {
		case err != nil:
			return fmt.Errorf("its manifest lists %s, which cannot be read: %w", file.Path, cmp.Or(errors.Unwrap(err), err))
		case !info.Mode().IsRegular() || info.Size() != file.Bytes:
			return fmt.Errorf("its manifest lists %s as a file of %d bytes, which that no longer is", file.Path, file.Bytes)
		}
		return nil
	})
}

// size adds up the files of the given kinds, or all.
func (e *extracted) size(kinds ...FileKind) (total int) {
	for _, file := range e.Files {
		if kinds == nil || slices.Contains(kinds, file.Kind) {
			// The bounds keep a made-up manifest from overflowing the sum.
			total += int(min(max(file.Bytes, 0), MaxExtractedBytes+1))
		}
	}
	return total
}

// countCompressed counts the assets that were stored as zstd. It takes nil, for a script.
func (e *extracted) countCompressed() (count int) {
	if e == nil {
		return 0
	}
	for _, file := range e.Files {
		if file.Stored == StoredZstd {
			count++
		}
	}
	return count
}

func (r *Release) readExtracted() error {
	folder := r.extracted
	r.Platform, r.Layout = folder.Releases[0].Platform, folder.Releases[0].Layout
	r.Regions, r.Tables, r.Discard = func() []finders.Region { return nil }, noTables, func([]byte) {}
	var paths []string
	for _, file := range folder.Files {
		if file.Kind != KindSource {
			r.Assets = append(r.Assets, finders.Asset{Name: file.Module, Text: func() ([]byte, error) { return folder.textOf(file) }})
			continue
		}
		if file.Entry {
			r.Entry = len(r.Modules)
		}
		r.Modules, paths = append(r.Modules, finders.Module{Name: file.Module}), append(paths, file.Path)
	}
	err := parallel.For(len(paths), func(i int) (err error) {
		r.Modules[i].Source, err = folder.root.ReadFile(paths[i])
		return err
	})
	r.Version = versionInSource(&r.Program)
	return err
}

func (e *extracted) textOf(file ExtractedFile) ([]byte, error) {
	content, err := e.root.ReadFile(file.Path)
	if err != nil {
		// The whole error names the folder, which no result may.
		return nil, fmt.Errorf("asset %s: %w", file.Path, cmp.Or(errors.Unwrap(err), err))
	}
	if file.Stored != StoredUTF16 && !isText(content) {
		return nil, nil
	}
	return content, nil
}
