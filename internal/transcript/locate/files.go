package locate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/internal/transcript/rows"
)

// File is a transcript, and its size when it was found.
type File struct {
	Path string
	Size int64
}

// transcriptsUnder lists every transcript under a folder, in the order of their paths.
func transcriptsUnder(folder string) (files []File, err error) {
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

// Selection is the transcripts that an argument stands for.
type Selection struct {
	Files []File
	// OneConversation is true unless a folder was named. Files[0] is then the conversation, and the rest are its subagents.
	OneConversation bool
	// SubagentsLeftOut counts the subagents of a conversation that was named by its file.
	SubagentsLeftOut int
}

// Select takes a folder for every transcript under it, an id for a conversation
// with its subagents, and a file for itself alone.
func (h Home) Select(argument string) (Selection, error) {
	path, err := h.Resolve(argument)
	if err != nil {
		return Selection{}, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return Selection{}, err
	}
	if info.IsDir() {
		files, err := transcriptsUnder(path)
		if err == nil && len(files) == 0 {
			err = rows.FileError(path, errors.New("the folder holds no "+Extension+" file"))
		}
		return Selection{Files: files}, err
	}
	if !info.Mode().IsRegular() {
		return Selection{}, rows.FileError(path, errors.New("not a regular file"))
	}
	selection := Selection{Files: []File{{path, info.Size()}}, OneConversation: true}
	subagents, err := subagentsOf(path)
	namedByID := path != argument
	if !namedByID {
		selection.SubagentsLeftOut = len(subagents)
		return selection, nil
	}
	selection.Files = append(selection.Files, subagents...)
	return selection, err
}

// subagentsOf looks in ID/subagents, and among the files agent-*.jsonl that older releases put beside the conversation.
func subagentsOf(transcript string) ([]File, error) {
	stem := strings.TrimSuffix(transcript, filepath.Ext(transcript))
	id, folder := filepath.Base(stem), filepath.Join(stem, "subagents")
	var files []File
	if exists(folder) {
		var err error
		files, err = transcriptsUnder(folder)
		if err != nil {
			return nil, err
		}
	}
	entries, err := os.ReadDir(filepath.Dir(transcript))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "agent-") || filepath.Ext(entry.Name()) != Extension {
			continue
		}
		path := filepath.Join(filepath.Dir(transcript), entry.Name())
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && sessionOf(path) == id {
			files = append(files, File{path, info.Size()})
		}
	}
	return files, err
}

// sessionOf returns the id of the conversation that a file's first row belongs to, or "".
func sessionOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := new(rows.LineReader).Read(file, 0) // a line that cannot be read names no conversation
	return gjson.GetBytes(line, "sessionId").Str
}

// CurrentProject returns the folder of the conversations that were held in the current folder.
func (h Home) CurrentProject() (string, error) {
	project, err := h.Locate(".", "")
	if err == nil && !project.Exists {
		err = errors.New("no conversation was held in this folder; run this in a project's folder, or name an id, a file or a folder")
	}
	return project.Path, h.WithoutPaths(err)
}
