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
	Verdict finders.Verdict    `json:"verdict,omitzero"`
	Path    string             `json:"path"`
	Files   finders.List[File] `json:"files"`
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
		result.Records = len(edits)
		return edits, err
	}
	// A transcript that never needs a repair gets no store beside it.
	if !options.Write || !exists(s.folder) {
		from, err := takeSnapshot(s.transcript)
		if err != nil {
			return nil, err
		}
		_, err = plan(from)
		from.file.Close()
		if err != nil || !options.Write || result.Records == 0 {
			return result, err
		}
	}
	result.Backup, err = s.change(ctx, "repair", plan)
	result.Written = result.Backup != ""
	return result, err
}

// treeReader builds the tree of one transcript.
type treeReader struct{ tree chain.Tree }

func (t *treeReader) Row(r *rows.Row) { t.tree.Add(r) }

func (t *treeReader) EndOfFile(_ int, file *os.File, lines rows.LineCounts) error {
	t.tree.Close()
	return lines.RequireRows(file.Name())
}
