package repair

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"

	"ccassay/internal/transcript/rows"
)

var errChanged = errors.New("another program rewrote the transcript meanwhile; nothing was changed, so run this again")

// snapshot is an open transcript, up to the length that it had when it was opened.
type snapshot struct {
	file *os.File
	size int64
	// ending is its last bytes. Claude Code removes a row by moving all later ones, which changes them.
	ending []byte
	// copied is the checksum of the bytes that copyEdited read.
	copied uint32
}

func takeSnapshot(path string) (*snapshot, error) {
	const endingSize = 4 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s := &snapshot{file: file}
	s.size, err = file.Seek(0, io.SeekEnd)
	if err == nil {
		s.ending = make([]byte, min(s.size, endingSize))
		_, err = file.ReadAt(s.ending, s.size-int64(len(s.ending)))
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return s, nil
}

func (s *snapshot) scan(ctx context.Context, handler rows.Handler) error {
	return rows.Scan(ctx, []rows.Source{{Size: s.size, Open: func() (*os.File, error) { return s.file, nil }}}, handler)
}

func (s *snapshot) holds(offset int64, want []byte) bool {
	got := make([]byte, len(want))
	_, err := s.file.ReadAt(got, offset)
	return err == nil && bytes.Equal(got, want)
}

func (s *snapshot) reader() *io.SectionReader { return io.NewSectionReader(s.file, 0, s.size) }

// intact reports whether the file still has its name, and has only grown since it was copied.
func (s *snapshot) intact() bool {
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, s.reader())
	if err != nil || sum.Sum32() != s.copied {
		return false
	}
	opened, err := s.file.Stat()
	named, namedErr := os.Stat(s.file.Name())
	return err == nil && namedErr == nil && os.SameFile(opened, named) && s.holds(s.size-int64(len(s.ending)), s.ending)
}

// copyEdited writes the snapshot with the edits made.
func (s *snapshot) copyEdited(to io.Writer, edits []edit) error {
	sum := crc32.NewIEEE()
	from, at := io.TeeReader(s.reader(), sum), int64(0)
	for _, e := range edits {
		if !s.holds(e.offset, []byte(e.From)) {
			return errChanged
		}
		_, beforeErr := io.CopyN(to, from, e.offset-at)
		_, oldErr := io.CopyN(io.Discard, from, int64(len(e.From)))
		_, newErr := io.WriteString(to, e.To)
		err := cmp.Or(beforeErr, oldErr, newErr)
		if err != nil {
			return err
		}
		at = e.offset + int64(len(e.From))
	}
	_, err := io.Copy(to, from)
	s.copied = sum.Sum32()
	return err
}
