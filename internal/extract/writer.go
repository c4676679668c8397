package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"ccassay/finders/release"
	"ccassay/internal/js/jsprint"
	"ccassay/internal/parallel"
)

// writer fills one folder, and remembers what it made so that it can take that back.
type writer struct {
	options Options
	root    *os.Root
	written atomic.Int64

	// madeOutside is the folder itself and those above it, where they are new, from the innermost.
	madeOutside []string
	mutex       sync.Mutex
	// made is the new folders and files inside, each after the folder that holds it.
	made []string
}

// prepare makes the folders, once it is sure that no file is in the way.
func (w *writer) prepare(files []plannedFile) (err error) {
	for folder := filepath.Clean(w.options.Folder); isAbsent(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		w.madeOutside = append(w.madeOutside, folder)
	}
	if err := os.MkdirAll(w.options.Folder, fs.ModePerm); err != nil {
		return err
	}
	w.root, err = os.OpenRoot(w.options.Folder)
	if err != nil {
		return err
	}
	if err := w.checkWayIsClear(files); err != nil {
		return err
	}
	ready := map[string]bool{".": true}
	for _, file := range files {
		if err := w.makeFolder(path.Dir(file.Path), ready); err != nil {
			return err
		}
	}
	// An earlier manifest would vouch for a mixture of two releases if this run were killed.
	return w.makeWay(release.ManifestName)
}

func isAbsent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (w *writer) checkWayIsClear(files []plannedFile) error {
	present, err := fs.ReadDir(w.root.FS(), ".")
	if err != nil || len(present) == 0 || w.options.Force {
		return err
	}
	names := []string{release.ManifestName}
	for _, file := range files {
		names = append(names, file.Path)
	}
	for _, name := range names {
		if _, err := w.root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fmt.Errorf("%s exists; choose another folder, or pass --force to replace it", filepath.Join(w.options.Folder, name)))
		}
	}
	return nil
}

func (w *writer) makeFolder(name string, ready map[string]bool) error {
	if ready[name] {
		return nil
	}
	ready[name] = true
	if err := w.makeFolder(path.Dir(name), ready); err != nil {
		return err
	}
	err := w.root.Mkdir(name, fs.ModePerm)
	if err == nil {
		w.made = append(w.made, name)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// makeWay removes a file that is to be replaced. Writing through it could follow a link to a file elsewhere.
func (w *writer) makeWay(name string) error {
	if !w.options.Force {
		return nil
	}
	if err := w.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w *writer) write(ctx context.Context, file *plannedFile) error {
	const readAndWrite = 0o666
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := w.makeWay(file.Path); err != nil {
		return err
	}
	// With O_NONBLOCK, Go spends four fewer system calls on each file.
	out, err := w.root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, readAndWrite)
	if err != nil {
		return err
	}
	w.mutex.Lock()
	w.made = append(w.made, file.Path)
	w.mutex.Unlock()
	defer out.Close() // for a fault on the release's mapping, which unwinds past the next line
	return cmp.Or(w.fill(meter{ctx, out, &file.Bytes, &w.written}, file), out.Close())
}

func (w *writer) fill(out io.Writer, file *plannedFile) error {
	if file.stream != nil {
		return file.stream(out)
	}
	content, err := file.decode()
	if err != nil {
		return err
	}
	if w.options.Pretty && file.Kind == release.KindSource {
		// The printer writes nothing unless the source is sound.
		err := jsprint.Write(out, content)
		file.Pretty = err == nil
		if file.Pretty || file.Bytes > 0 {
			return err
		}
	}
	_, err = out.Write(content)
	return err
}

// close, when told to undo, removes what this run made. A folder that has gained other files stays.
func (w *writer) close(undo bool) {
	if !undo {
		w.made, w.madeOutside = nil, nil
	}
	for _, name := range slices.Backward(w.made) {
		_ = w.root.Remove(name)
	}
	if w.root != nil {
		w.root.Close()
	}
	for _, folder := range w.madeOutside {
		_ = os.Remove(folder)
	}
}

// meter counts what is written, for the manifest and against the limit, and stops once the run is interrupted.
type meter struct {
	ctx   context.Context
	file  *os.File
	own   *int64
	total *atomic.Int64
}

func (m meter) Write(content []byte) (int, error) {
	*m.own += int64(len(content))
	total := m.total.Add(int64(len(content)))
	if total > release.MaxExtractedBytes {
		return 0, fmt.Errorf("the release extracts to more than the limit of %d GiB", release.MaxExtractedBytes>>30)
	}
	if m.ctx.Err() != nil {
		return 0, context.Cause(m.ctx)
	}
	n, err := m.file.Write(content)
	if errors.Is(err, syscall.EFAULT) {
		err = parallel.ErrFileChanged
	}
	return n, err
}
