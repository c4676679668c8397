package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is a transcript, and its size when it was found.
type File struct {
	Path string
	Size int64
}

// Transcripts lists every transcript under a folder, in the order of their paths.
func Transcripts(folder string) (files []File, err error) {
	// The separator makes the walk enter a folder that is itself a link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(path), Extension) {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			files = append(files, File{path, info.Size()})
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a dangling link
		}
		return err
	})
	return files, err
}
