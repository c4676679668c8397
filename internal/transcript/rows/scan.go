package rows

import (
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"

	"ccassay/internal/parallel"
)

const (
	chunkSize = 1 << 20
	// overhang is read past a chunk, to finish the line that starts in it.
	overhang = 16 << 10
	// maxWorkers bounds the memory. More would only wait for the handler, which takes rows one at a time.
	maxWorkers = 8
)

var (
	errUTF16  = errors.New("the file is UTF-16, which Claude Code cannot resume; save it as UTF-8")
	errBareCR = errors.New("its lines end in CR alone; save it with LF line ends")
)

// Source is the first Size bytes of a file.
type Source struct {
	Size int64
	// Open is called by every worker, and must return the same file each time.
	Open func() (*os.File, error)
}

// Handler receives the rows of each source in order, from one goroutine at a time.
type Handler interface {
	Row(*Row)
	// EndOfFile ends the source with that index, whose file is still open.
	EndOfFile(source int, file *os.File, lines LineCounts) error
}

// LineCounts sorts the lines of a file.
type LineCounts struct {
	// All includes blank lines.
	All, Rows, Unreadable int32
	// FirstUnreadable is a line number.
	FirstUnreadable int32
	// joinedByCR is set by an unreadable line that is several rows with a bare CR between them.
	joinedByCR bool
}

// RequireRows returns an error if the file at path has text, but no row.
func (c LineCounts) RequireRows(path string) error {
	if c.Rows == 0 && c.Unreadable > 0 {
		return FileError(path, errors.New("not a transcript: no line is a JSON object"))
	}
	return nil
}

// FileError keeps the path apart from the cause, so that a caller can leave the path out.
func FileError(path string, cause error) error {
	return &fs.PathError{Op: "read", Path: path, Err: cause}
}

// scanner parses chunks on every processor and hands them on in order.
type scanner struct {
	handler Handler
	batches chan *batch
	// These belong to the worker whose turn it is.
	lines LineCounts
	long  LineReader
}

// Scan gives the handler every row, except that a run of rows of the kind Other may be cut to its first.
func Scan(ctx context.Context, sources []Source, handler Handler) error {
	type chunk struct {
		source int
		start  int64
	}
	var chunks []chunk
	for i, source := range sources {
		for start := int64(0); start == 0 || start < source.Size; start += chunkSize {
			chunks = append(chunks, chunk{i, start})
		}
	}
	// A worker that waits for its turn leaves its processor to a spare one.
	workers := min(2*runtime.GOMAXPROCS(0), maxWorkers)
	seed := maphash.MakeSeed()
	s := scanner{handler: handler, batches: make(chan *batch, workers)}
	for range workers {
		s.batches <- &batch{parser: parser{seed: seed}}
	}
	turns := turnstile{changed: sync.NewCond(new(sync.Mutex))}
	return parallel.Limited(workers, len(chunks), func(i int) error {
		b, at := <-s.batches, chunks[i]
		defer func() {
			b.window.release()
			s.batches <- b
		}()
		size := sources[at.source].Size
		file, err := sources[at.source].Open()
		if err == nil {
			err = parallel.Guard(func() error { return errors.Join(b.read(file, at.start, size), ctx.Err()) })
		}
		// Even a chunk that failed takes its turn, since the later ones wait for it.
		return turns.take(i, func() error {
			if err == nil {
				err = s.deliver(b, file, size)
			}
			if err != nil || at.start+chunkSize < size {
				return err
			}
			if s.lines.Rows == 0 && s.lines.joinedByCR {
				return FileError(file.Name(), errBareCR)
			}
			defer func() { s.lines = LineCounts{} }()
			return handler.EndOfFile(at.source, file, s.lines)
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
		t.failure = parallel.Guard(job)
	}
	return t.failure
}

// deliver hands on a batch, and then the line that was too long for it.
func (s *scanner) deliver(b *batch, file *os.File, size int64) error {
	s.handOn(b)
	offset := b.unfinished
	if offset < 0 {
		return nil
	}
	line, err := s.long.Read(io.NewSectionReader(file, 0, size), offset)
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
		b.rows[i].Line += s.lines.All
		s.handler.Row(&b.rows[i])
	}
	if s.lines.Unreadable == 0 && b.lines.Unreadable > 0 {
		s.lines.FirstUnreadable = s.lines.All + b.lines.FirstUnreadable
	}
	s.lines.All += b.lines.All
	s.lines.Rows += b.lines.Rows
	s.lines.Unreadable += b.lines.Unreadable
	s.lines.joinedByCR = s.lines.joinedByCR || b.lines.joinedByCR
}
