package repair

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
)

func TestRestoreFindsRowsThatHaveMoved(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	repair(t, path)
	repaired := strings.SplitAfter(textOf(path), "\n")
	expect.NoError(os.WriteFile(path, []byte(strings.Join(repaired[1:], "")+repaired[2]), 0o600))
	expect.Must(Restore(t.Context(), path))
	expect.Equal(t, textOf(path), strings.Join(b.Lines[1:], "\n")+"\n"+repaired[2])
}

// The fixture was written by format 1. Never change it: add one for a new format.
func TestStoreOfFormatOneIsRestored(t *testing.T) {
	const fixture = "../../../testdata/transcripts/format1"
	folder := t.TempDir()
	expect.NoError(os.CopyFS(folder, os.DirFS(fixture)))
	path := filepath.Join(folder, "repaired.jsonl")
	expect.Equal(t, expect.Must(Restore(t.Context(), path)).Records, 5)
	expect.Equal(t, textOf(path), textOf(filepath.Join(fixture, "restored.txt")))
}

func TestUnreadableRecordsStopEveryChange(t *testing.T) {
	for record, want := range map[string]string{`{"format":2,"edits":1}`: "newer ccassay", `{"format":1,"edits":[{"from":"x","to":"null"}]}`: "damaged", `{`: "000001.json"} {
		path := transcripttest.Edited(t).Save()
		repair(t, path)
		repaired := textOf(path)
		expect.NoError(os.WriteFile(filepath.Join(path+storeSuffix, "000001.json"), []byte(record), 0o600))
		_, err := Restore(t.Context(), path)
		expect.Error(t, err, want)
		expect.Equal(t, textOf(path), repaired)
	}
}

func TestRestoreFindsTheRecordsOfARenamedTranscript(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	repair(t, path)
	renamed := filepath.Join(filepath.Dir(path), "renamed.jsonl")
	expect.NoError(os.Rename(path, renamed))
	saved := len(b.Lines)
	b.Use(b.Read("a.txt"), b.Edit("a.txt", "one", "1")).Answer()
	appendTo(renamed, strings.Join(b.Lines[saved:], "\n")+"\n")
	expect.Equal(t, repair(t, renamed).Records, 1)
	expect.Equal(t, expect.Must(Restore(t.Context(), renamed)).Records, 3)
	expect.Equal(t, textOf(renamed), b.String())
}

func TestRestoreFailsOnRepairsWithoutRecords(t *testing.T) {
	b := transcripttest.Edited(t)
	path, moved := b.Save(), filepath.Join(t.TempDir(), "moved.jsonl")
	repair(t, path)
	expect.NoError(os.Rename(path, moved))
	_, err := Restore(t.Context(), moved)
	expect.Error(t, err, "no record of their repair: 2")
	expect.Equal(t, exists(moved+storeSuffix), false)

	expect.NoError(os.Rename(path+storeSuffix, filepath.Join(filepath.Dir(moved), "old"+storeSuffix)))
	expect.Must(Restore(t.Context(), moved))
	expect.Equal(t, textOf(moved), b.String())
}

func TestRestoreLeavesAnUnrepairedCopyAlone(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	repair(t, path)
	other := filepath.Join(filepath.Dir(path), "other.jsonl")
	expect.NoError(os.WriteFile(other, []byte(b.String()), 0o600))
	expect.Equal(t, expect.Must(Restore(t.Context(), other)).Records, 0)
	expect.Equal(t, exists(other+storeSuffix), false)
}
