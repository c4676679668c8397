// Package extract writes a release's modules and assets into a folder.
package extract

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"ccassay/finders"
	"ccassay/finders/release"
	"ccassay/internal/js/jsprint"
	"ccassay/internal/parallel"
)

const (
	// ManifestName is written last, so its presence says that the folder is complete.
	ManifestName = "manifest.json"
	// MaxBytes is the most that one extraction writes.
	MaxBytes = 1 << 30
	// MaxFiles is the most files that one extraction writes.
	MaxFiles = 100_000
)

// Options says where and how to extract.
type Options struct {
	Folder string
	Pretty bool
	// Force allows replacing files that exist.
	Force bool
}

// Result is also the manifest.
type Result struct {
	Releases  finders.List[finders.Identity] `json:"releases"`
	HasSource bool                           `json:"has_source"`
	// Notes says what is missing from the folder, and why.
	Notes  finders.List[string] `json:"notes"`
	Files  finders.List[File]   `json:"files"`
	Folder string               `json:"-"`
}

// Extract writes nothing outside the folder, and nothing at all if a file is in the way.
func Extract(r *release.Release, options Options) (Result, error) {
	files, stringsUnknown := plan(r)
	if len(files) > MaxFiles {
		return Result{}, fmt.Errorf("%s: its %d modules are over the limit of %d", r.Label, len(files), MaxFiles)
	}
	result := Result{Releases: []finders.Identity{r.Identity}, HasSource: r.HasSource(), Files: files, Folder: options.Folder}
	if !r.HasSource() {
		result.Notes = append(result.Notes, "There is no source: this build was compiled ahead of time and holds no JavaScript.")
	}
	if stringsUnknown != nil {
		result.Notes = append(result.Notes, "Its strings are unknown: "+stringsUnknown.Error()+".")
	}
	if err := os.MkdirAll(options.Folder, 0o777); err != nil {
		return result, err
	}
	root, err := os.OpenRoot(options.Folder)
	if err != nil {
		return result, err
	}
	defer root.Close()
	w := &writer{root: root, options: options}
	if err := w.checkWayIsClear(files); err != nil {
		return result, err
	}
	created := make([]bool, len(files))
	err = parallel.For(len(files), func(i int) error { return w.write(&files[i], &created[i]) })
	if err == nil {
		manifest := File{Path: ManifestName, decode: func() ([]byte, error) { return json.MarshalIndent(result, "", " ") }}
		err = w.write(&manifest, new(bool))
	}
	for i := range files {
		if err != nil && created[i] {
			_ = root.Remove(files[i].Path) // half an extraction would only block the next
		}
		if options.Pretty && files[i].Kind == KindSource && !files[i].Pretty {
			result.Notes = append(result.Notes, files[i].Path+" is not laid out, because it is damaged, too deeply nested, or holds an HTML-like comment.")
		}
	}
	return result, err
}

type writer struct {
	root    *os.Root
	options Options
	written atomic.Int64
}

func (w *writer) checkWayIsClear(files []File) error {
	if present, err := fs.ReadDir(w.root.FS(), "."); err != nil || len(present) == 0 || w.options.Force {
		return err
	}
	for _, file := range append([]File{{Path: ManifestName}}, files...) {
		if _, err := w.root.Lstat(file.Path); !errors.Is(err, fs.ErrNotExist) {
			inTheWay := filepath.Join(w.options.Folder, file.Path)
			return cmp.Or(err, fmt.Errorf("%s exists; choose another folder, or pass --force to replace it", inTheWay))
		}
	}
	return nil
}

func (w *writer) write(file *File, created *bool) error {
	stream := file.stream
	if stream == nil {
		content, err := file.decode()
		if err != nil {
			return err
		}
		stream = func(out io.Writer) error {
			if w.options.Pretty && file.Kind == KindSource {
				// The printer writes nothing unless the source is sound.
				err := jsprint.Write(out, content)
				if file.Pretty = err == nil; file.Pretty || file.Bytes > 0 {
					return err
				}
			}
			_, err := out.Write(content)
			return err
		}
	}
	out, err := w.create(file.Path)
	if err != nil {
		return err
	}
	*created = true
	return cmp.Or(stream(meter{out, &file.Bytes, &w.written}), out.Close())
}

// create never writes through what is there, which could be a link to a file elsewhere.
func (w *writer) create(name string) (*os.File, error) {
	if folder := path.Dir(name); folder != "." {
		if err := w.root.MkdirAll(folder, 0o777); err != nil {
			return nil, err
		}
	}
	if w.options.Force {
		if err := w.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	// With O_NONBLOCK, Go spends four fewer system calls on each file.
	return w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, 0o666)
}

// meter counts what is written, for the manifest and against the cap.
type meter struct {
	file  *os.File
	own   *int64
	total *atomic.Int64
}

func (m meter) Write(content []byte) (int, error) {
	if *m.own += int64(len(content)); m.total.Add(int64(len(content))) > MaxBytes {
		return 0, fmt.Errorf("the release extracts to more than the limit of %d GiB", MaxBytes>>30)
	}
	n, err := m.file.Write(content)
	if errors.Is(err, syscall.EFAULT) {
		err = parallel.ErrFileChanged
	}
	return n, err
}
