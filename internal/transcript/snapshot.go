package transcript

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"os"
)

var errChanged = errors.New("another program rewrote the transcript meanwhile; nothing was changed, so run this again")

// snapshot is an open transcript, up to the length that it had when it was opened.
type snapshot struct {
	file *os.File
	size int64
	seed maphash.Seed
	// ending is its last bytes. Claude Code removes a row by moving all later ones, which changes them.
	ending []byte
}

func takeSnapshot(path string) (*snapshot, error) {
	const endingSize = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &snapshot{file: file, seed: maphash.MakeSeed()}
	if s.size, err = file.Seek(0, io.SeekEnd); err == nil {
		s.ending = make([]byte, min(s.size, endingSize))
		_, err = file.ReadAt(s.ending, s.size-int64(len(s.ending)))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) scan(ctx context.Context, sink sink) error {
	return scan(ctx, s.seed, []source{{size: s.size, open: func() (*os.File, error) { return s.file, nil }}}, sink)
}

func (s *snapshot) holds(offset int64, want []byte) bool {
	got := make([]byte, len(want))
	_, err := s.file.ReadAt(got, offset)
	return err == nil && bytes.Equal(got, want)
}

// intact reports whether the file still has its name, and has only grown.
func (s *snapshot) intact() bool {
	opened, err := s.file.Stat()
	named, namedErr := os.Stat(s.file.Name())
	return err == nil && namedErr == nil && os.SameFile(opened, named) && s.holds(s.size-int64(len(s.ending)), s.ending)
}

// copyEdited writes the snapshot with the edits made, and leaves the file's position at its end.
func (s *snapshot) copyEdited(to io.Writer, edits []edit) error {
	at, err := s.file.Seek(0, io.SeekStart)
	for _, e := range edits {
		if err != nil {
			return err
		}
		if !s.holds(e.offset, []byte(e.From)) {
			return errChanged
		}
		if _, err = io.CopyN(to, s.file, e.offset-at); err != nil {
			return err
		}
		if _, err = io.WriteString(to, e.To); err == nil {
			at, err = s.file.Seek(int64(len(e.From)), io.SeekCurrent)
		}
	}
	if err == nil {
		_, err = io.CopyN(to, s.file, s.size-at)
	}
	return err
}
