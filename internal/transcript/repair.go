package transcript

import (
	"context"
	"io"
	"os"

	"ccassay/finders"
)

// Repair is what a repair did, or would do.
type Repair struct {
	// Releases holds the release that will resume the conversation, if one was named.
	Releases finders.List[finders.Identity] `json:"releases"`
	// Verdict is that of read-state-rebuild for that release.
	Verdict finders.Verdict            `json:"verdict,omitzero"`
	Path    string                     `json:"path"`
	Files   finders.List[RepairedFile] `json:"files"`
	// Records counts the timestamps that differ afterwards.
	Records int    `json:"records"`
	Written bool   `json:"written"`
	Backup  string `json:"backup,omitzero"`
}

// RepairOptions are the choices of Repair.
type RepairOptions struct {
	Write bool
	// Verdict is that of read-state-rebuild for the release that will resume, if it is known.
	Verdict finders.Verdict
}

// Repair stops the false reports of modified files that a resume would make.
func (h Home) Repair(ctx context.Context, path string, options RepairOptions) (*Repair, error) {
	s, err := storeOf(path)
	if err != nil {
		return nil, err
	}
	return h.repair(ctx, s, options)
}

func (h Home) repair(ctx context.Context, s *store, options RepairOptions) (result *Repair, err error) {
	result = &Repair{Path: s.transcript, Verdict: options.Verdict}
	if options.Verdict == finders.Clear {
		return result, nil
	}
	plan := func(from *snapshot) (edits []edit, err error) {
		sink := &repairSink{tree: tree{ledger: new(ledger)}}
		sink.tree.restart(0)
		if err = from.scan(ctx, sink); err != nil {
			return nil, err
		}
		edits, result.Files, err = newPlanner(newReadState(&sink.tree, io.NewSectionReader(from.file, 0, from.size), h.folder)).plan()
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

type repairSink struct{ tree tree }

func (s *repairSink) add(r *row) { s.tree.add(r) }

func (s *repairSink) finish(_ int, file *os.File, lines lineCounts) error {
	if lines.rows == 0 && lines.unreadable > 0 {
		return fileError(file.Name(), errNotTranscript)
	}
	s.tree.close()
	return nil
}
