package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"
)

const (
	maxScratchBytes = 64 << 20
	maxEntries      = 4096
	maxPathBytes    = 1024
)

// ErrFiles reports files that the scratch folder cannot hold, or that are past the limits on what is read back.
var ErrFiles = errors.New("the scratch folder cannot hold its files")

// Files is the content of a folder, by slash-separated path.
type Files map[string]File

// File is a plain file or a folder.
type File struct {
	Folder bool
	Data   []byte
	// Modified is kept because a release decides by it whether a file has changed. Zero means now.
	Modified time.Time
}

// Write creates the files under root, for their owner alone. It overwrites nothing.
func (f Files) Write(root *os.Root) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if err := f[name].write(root, name); err != nil {
			return err
		}
	}
	return nil
}

func (f File) write(root *os.Root, name string) error {
	if f.Folder {
		return root.MkdirAll(name, 0o700)
	}
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(f.Data)
	return errors.Join(err, file.Close(), root.Chtimes(name, f.Modified, f.Modified))
}

// ReadFiles reads the plain files and folders under root, which nothing may be
// writing to. It passes over links, pipes and sockets.
func ReadFiles(root *os.Root) (Files, error) {
	reader := treeReader{root: root, files: Files{}}
	return reader.files, reader.readFolder(".")
}

type treeReader struct {
	root    *os.Root
	files   Files
	entries int
	bytes   int64
}

func (r *treeReader) readFolder(name string) error {
	folder, err := r.root.Open(name)
	if err != nil {
		return err
	}
	children, err := folder.Readdirnames(maxEntries + 1)
	folder.Close()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if r.entries += len(children); r.entries > maxEntries {
		return fmt.Errorf("%w: over %d entries", ErrFiles, maxEntries)
	}
	for _, child := range children {
		if err := r.read(path.Join(name, child)); err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

func (r *treeReader) read(name string) error {
	if len(name) > maxPathBytes {
		return fmt.Errorf("%w: a path of over %d bytes", ErrFiles, maxPathBytes)
	}
	info, err := r.root.Lstat(name)
	if err != nil {
		return err
	}
	if info.IsDir() {
		r.files[name] = File{Folder: true}
		return r.readFolder(name)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	// Sparse files and hard links add up to more than the folder can hold.
	if info.Size() > maxScratchBytes-r.bytes {
		return fmt.Errorf("%w: over %d MiB", ErrFiles, maxScratchBytes>>20)
	}
	r.bytes += info.Size()
	data, err := r.root.ReadFile(name)
	if err == nil {
		r.files[name] = File{Data: data, Modified: info.ModTime()}
	}
	return err
}
