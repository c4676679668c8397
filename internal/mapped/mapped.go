// Package mapped maps a file into memory, read-only.
package mapped

import (
	"errors"
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
)

// MaxSize is the largest file that is read. Offsets within one fit 31 bits.
const MaxSize = 2<<30 - 1

// File is a mapped file.
type File struct {
	Bytes []byte

	file *os.File
}

// Open maps a regular file. Its errors leave naming the file to the caller.
func Open(path string) (*File, error) {
	// Opening a named pipe would block, so look first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() == 0:
		return nil, errors.New("the file is empty")
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("the file is over the limit of %d GiB", (MaxSize+1)>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	mapping, err := mmap.MapRegion(file, int(info.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot map its %d bytes into memory: %w", info.Size(), err), file.Close())
	}
	return &File{Bytes: mapping, file: file}, nil
}

// Shrunk reports a file that is now shorter than its mapping. Only whole lost
// pages fault; the rest of the last page silently reads as zeros.
func (f *File) Shrunk() bool {
	info, err := f.file.Stat()
	return err == nil && info.Size() < int64(len(f.Bytes))
}

// Close unmaps the file.
func (f *File) Close() error { return errors.Join((*mmap.MMap)(&f.Bytes).Unmap(), f.file.Close()) }
