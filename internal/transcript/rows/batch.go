package rows

import (
	"bytes"
	"os"
)

// batch is the lines that start in one chunk.
type batch struct {
	parser
	window window
	rows   []Row
	lines  LineCounts
	// unfinished is the offset of a line that runs past the window, or -1.
	unfinished int64
}

func (b *batch) reset() {
	b.rows, b.blocks, b.passes, b.lines, b.unfinished = b.rows[:0], b.blocks[:0], b.passes[:0], LineCounts{}, -1
}

func (b *batch) read(file *os.File, start, size int64) error {
	b.reset()
	// The byte before the chunk tells whether a line starts with it.
	from := max(start-1, 0)
	text, err := b.window.load(file, from, min(start+chunkSize+overhang, size)-from)
	if err != nil {
		return err
	}
	at, n := 0, len(text)
	if start > 0 {
		at = bytes.IndexByte(text, '\n') + 1
		if at == 0 {
			return nil
		}
	} else if bytes.HasPrefix(text, []byte("\xFF\xFE")) || bytes.HasPrefix(text, []byte("\xFE\xFF")) {
		return FileError(file.Name(), errUTF16)
	}
	for at < n && from+int64(at) < start+chunkSize {
		line, _, whole := bytes.Cut(text[at:], []byte{'\n'})
		if !whole && from+int64(n) < size {
			b.unfinished = from + int64(at)
			break
		}
		b.addLine(line, from+int64(at))
		at += len(line) + 1
	}
	return nil
}

func (b *batch) addLine(line []byte, offset int64) {
	b.lines.All++
	text := bytes.TrimPrefix(line, []byte("\uFEFF"))
	b.rows = append(b.rows, Row{Offset: offset + int64(len(line)-len(text)), Line: b.lines.All})
	r := &b.rows[len(b.rows)-1]
	parsed := b.parse(text, r)
	if parsed {
		b.lines.Rows++
	}
	if parsed && b.badValue && r.Kind.InTree() || !parsed && len(bytes.TrimSpace(text)) > 0 {
		b.lines.Unreadable++
		if b.lines.Unreadable == 1 {
			b.lines.FirstUnreadable = b.lines.All
		}
		b.lines.joinedByCR = b.lines.joinedByCR || bytes.Contains(text, []byte("\r{"))
	}
	repeatsOther := r.Kind == Other && !r.HasUsage && len(b.rows) > 1 && b.rows[len(b.rows)-2].Kind == Other
	if !parsed || repeatsOther {
		*r, b.rows = Row{}, b.rows[:len(b.rows)-1]
	}
}
