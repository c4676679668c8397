package repair

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
// It fails if repaired rows remain whose records it cannot find.
func Restore(ctx context.Context, path string) (*Restoration, error) {
	s, err := storeOf(path)
	if err != nil {
		return nil, err
	}
	var u *undoer
	neighbours := s.neighbouringRecords()
	backup, err := s.changeIfNeeded(ctx, "restore", func(from *snapshot) ([]edit, error) {
		u = newUndoer(slices.Concat(neighbours, s.records))
		err := from.scan(ctx, u)
		return u.edits, err
	})
	if err != nil {
		return nil, err
	}
	if u.unrecorded > 0 {
		return nil, fmt.Errorf("timestamps restored: %d; still null, with no record of their repair: %d. "+
			"If the transcript was moved, move the folder NAME%s that was beside it to the same place, and run this again",
			len(u.edits), u.unrecorded, storeSuffix)
	}
	return &Restoration{Path: s.transcript, Records: len(u.edits), Backup: backup}, nil
}

// neighbouringRecords reads the other stores in the transcript's folder, since
// one that was renamed or copied has left its records under the old name. A
// record changes only the row with its uuid, so those of other conversations do no harm.
func (s *store) neighbouringRecords() (records []record) {
	parent := filepath.Dir(s.folder)
	entries, _ := os.ReadDir(parent) // what cannot be read shows up as a repair without a record
	for _, entry := range entries {
		neighbour := store{folder: filepath.Join(parent, entry.Name())}
		if !strings.HasSuffix(neighbour.folder, storeSuffix) || neighbour.folder == s.folder {
			continue
		}
		err := neighbour.load()
		if err == nil {
			records = append(records, neighbour.records...)
		}
	}
	return records
}

// undoer finds repaired rows by uuid, since Claude Code may have removed rows before them.
type undoer struct {
	// repairs are newest first.
	repairs map[string][]edit
	// copies counts the rows that have had each uuid so far.
	copies map[string]int
	edits  []edit
	// unrecorded counts the tool results that have a null timestamp, which Claude Code never writes, and no record.
	unrecorded int
}

func newUndoer(records []record) *undoer {
	u := &undoer{repairs: map[string][]edit{}, copies: map[string]int{}}
	for _, record := range slices.Backward(records) {
		for _, e := range record.Edits {
			if record.Action == "repair" {
				u.repairs[e.UUID] = append(u.repairs[e.UUID], e)
			}
		}
	}
	return u
}

func (u *undoer) Row(r *rows.Row) {
	if !r.Kind.InTree() {
		return
	}
	uuid := rows.Unescape(r.UUIDText)
	repairs := u.repairs[uuid]
	if repairs == nil {
		if string(r.Timestamp) == "null" && r.HasToolResult() {
			u.unrecorded++
		}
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

func (u *undoer) EndOfFile(_ int, file *os.File, lines rows.LineCounts) error {
	return lines.RequireRows(file.Name())
}
