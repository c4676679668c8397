package repair

import (
	"context"
	"os"
	"slices"

	"ccassay/finders"
	"ccassay/internal/transcript/rows"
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
		u := &undoer{repairs: map[string][]edit{}, copies: map[string]int{}}
		for _, record := range slices.Backward(s.records) {
			for _, e := range record.Edits {
				if record.Action == "repair" {
					u.repairs[e.UUID] = append(u.repairs[e.UUID], e)
				}
			}
		}
		err := from.scan(ctx, u)
		result.Records = len(u.edits)
		return u.edits, err
	})
	return result, err
}

// undoer finds repaired rows by uuid, since Claude Code may have removed rows before them.
type undoer struct {
	// repairs are newest first.
	repairs map[string][]edit
	// copies counts the rows that have had each uuid so far.
	copies map[string]int
	edits  []edit
}

func (u *undoer) Row(r *rows.Row) {
	uuid := rows.Unescape(r.UUIDText)
	repairs := u.repairs[uuid]
	if repairs == nil || !r.Kind.InTree() {
		return
	}
	undo := edit{offset: r.Offset + int64(r.TimestampAt), UUID: uuid, Copy: u.copies[uuid], From: string(r.Timestamp), To: string(r.Timestamp)}
	u.copies[uuid]++
	for _, repair := range repairs {
		if repair.Copy == undo.Copy && repair.To == undo.To {
			undo.To = repair.From
		}
	}
	if undo.To != undo.From {
		u.edits = append(u.edits, undo)
	}
}

func (u *undoer) EndOfFile(int, *os.File, rows.LineCounts) error { return nil }
