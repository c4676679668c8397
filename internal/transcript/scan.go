// Package transcript finds, inspects and repairs the files in which Claude Code
// keeps its conversations.
package transcript

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"os"
	"runtime"
	"sync"

	"ccassay/internal/parallel"
)

const (
	chunkSize = 256 << 10
	// overhang is read past a chunk, to finish the line that starts in it.
	overhang   = 16 << 10
	maxWorkers = 16
)

var (
	errUTF16  = errors.New("the file is UTF-16, which Claude Code cannot resume; save it as UTF-8")
	errBareCR = errors.New("its lines end in CR alone; save it with LF line ends")
)

// source is the first size bytes of a file.
type source struct {
	size int64
	// open is called by every worker, and must return the same file each time.
	open func() (*os.File, error)
}

// sink receives the rows of each source in order, from one goroutine at a time.
type sink interface {
	add(*row)
	// finish ends a source, whose file is still open.
	finish(source int, file *os.File, lines lineCounts) error
}

type lineCounts struct {
	// all includes blank lines.
	all, rows, unreadable int32
	firstUnreadable       int32
	// joinedByCR is set by an unreadable line that is several rows with a bare CR between them.
	joinedByCR bool
}

// batch is the lines that start in one chunk.
type batch struct {
	rowParser
	buffer []byte
	rows   []row
	lines  lineCounts
	// unfinished is the offset of a line that runs past the buffer, or -1.
	unfinished int64
}

// scanner parses chunks on every processor and hands them on in order. It reads
// rather than maps, so that the memory in use does not grow with the file.
type scanner struct {
	sink    sink
	batches chan *batch
	// These belong to the worker whose turn it is.
	lines lineCounts
	long  lineBuffer
}

func scan(ctx context.Context, seed maphash.Seed, sources []source, sink sink) error {
	type chunk struct {
		source int
		start  int64
	}
	var chunks []chunk
	for i, source := range sources {
		for start := int64(0); start == 0 || start < source.size; start += chunkSize {
			chunks = append(chunks, chunk{i, start})
		}
	}
	// A worker that waits for its turn leaves its processor to a spare one.
	workers := min(2*runtime.GOMAXPROCS(0), maxWorkers)
	s := scanner{sink: sink, batches: make(chan *batch, workers)}
	for range workers {
		s.batches <- &batch{rowParser: rowParser{seed: seed}}
	}
	turns := turnstile{changed: sync.NewCond(new(sync.Mutex))}
	return parallel.Limited(workers, len(chunks), func(i int) error {
		b, at := <-s.batches, chunks[i]
		defer func() { s.batches <- b }()
		size := sources[at.source].size
		file, err := sources[at.source].open()
		if err == nil {
			err = errors.Join(b.read(file, at.start, size), ctx.Err())
		}
		return turns.take(i, func() error {
			if err == nil {
				err = s.deliver(b, file, size)
			}
			if err != nil || at.start+chunkSize < size {
				return err
			}
			if s.lines.rows == 0 && s.lines.joinedByCR {
				return fileError(file.Name(), errBareCR)
			}
			defer func() { s.lines = lineCounts{} }()
			return sink.finish(at.source, file, s.lines)
		})
	})
}

// turnstile runs numbered jobs in order, and skips those after a failure.
type turnstile struct {
	changed *sync.Cond
	next    int
	failure error
}

func (t *turnstile) take(turn int, job func() error) error {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.next != turn {
		t.changed.Wait()
	}
	defer t.changed.Broadcast()
	t.next++
	if t.failure == nil {
		t.failure = job()
	}
	return t.failure
}

func (b *batch) reset() {
	b.rows, b.blocks, b.lines, b.unfinished = b.rows[:0], b.blocks[:0], lineCounts{}, -1
}

func (b *batch) read(file *os.File, start, size int64) error {
	b.reset()
	// The byte before the chunk tells whether a line starts with it.
	from := max(start-1, 0)
	length := min(start+chunkSize+overhang, size) - from
	if int64(cap(b.buffer)) < length {
		b.buffer = make([]byte, min(2*length, 1+chunkSize+overhang))
	}
	n, err := file.ReadAt(b.buffer[:length], from)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	text, at := b.buffer[:n], 0
	if start > 0 {
		if at = bytes.IndexByte(text, '\n') + 1; at == 0 {
			return nil
		}
	} else if bytes.HasPrefix(text, []byte("\xFF\xFE")) || bytes.HasPrefix(text, []byte("\xFE\xFF")) {
		return fileError(file.Name(), errUTF16)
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
	b.lines.all++
	text := bytes.TrimPrefix(line, []byte("\uFEFF"))
	b.rows = append(b.rows, row{offset: offset + int64(len(line)-len(text)), line: b.lines.all})
	r := &b.rows[len(b.rows)-1]
	parsed := b.parse(text, r)
	if parsed {
		b.lines.rows++
	}
	if parsed && b.doubtful && r.kind >= userRow || !parsed && len(bytes.TrimSpace(text)) > 0 {
		if b.lines.unreadable++; b.lines.unreadable == 1 {
			b.lines.firstUnreadable = b.lines.all
		}
		b.lines.joinedByCR = b.lines.joinedByCR || bytes.Contains(text, []byte("\r{"))
	}
	if !parsed || r.kind == otherRow && !r.metered {
		*r, b.rows = row{}, b.rows[:len(b.rows)-1]
	}
}

func (s *scanner) deliver(b *batch, file *os.File, size int64) error {
	s.handOn(b)
	offset := b.unfinished
	if offset < 0 {
		return nil
	}
	line, err := s.long.read(io.NewSectionReader(file, 0, size), offset)
	if err != nil {
		return err
	}
	b.reset()
	b.addLine(line, offset)
	s.handOn(b)
	// These would keep an outgrown buffer alive.
	clear(b.rows)
	clear(b.blocks)
	b.text = nil
	return nil
}

func (s *scanner) handOn(b *batch) {
	for i := range b.rows {
		b.rows[i].line += s.lines.all
		s.sink.add(&b.rows[i])
	}
	if s.lines.unreadable == 0 && b.lines.unreadable > 0 {
		s.lines.firstUnreadable = s.lines.all + b.lines.firstUnreadable
	}
	s.lines.all += b.lines.all
	s.lines.rows += b.lines.rows
	s.lines.unreadable += b.lines.unreadable
	s.lines.joinedByCR = s.lines.joinedByCR || b.lines.joinedByCR
}
