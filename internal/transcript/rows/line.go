package rows

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
)

// maxLine is the longest string that Node can hold, so Claude Code writes no longer line.
const maxLine = 512 << 20

// LineReader reads single lines by their offset. Each is valid until the next is read.
type LineReader struct{ buffer []byte }

// Read returns the line that starts at offset. A line that does not fit the
// buffer is measured first and then read again, so that a huge one is held only once.
func (l *LineReader) Read(file io.ReaderAt, offset int64) ([]byte, error) {
	const step, huge = 16 << 10, 4 << 20
	if l.buffer == nil {
		l.buffer = make([]byte, step)
	}
	length := 0
	for ended := false; !ended; {
		window, fits := l.buffer[:step], length+step <= len(l.buffer)
		if fits {
			window = l.buffer[length : length+step]
		}
		n, err := file.ReadAt(window, offset+int64(length))
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		part, _, found := bytes.Cut(window[:n], []byte{'\n'})
		length += len(part)
		if length > maxLine {
			return nil, fmt.Errorf("the line at byte %d is longer than the limit of %d MiB", offset, maxLine>>20)
		}
		ended = found || n < step
		if ended && fits {
			return l.buffer[:length], nil
		}
	}
	if len(l.buffer) > huge {
		l.buffer = nil
		debug.FreeOSMemory()
	}
	spare := length/8 + step // so that a slightly longer line fits too
	l.buffer = make([]byte, length+spare)
	_, err := file.ReadAt(l.buffer[:length], offset)
	return l.buffer[:length], err
}
