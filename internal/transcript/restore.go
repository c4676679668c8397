package transcript

import (
	"context"
	"os"
	"slices"

	"ccassay/finders"
)

// Restoration is what a restore did.
type Restoration struct {
	Releases finders.List[finders.Identity] `json:"releases"`
	Path     string                         `json:"path"`
	// Records counts the timestamps that were put back.
	Records int    `json:"records"`
	Backup  string `json:"backup,omitzero"`
}

// Restore undoes every repair of a transcript, and keeps the rows added since.
func Restore(ctx context.Context, path string) (*Restoration, error) {
	s, err := storeOf(path)
	if err != nil {
		return nil, err
	}
	result := &Restoration{Path: s.transcript}
	if !exists(s.folder) {
		return result, nil
	}
	result.Backup, err = s.change(ctx, "restore", func(from *snapshot) ([]edit, error) {
		sink := &restoreSink{repairs: map[id][]edit{}, copies: map[id]int{}}
		for _, record := range slices.Backward(s.records) {
			for _, e := range record.Edits {
				if uuid := hashID(from.seed, []byte(e.UUID)); record.Action == "repair" {
					sink.repairs[uuid] = append(sink.repairs[uuid], e)
				}
			}
		}
		err := from.scan(ctx, sink)
		result.Records = len(sink.edits)
		return sink.edits, err
	})
	return result, err
}

// restoreSink finds repaired rows by uuid, since Claude Code may have removed rows before them.
type restoreSink struct {
	// repairs are newest first.
	repairs map[id][]edit
	copies  map[id]int
	edits   []edit
}

func (s *restoreSink) add(r *row) {
	repairs := s.repairs[r.uuid]
	if repairs == nil || r.kind < userRow {
		return
	}
	undo := edit{offset: r.offset + int64(r.stampAt), UUID: repairs[0].UUID, Copy: s.copies[r.uuid], From: string(r.stamp), To: string(r.stamp)}
	s.copies[r.uuid]++
	for _, repair := range repairs {
		if repair.Copy == undo.Copy && repair.To == undo.To {
			undo.To = repair.From
		}
	}
	if undo.To != undo.From {
		s.edits = append(s.edits, undo)
	}
}

func (s *restoreSink) finish(int, *os.File, lineCounts) error { return nil }
