package repair

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

func wholeLines(text []byte) []byte { return text[:bytes.LastIndexByte(text, '\n')+1] }

// carry appends to the transcript the rows that reached its backup late. Rows
// that a killed run has carried already are recognised, and not repeated.
func (s *store) carry(old, transcript *os.File, r *record) error {
	const toTheEnd = 1 << 62
	late, err := io.ReadAll(io.NewSectionReader(old, r.Carried, toTheEnd))
	late = wholeLines(late)
	if err != nil || len(late) == 0 {
		return err
	}
	since, err := io.ReadAll(io.NewSectionReader(transcript, r.Size, toTheEnd))
	if err != nil {
		return err
	}
	present := map[string]int{}
	for line := range bytes.Lines(since) {
		present[string(line)]++
	}
	var missing []byte
	for line := range bytes.Lines(late) {
		present[string(line)]--
		if present[string(line)] < 0 {
			missing = append(missing, line...)
		}
	}
	if len(missing) > 0 && len(since) > 0 && since[len(since)-1] != '\n' {
		missing = append([]byte{'\n'}, missing...) // a full disk cut the last attempt short
	}
	_, err = transcript.Write(missing)
	if err := errors.Join(err, transcript.Sync(), s.reached("carried")); err != nil {
		return fmt.Errorf("rows written during the change are still in %s, and the next run will carry them over: %w", old.Name(), err)
	}
	r.Carried += int64(len(late))
	r.Size, err = transcript.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	return s.save(r)
}

// recover finishes what earlier runs left undone.
func (s *store) recover() error {
	current, err := os.Stat(s.transcript)
	if err != nil {
		return err
	}
	for i := range s.records {
		r, path := &s.records[i], s.path(s.records[i].number, "backup")
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, os.ErrNotExist):
			continue
		case err != nil:
		case os.SameFile(info, current): // killed before the rename, so it is no backup
			err = os.Remove(path)
		case info.Size() > r.Carried:
			err = s.carryFrom(path, r)
		}
		if err != nil {
			return err
		}
	}
	return removeIfPresent(filepath.Join(s.folder, newTranscript))
}

func (s *store) carryFrom(backup string, r *record) error {
	old, err := os.Open(backup)
	if err != nil {
		return err
	}
	defer old.Close()
	transcript, err := os.OpenFile(s.transcript, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(s.carry(old, transcript, r), transcript.Close())
}
