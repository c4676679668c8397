package transcript

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
)

// maxLine is the longest string that Node can hold, so Claude Code writes no longer line.
const maxLine = 512 << 20

// lineBuffer reads single lines. Each is valid until the next is read.
type lineBuffer struct{ space []byte }

// read returns the line at offset. One that does not fit is measured first, so that a huge one is held once.
func (l *lineBuffer) read(file io.ReaderAt, offset int64) ([]byte, error) {
	const step, huge = 16 << 10, 4 << 20
	if l.space == nil {
		l.space = make([]byte, step)
	}
	length := 0
	for ended := false; !ended; {
		window, fits := l.space[:step], length+step <= len(l.space)
		if fits {
			window = l.space[length : length+step]
		}
		n, err := file.ReadAt(window, offset+int64(length))
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		part, _, found := bytes.Cut(window[:n], []byte{'\n'})
		if length += len(part); length > maxLine {
			return nil, fmt.Errorf("the line at byte %d is longer than the limit of %d MiB", offset, maxLine>>20)
		}
		if ended = found || n < step; ended && fits {
			return l.space[:length], nil
		}
	}
	if len(l.space) > huge {
		l.space = nil
		debug.FreeOSMemory()
	}
	l.space = make([]byte, length+length/8+step)
	_, err := file.ReadAt(l.space[:length], offset)
	return l.space[:length], err
}
