package probe

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"ccassay/finders/recording"
	"ccassay/internal/cache"
)

// shelf is the entry of the cache for one release under one configuration: the files of a
// recording.Set, as a compressed archive. The cache is disposable, so any failure of it is a miss.
type shelf struct {
	area cache.Area
	// name is empty where there is no cache.
	name string
}

func (p *Prober) shelfOf(target Target, own launch) shelf {
	if p.Cache == nil {
		return shelf{}
	}
	key := xxhash.Sum64String(fmt.Sprintf("%q %q %q %q", p.Edition, own.digest, p.Configuration.Flags(), p.Configuration.Settings))
	area := p.Cache.Area("recordings")
	area.Spare = true
	return shelf{area, fmt.Sprintf("%s@%s+%016x", cmp.Or(target.Version, "0"), target.Platform, key)}
}

func (s shelf) load() map[string]*recording.Recording {
	if s.name == "" {
		return nil
	}
	path, _ := s.area.Find(s.name)
	files, err := unpack(path)
	if err != nil {
		return nil
	}
	set, err := recording.ReadSet(func(name string) ([]byte, error) {
		if content, found := files[name]; found {
			return content, nil
		}
		return nil, fs.ErrNotExist
	})
	if err != nil {
		return nil
	}
	return set.Recordings
}

// add stores new recordings beside the old. It leaves out those that another try, or a longer deadline, could change.
func (s shelf) add(stored, recorded map[string]*recording.Recording) {
	set := recording.Set{Recordings: maps.Clone(recorded)}
	hasFailed := func(r *recording.Recording) bool { return r.Skipped != "" || r.Failure != "" }
	maps.DeleteFunc(set.Recordings, func(_ string, r *recording.Recording) bool {
		return hasFailed(r) || slices.ContainsFunc(r.Repeats, hasFailed)
	})
	if s.name == "" || len(set.Recordings) == 0 {
		return
	}
	for name, old := range stored {
		if recorded[name] == nil {
			set.Recordings[name] = old
		}
	}
	if files, err := set.Files(); err == nil {
		_ = s.area.WriteFile(s.name, func(file *os.File) error { return pack(file, files) })
	}
}

func pack(out io.Writer, files map[string][]byte) error {
	compressor, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressor)
	// In this order each request follows one that it nearly repeats.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close())
}

func unpack(path string) (map[string][]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decompressor, err := zstd.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	files := map[string][]byte{}
	for archive := tar.NewReader(decompressor); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if header.Size > maxFileBytes {
			return nil, fmt.Errorf("%s is too large", header.Name)
		}
		files[header.Name] = make([]byte, header.Size)
		if _, err := io.ReadFull(archive, files[header.Name]); err != nil {
			return nil, err
		}
	}
}

// maxFileBytes is the most that a sandbox can hold.
const maxFileBytes = 64 << 20
