package transcript

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const extension = ".jsonl"

// Options are the choices of Inspect.
type Options struct {
	// Paths shows whole paths, which makes the result unfit to paste.
	Paths bool
	// All lists every cache rebuild, however many there are.
	All bool
	// FirstPrompt asks for Inspection.FirstPrompt.
	FirstPrompt bool
}

// Inspect reads a transcript, or every transcript under a folder.
func (h Home) Inspect(ctx context.Context, path string, options Options) (*Inspection, error) {
	in := &inspector{home: h, options: options, tree: tree{ledger: new(ledger)}, rowsOf: map[uint16]int{}}
	err := in.read(ctx, path)
	if err != nil && !options.Paths {
		err = h.withoutPaths(err)
	}
	if err != nil {
		return nil, err
	}
	in.tally()
	return &in.result, nil
}

// inspector is the sink that gathers an Inspection.
type inspector struct {
	home    Home
	options Options
	paths   []string
	single  bool
	tree    tree
	current Conversation
	rowsOf  map[uint16]int
	result  Inspection
}

func (in *inspector) read(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var sources []source
	add := func(path string, size int64) {
		in.paths = append(in.paths, path)
		sources = append(sources, source{size: size, open: sync.OnceValues(func() (*os.File, error) { return os.Open(path) })})
	}
	switch {
	case info.IsDir():
		err = eachTranscript(path, add)
	case info.Mode().IsRegular():
		in.single = true
		add(path, info.Size())
	default:
		err = fileError(path, errNotRegular)
	}
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return fileError(path, errors.New("the folder holds no "+extension+" file"))
	}
	in.tree.restart(0)
	return scan(ctx, maphash.MakeSeed(), sources, in)
}

func eachTranscript(folder string, visit func(path string, size int64)) error {
	// The separator makes the walk enter a folder that is itself a link.
	return filepath.WalkDir(folder+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(path), extension) {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			visit(path, info.Size())
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // a dangling link
		}
		return err
	})
}

var (
	errNotRegular    = errors.New("not a regular file")
	errNotTranscript = errors.New("not a transcript: no line is a JSON object")
)

func fileError(path string, cause error) error {
	return &fs.PathError{Op: "read", Path: path, Err: cause}
}

func (in *inspector) add(r *row) {
	if !in.tree.add(r) {
		return
	}
	if version := in.tree.ledger.versions.number(r.version); version != 0 {
		in.rowsOf[version]++
	}
	if found := &in.current.Placeholders; r.placeholders > 0 {
		found.Count, found.FirstLine = found.Count+r.placeholders, cmp.Or(found.FirstLine, int(r.line))
	}
}

func (in *inspector) finish(source int, file *os.File, lines lineCounts) (err error) {
	defer file.Close()
	if in.single && lines.rows == 0 && lines.unreadable > 0 {
		return fileError(in.paths[source], errNotTranscript)
	}
	c := in.current
	c.Rows, c.BrokenLinks = int(lines.rows), in.tree.close()
	c.Unreadable = Occurrences{Count: int(lines.unreadable), FirstLine: int(lines.firstUnreadable)}
	state := newReadState(&in.tree, file, in.home.folder)
	name := func(path string) string { return path }
	if !in.options.Paths {
		name = func(path string) string { return in.home.anonymous(path, state.folder) }
	}
	c.Name = name(in.paths[source])
	if c.Reinjected, err = state.reinjections(name); err != nil {
		return err
	}
	if in.single && in.options.FirstPrompt && in.tree.promptOffset >= 0 {
		content, err := state.field(in.tree.promptOffset, "message.content")
		if err != nil {
			return err
		}
		if content.IsArray() {
			content = content.Get(`#(type=="text").text`)
		}
		in.result.FirstPrompt = &content.Str
	}
	in.result.Conversations, in.current = append(in.result.Conversations, c), Conversation{}
	in.tree.restart(int32(source + 1))
	return nil
}
