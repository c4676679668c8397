package repair

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"ccassay/internal/transcript/rows"
)

const (
	// storeFormat is the version of the records. docs/reference/transcripts.md describes it.
	storeFormat = 1
	storeSuffix = ".ccassay"
	// recentBackups is how many backups are kept besides the first.
	recentBackups = 3
	lockPatience  = time.Minute
)

// edit replaces one row's timestamp.
type edit struct {
	offset int64
	UUID   string `json:"uuid"`
	// Copy counts the earlier rows with the same uuid.
	Copy int `json:"copy"`
	// From and To are JSON text, exactly as written.
	From string `json:"from"`
	To   string `json:"to"`
}

// record describes one replacement of the transcript. It is written first, so
// it may describe one that never took place.
type record struct {
	Format int    `json:"format"`
	Action string `json:"action"`
	// Carried is how many bytes of the backup the transcript accounts for, and Size the transcript's length at that point.
	Carried int64  `json:"carried"`
	Size    int64  `json:"size"`
	Edits   []edit `json:"edits"`
	number  int
}

// store is the private folder beside a transcript that holds its backups and records.
type store struct {
	transcript, folder string
	owner              fs.FileInfo
	records            []record
	// reached is told of each step of a replacement, so that tests can interfere there.
	reached func(step string) error
}

func storeOf(path string) (*store, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(target)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, rows.FileError(path, errors.New("not a regular file; name one conversation"))
	}
	return &store{transcript: target, folder: target + storeSuffix, owner: info, reached: func(string) error { return nil }}, nil
}

func (s *store) path(number int, kind string) string {
	return filepath.Join(s.folder, fmt.Sprintf("%06d.%s", number, kind))
}

func (s *store) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.Mkdir(s.folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	info, err := os.Lstat(s.folder)
	if err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is in the way of the backups: it is not a folder", s.folder)
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(filepath.Join(s.folder, "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("waiting for another repair or restore of this transcript: %w", err)
	}
	if err := errors.Join(os.Chmod(s.folder, 0o700), giveTo(s.owner, s.folder), giveTo(s.owner, lock.Path())); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock, nil
}

func (s *store) load() error {
	entries, err := os.ReadDir(s.folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		var r record
		path := filepath.Join(s.folder, entry.Name())
		_, err := fmt.Sscanf(entry.Name(), "%d.json", &r.number)
		if err != nil || path != s.path(r.number, "json") {
			continue
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := r.decode(text); err != nil {
			return fmt.Errorf("%s: %w; nothing was changed", path, err)
		}
		s.records = append(s.records, r)
	}
	return nil
}

func (r *record) decode(text []byte) error {
	err := json.Unmarshal(text, r)
	if r.Format > storeFormat {
		return fmt.Errorf("format %d needs a newer ccassay", r.Format)
	}
	if err != nil {
		return err
	}
	valid := r.Format == storeFormat && r.Carried >= 0 && r.Size >= 0
	for _, e := range r.Edits {
		valid = valid && json.Valid([]byte(e.From)) && json.Valid([]byte(e.To))
	}
	if !valid {
		return errors.New("the record is damaged")
	}
	return nil
}

func (s *store) save(r *record) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	file, err := s.createTemporary("record.tmp")
	if err != nil {
		return err
	}
	defer removeTemporary(file)
	_, err = file.Write(append(text, '\n'))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), s.path(r.number, "json")); err != nil {
		return err
	}
	return syncFolder(s.folder)
}

// createTemporary replaces whatever a killed run left under that name.
func (s *store) createTemporary(name string) (*os.File, error) {
	path := filepath.Join(s.folder, name)
	if err := removeIfPresent(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := giveTo(s.owner, path); err != nil {
		removeTemporary(file)
		return nil, err
	}
	return file, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func removeTemporary(file *os.File) {
	file.Close()
	_ = os.Remove(file.Name()) // gone already if it was renamed
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it has no such call
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

// prune drops the backups between the first and the most recent, which would
// otherwise grow with the square of a conversation's length. Restore needs only the records.
func (s *store) prune() error {
	var earlier []record
	for _, r := range s.records {
		if exists(s.path(r.number, "backup")) {
			earlier = append(earlier, r)
		}
	}
	for i := 1; i <= len(earlier)-recentBackups; i++ {
		path := s.path(earlier[i].number, "backup")
		info, err := os.Stat(path)
		if err == nil && info.Size() == earlier[i].Carried {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
