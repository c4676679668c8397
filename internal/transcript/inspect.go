// Package transcript inspects the files in which Claude Code keeps its
// conversations. The packages below it locate, read and repair them.
package transcript

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/tidwall/gjson"

	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/table"
)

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
func Inspect(ctx context.Context, home locate.Home, path string, options Options) (*Inspection, error) {
	in := &inspector{home: home, options: options, rowsOf: map[table.Name]int{}}
	err := in.read(ctx, path)
	if err != nil && !options.Paths {
		err = home.WithoutPaths(err)
	}
	if err != nil {
		return nil, err
	}
	in.tally()
	return &in.result, nil
}

// inspector gathers an Inspection from the rows.
type inspector struct {
	home    locate.Home
	options Options
	single  bool

	// These are of the file that is being read.
	tree       chain.Tree
	ancestries ancestries
	current    Conversation

	log      responseLog
	rowsOf   map[table.Name]int
	mostRows int
	result   Inspection
}

func (in *inspector) read(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var files []locate.File
	switch {
	case info.IsDir():
		files, err = locate.Transcripts(path)
	case info.Mode().IsRegular():
		files, in.single = []locate.File{{Path: path, Size: info.Size()}}, true
	default:
		err = rows.FileError(path, errors.New("not a regular file"))
	}
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return rows.FileError(path, errors.New("the folder holds no "+locate.Extension+" file"))
	}
	var sources []rows.Source
	for _, file := range files {
		sources = append(sources, rows.Source{Size: file.Size, Open: sync.OnceValues(func() (*os.File, error) { return os.Open(file.Path) })})
	}
	return rows.Scan(ctx, sources, in)
}

func (in *inspector) Row(r *rows.Row) {
	inherited := in.ancestries.latest
	if r.Kind.InTree() && r.UUID != 0 {
		inherited = in.ancestries.above(r, &in.tree)
	}
	in.ancestries.exited = in.ancestries.exited || r.Kind == rows.LastPrompt
	if r.Kind == rows.Assistant || r.HasUsage {
		entry := in.log.enter(r, int32(len(in.result.Conversations)), inherited)
		if r.Kind != rows.Auxiliary && in.log.responses.At(entry).billed {
			inherited = ancestry{response: entry}
		}
	}
	at := in.tree.Add(r)
	in.ancestries.set(at, inherited)
	if at != 0 && in.tree.Nodes.At(at).Copies > 0 {
		return
	}
	version := in.log.versions.Number(r.Version)
	if version != 0 {
		in.rowsOf[version]++
	}
	if r.Placeholders > 0 {
		found := &in.current.Placeholders
		found.Count, found.FirstLine = found.Count+r.Placeholders, cmp.Or(found.FirstLine, int(r.Line))
	}
}

func (in *inspector) EndOfFile(_ int, file *os.File, lines rows.LineCounts) error {
	defer file.Close()
	err := lines.RequireRows(file.Name())
	if in.single && err != nil {
		return err
	}
	c := in.current
	c.Name, c.Rows, c.BrokenLinks = in.name(file.Name()), int(lines.Rows), in.tree.Close()
	c.Unreadable = Occurrences{Count: int(lines.Unreadable), FirstLine: int(lines.FirstUnreadable)}
	c.Reinjected, err = readstate.New(&in.tree, file, in.home.Folder()).Reinjections()
	if err != nil {
		return err
	}
	for i := range c.Reinjected {
		c.Reinjected[i].File = in.name(c.Reinjected[i].File)
	}
	if in.single && in.options.FirstPrompt && in.tree.HasPrompt {
		in.result.FirstPrompt, err = promptAt(file, in.tree.PromptOffset)
	}
	in.result.Conversations, in.current = append(in.result.Conversations, c), Conversation{}
	in.mostRows = max(in.mostRows, c.Rows)
	in.tree.Clear()
	in.ancestries = ancestries{byNode: in.ancestries.byNode}
	in.ancestries.byNode.Clear()
	return err
}

// name returns a path as the result may show it.
func (in *inspector) name(path string) string {
	if in.options.Paths {
		return path
	}
	return in.home.Anonymous(path, rows.Unescape(in.tree.CWD))
}

func promptAt(file io.ReaderAt, offset int64) (*string, error) {
	line, err := new(rows.LineReader).Read(file, offset)
	content := gjson.GetBytes(line, "message.content")
	if content.IsArray() {
		content = content.Get(`#(type=="text").text`)
	}
	return &content.Str, err
}
