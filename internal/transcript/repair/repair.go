// Package repair stops the false reports of modified files that some releases make
// on resume, and can undo that. It is the only code that writes to a transcript.
package repair

import (
	"context"
	"os"

	"ccassay/finders"
	"ccassay/internal/transcript/chain"
	"ccassay/internal/transcript/readstate"
	"ccassay/internal/transcript/rows"
)

// Result is what a repair did, or would do.
type Result struct {
	// Releases holds the release that will resume the conversation, if one was named.
	Releases finders.List[finders.Identity] `json:"releases"`
	// Verdict is that of read-state-rebuild for that release.
	Verdict finders.Verdict `json:"verdict,omitzero"`
	// WriterCleared is true if the transcript shows that the release that wrote it last has no such fault.
	WriterCleared bool               `json:"writer_cleared"`
	Path          string             `json:"path"`
	Files         finders.List[File] `json:"files"`
	// Records counts the timestamps that differ afterwards.
	Records int    `json:"records"`
	Written bool   `json:"written"`
	Backup  string `json:"backup,omitzero"`
}

// Options are the choices of Repair.
type Options struct {
	Write bool
	// Home is the user's folder, for the paths that start with ~.
	Home string
	// Verdict is that of read-state-rebuild for the release that will resume, if it is known.
	Verdict finders.Verdict
}

// Repair stops the false reports of modified files that a resume would make.
func Repair(ctx context.Context, path string, options Options) (*Result, error) {
	s, err := storeOf(path)
	if err != nil {
		return nil, err
	}
	return s.repair(ctx, options)
}

func (s *store) repair(ctx context.Context, options Options) (result *Result, err error) {
	result = &Result{Path: s.transcript, Verdict: options.Verdict}
	if options.Verdict == finders.Clear {
		return result, nil
	}
	plan := func(from *snapshot) (edits []edit, err error) {
		var reader treeReader
		err = from.scan(ctx, &reader)
		if err != nil {
			return nil, err
		}
		edits, result.Files, err = newPlanner(readstate.New(&reader.tree, from.reader(), options.Home), from.reader()).plan()
		result.Records, result.WriterCleared = len(edits), reader.writer.Cleared
		return edits, err
	}
	if !options.Write {
		_, err = s.preview(plan)
		return result, err
	}
	result.Backup, err = s.changeIfNeeded(ctx, "repair", plan)
	result.Written = result.Backup != ""
	return result, err
}

// treeReader builds the tree of one transcript.
type treeReader struct {
	tree   chain.Tree
	writer readstate.Writer
}

func (t *treeReader) Row(r *rows.Row) {
	t.tree.Add(r)
	t.writer.Add(r)
}

func (t *treeReader) EndOfFile(_ int, file *os.File, lines rows.LineCounts) error {
	t.tree.Close()
	return lines.RequireRows(file.Name())
}
