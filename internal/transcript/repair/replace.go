package repair

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

const (
	newTranscript  = "transcript.tmp"
	copyBufferSize = 256 << 10
	// writerPatience is how long a writer may take to close the transcript.
	writerPatience = 2 * time.Second
	// quietWhenSeen covers a writer that is inside its call to open, and
	// quietWhenBlind a whole append, where the system does not show writers.
	quietWhenSeen  = 20 * time.Millisecond
	quietWhenBlind = 250 * time.Millisecond
)

// replace swaps the transcript for an edited copy. The old file becomes the
// backup by a hard link, so a row that is written to it late always has a name
// on disk: it is carried over here, or after a kill, by the next run.
func (s *store) replace(ctx context.Context, from *snapshot, r *record) error {
	fresh, err := s.createTemporary(newTranscript)
	if err != nil {
		return err
	}
	defer removeTemporary(fresh)
	if err := s.prepare(ctx, from, fresh, r); err != nil {
		return err
	}
	backup := s.path(r.number, "backup")
	if err := os.Link(s.transcript, backup); err != nil {
		return fmt.Errorf("the backup is a hard link, which could not be made; nothing was changed: %w", err)
	}
	// Those who open the new file wait until it is closed, so that late rows stay ahead of theirs.
	holdBackOthers(fresh)
	if err := s.swap(from, fresh); err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	if err := errors.Join(s.reached("renamed"), syncFolder(filepath.Dir(s.transcript)), os.Chmod(backup, 0o600)); err != nil {
		return fmt.Errorf("the transcript was replaced, but: %w", err)
	}
	if runtime.GOOS == "windows" {
		fresh, err = os.OpenFile(s.transcript, os.O_RDWR|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		defer fresh.Close()
	}
	old, err := os.Open(backup)
	if err != nil {
		return err
	}
	defer old.Close()
	awaitWriters(old, quietWhenSeen)
	return s.carry(old, fresh, r)
}

// prepare writes the new file and the record, and makes both durable.
func (s *store) prepare(ctx context.Context, from *snapshot, fresh *os.File, r *record) error {
	names, err := links(from.file)
	if err != nil {
		return err
	}
	if names > 1 {
		return errors.New("the transcript has another hard link, which would keep the old text and take rows of its own; nothing was changed")
	}
	buffered := bufio.NewWriterSize(struct{ io.Writer }{fresh}, copyBufferSize)
	if err := errors.Join(from.copyEdited(buffered, r.Edits), buffered.Flush(), s.reached("copied"), fresh.Sync(), ctx.Err()); err != nil {
		return err
	}
	closed := awaitWriters(from.file, 0)
	if !closed {
		return errors.New("another program holds the transcript open for writing; nothing was changed, so run this again when it has finished")
	}
	info, err := from.file.Stat()
	if err != nil {
		return err
	}
	r.Carried = from.size
	// What was appended meanwhile is taken up to its last whole line. The rest is carried over later.
	appended, err := io.ReadAll(io.NewSectionReader(from.file, from.size, max(info.Size()-from.size, 0)))
	if err != nil {
		return err
	}
	n, err := fresh.Write(wholeLines(appended))
	if err != nil {
		return err
	}
	r.Carried += int64(n)
	r.Size, err = fresh.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if err := copyAttributes(from.file, fresh); err != nil {
		return fmt.Errorf("its extended attributes could not be kept; nothing was changed: %w", err)
	}
	if err := errors.Join(fresh.Chmod(info.Mode().Perm()), os.Chtimes(fresh.Name(), time.Time{}, info.ModTime()), fresh.Sync()); err != nil {
		return err
	}
	return errors.Join(s.save(r), s.reached("recorded"))
}

func (s *store) swap(from *snapshot, fresh *os.File) error {
	if err := errors.Join(syncFolder(s.folder), s.reached("linked")); err != nil {
		return err
	}
	if !from.intact() {
		return errChanged
	}
	if runtime.GOOS == "windows" { // it renames no open file
		if err := errors.Join(from.file.Close(), fresh.Close()); err != nil {
			return err
		}
	}
	return os.Rename(fresh.Name(), s.transcript)
}

// awaitWriters reports whether the file came to have no writer, after at least the given time.
func awaitWriters(file *os.File, least time.Duration) bool {
	start := time.Now()
	changed, size := start, int64(-1)
	for ; time.Since(start) < writerPatience; time.Sleep(time.Millisecond) {
		writing, known := hasWriter(file)
		if known {
			if !writing && time.Since(start) >= least {
				return true
			}
			continue
		}
		info, err := file.Stat()
		if err == nil && info.Size() != size {
			changed, size = time.Now(), info.Size()
		}
		if least == 0 || time.Since(changed) >= quietWhenBlind {
			return true
		}
	}
	return false
}
