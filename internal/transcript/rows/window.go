package rows

import (
	"errors"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/edsrzf/mmap-go"
)

// window shows one part of a file at a time, so that the memory in use does not grow with the file.
type window struct {
	mapping mmap.MMap
	buffer  []byte
}

// load returns up to length bytes from an offset. They are valid until release, and
// can fault if the file shrinks meanwhile, so they are read only under parallel.Guard.
//
// Mapping a large part saves a seventh of the time of a whole scan. A small one is quicker to copy,
// and on Windows a mapping would make Claude Code fail when it shortens the file.
func (w *window) load(file *os.File, offset, length int64) ([]byte, error) {
	const leastMapped = 512 << 10
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	length = max(min(length, info.Size()-offset), 0)
	if length >= leastMapped && runtime.GOOS != "windows" {
		intoPage := offset % int64(os.Getpagesize())
		w.mapping, err = mmap.MapRegion(file, int(intoPage+length), mmap.RDONLY, 0, offset-intoPage)
		if err == nil { // some network file systems map nothing
			return w.mapping[intoPage:], nil
		}
	}
	w.buffer = slices.Grow(w.buffer[:0], int(length))
	n, err := file.ReadAt(w.buffer[:length], offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return w.buffer[:n], err
}

func (w *window) release() {
	if w.mapping != nil {
		_ = w.mapping.Unmap() // it fails only on an address that is no mapping
	}
}
