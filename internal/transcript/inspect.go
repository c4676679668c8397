// Package transcript inspects the files in which Claude Code keeps its
// conversations. The packages below it locate, read and repair them.
package transcript

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"ccassay/finders"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
	"ccassay/internal/transcript/stuck"
	"ccassay/internal/transcript/usage"
)

// Options are the choices of Inspect.
type Options struct {
	// Paths shows whole paths, which makes the result unfit to paste.
	Paths bool
	// All lists every finding, however many there are.
	All bool
	// FirstPrompt asks for Inspection.FirstPrompt, and Timeline for Conversation.Timeline.
	FirstPrompt, Timeline bool
	// HistoryUpTo is the size of the largest file for which Inspection.History is wanted.
	HistoryUpTo int64
	// Resumer is the release that will resume the conversations, or nil if that is not known.
	Resumer *Resumer
}

// Resumer is a release, and the verdict that read-state-rebuild has for it.
type Resumer struct {
	Release   finders.Identity
	ReadState finders.Verdict
}

// Inspect reads a file, a conversation with its subagents by its id, or every transcript under a folder.
func Inspect(ctx context.Context, home locate.Home, argument string, options Options) (*Inspection, error) {
	in := &inspector{home: home, options: options, listed: map[string]int{}}
	err := in.read(ctx, argument)
	if err != nil && !options.Paths {
		err = home.WithoutPaths(err)
	}
	if err != nil {
		return nil, err
	}
	in.releaseFileMemory()
	in.tally()
	if options.Resumer != nil {
		in.result.Releases = []finders.Identity{options.Resumer.Release}
	}
	return &in.result, nil
}

// inspector gathers an Inspection from the rows.
type inspector struct {
	home      locate.Home
	options   Options
	selection locate.Selection

	// These are of the file that is being read.
	tree    chain.Tree
	finder  stuck.Finder
	writer  readstate.Writer
	current Conversation

	log      usage.Log
	versions groups
	// listed counts the problems of each kind so far.
	listed map[string]int
	result Inspection
}

func (in *inspector) read(ctx context.Context, argument string) (err error) {
	in.selection, err = in.home.Select(argument)
	if err != nil {
		return err
	}
	in.result.SubagentsLeftOut = in.selection.SubagentsLeftOut
	if in.selection.OneConversation {
		in.result.Subagents = len(in.selection.Files) - 1
	}
	files := in.selection.Files
	if (in.selection.OneConversation || len(files) == 1) && in.options.HistoryUpTo > 0 && files[0].Size <= in.options.HistoryUpTo {
		in.result.History = &History{Path: files[0].Path}
	}
	var sources []rows.Source
	for _, file := range files {
		sources = append(sources, rows.Source{Size: file.Size, Open: sync.OnceValues(func() (*os.File, error) { return os.Open(file.Path) })})
	}
	return rows.Scan(ctx, sources, in)
}

// releaseFileMemory lets the result use the memory that the tree of a very large file took.
func (in *inspector) releaseFileMemory() {
	const veryManyRows = 250_000
	in.tree, in.finder = chain.Tree{}, stuck.Finder{}
	in.log.EndOfInput()
	if slices.ContainsFunc(in.result.Conversations, func(c Conversation) bool { return c.Rows > veryManyRows }) {
		runtime.GC()
	}
}

func (in *inspector) Row(r *rows.Row) {
	at := in.tree.Add(r)
	in.log.Add(r, &in.tree, at)
	isCopy := at != 0 && in.tree.Nodes.At(at).Copies > 0
	if isCopy {
		return
	}
	if in.keepsHistory() {
		in.keepMessage(r, at)
	}
	in.writer.Add(r)
	if at != 0 {
		in.finder.Add(r, at)
	}
	if !r.Kind.InTree() {
		return
	}
	version := in.log.Versions.Number(r.Version)
	if version != 0 {
		g := in.versions.of(version)
		g.rows++
		g.usedAt(r.Time)
	}
	if r.Placeholders > 0 {
		found := &in.current.Placeholders
		found.Count, found.FirstLine = found.Count+r.Placeholders, cmp.Or(found.FirstLine, int(r.Line))
	}
}

func (in *inspector) EndOfFile(source int, file *os.File, lines rows.LineCounts) error {
	defer file.Close()
	wasNamed := in.selection.OneConversation && source == 0
	err := lines.RequireRows(file.Name())
	if wasNamed && err != nil {
		return err
	}
	c := &in.current
	c.Name, c.Rows, c.BrokenLinks = in.name(file.Name()), int(lines.Rows), in.tree.Close()
	c.Unreadable = Occurrences{Count: int(lines.Unreadable), FirstLine: int(lines.FirstUnreadable)}
	c.Reach = in.finder.Report(&in.tree, in.addProblem)
	if in.keepsHistory() {
		in.closeHistory()
	}
	err = in.findReinjections(file)
	if err == nil && wasNamed && in.options.FirstPrompt && in.tree.HasPrompt {
		in.result.FirstPrompt, err = promptAt(file, in.tree.PromptOffset)
	}
	in.result.Conversations = append(in.result.Conversations, *c)
	in.current, in.writer = Conversation{}, readstate.Writer{}
	in.tree.Clear()
	in.finder.Clear()
	in.log.NextFile()
	return err
}

func (in *inspector) addProblem(problem stuck.Problem) {
	if in.listed[problem.Kind] == mostListed && !in.options.All {
		in.result.UnlistedProblems++
		return
	}
	in.listed[problem.Kind]++
	in.current.Problems = append(in.current.Problems, Problem{Problem: problem})
}

func (in *inspector) findReinjections(file io.ReaderAt) (err error) {
	c := &in.current
	c.ReadState = in.readStateVerdict()
	if c.ReadState == finders.Clear {
		return nil
	}
	c.Reinjected, err = readstate.New(&in.tree, file, in.home.Folder()).Reinjections()
	for i := range c.Reinjected {
		c.Reinjected[i].File = in.name(c.Reinjected[i].File)
	}
	return err
}

// readStateVerdict judges the named release, or else the one that wrote the conversation last.
func (in *inspector) readStateVerdict() finders.Verdict {
	resumer := in.options.Resumer
	switch {
	case resumer != nil && (resumer.ReadState == finders.Affected || resumer.ReadState == finders.Clear):
		return resumer.ReadState
	case in.writer.Cleared && (resumer == nil || resumer.Release.Version == string(in.writer.Version)):
		return finders.Clear
	}
	return finders.VerdictUnknown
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
