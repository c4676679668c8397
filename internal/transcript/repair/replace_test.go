//go:build unix

package repair

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/testkit/transcripttest/expect"
	"ccassay/internal/transcript/readstate"
)

const lateRow = `{"type":"late"}` + "\n"

var steps = []string{"copied", "recorded", "linked", "renamed", "carried"}

// repairWith calls interfere at each step of a repair.
func repairWith(t *testing.T, path string, interfere func(step string) error) error {
	s := expect.Must(storeOf(path))
	s.reached = interfere
	_, err := s.repair(t.Context(), Options{Write: true})
	return err
}

func TestRowsAppendedBeforeTheRenameAreKept(t *testing.T) {
	b := transcripttest.Edited(t)
	path, want := b.Save(), nulled(b.String(), "3", "5")
	expect.NoError(repairWith(t, path, func(step string) error {
		if slices.Contains(steps[:3], step) {
			appendTo(path, lateRow)
			want += lateRow
		}
		return nil
	}))
	expect.Equal(t, textOf(path), want)
}

func TestRowsWrittenToTheOldFileAfterTheRenameAreKept(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	var writer *os.File
	var writing sync.WaitGroup
	expect.NoError(repairWith(t, path, func(step string) error {
		switch step {
		case "linked":
			writer = expect.Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
			expect.Must(writer.WriteString(lateRow[:5]))
		case "renamed":
			writing.Go(func() {
				time.Sleep(3 * quietWhenSeen)
				expect.Must(writer.WriteString(lateRow[5:]))
				expect.NoError(writer.Close())
			})
		}
		return nil
	}))
	writing.Wait()
	expect.Equal(t, textOf(path), nulled(b.String(), "3", "5")+lateRow)
}

func TestRowsThatReachTheBackupAfterwardsAreCarriedByTheNextRun(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	appendTo(repair(t, path).Backup, lateRow)
	for range 2 {
		repair(t, path)
		expect.Equal(t, textOf(path), nulled(b.String(), "3", "5")+lateRow)
	}
}

func TestAFileHeldOpenForWritingIsLeftAlone(t *testing.T) {
	t.Parallel()
	b := transcripttest.Edited(t)
	path := b.Save()
	writer, reader := expect.Must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)), expect.Must(os.Open(path))
	defer writer.Close()
	defer reader.Close()
	_, known := hasWriter(reader)
	if !known {
		t.Skip("this system does not show writers")
	}
	_, err := Repair(t.Context(), path, Options{Write: true})
	expect.Error(t, err, "open for writing")
	expect.Equal(t, textOf(path), b.String())
}

func TestConcurrentRunsBesideABusyWriter(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	var appended strings.Builder
	var stop atomic.Bool
	var writer, runs sync.WaitGroup
	writer.Go(func() {
		for i := 0; !stop.Load(); i++ {
			row := fmt.Sprintf(`{"type":"late","n":%d}`+"\n", i)
			appendTo(path, row)
			appended.WriteString(row)
			if runtime.GOOS != "linux" && i == 1000 {
				return
			}
			time.Sleep(100 * time.Microsecond)
		}
	})
	for range 3 {
		runs.Go(func() {
			for range 3 {
				repair(t, path)
				expect.Must(Restore(t.Context(), path))
			}
		})
	}
	runs.Wait()
	stop.Store(true)
	writer.Wait()
	expect.Must(Restore(t.Context(), path))
	expect.Equal(t, slices.Sorted(strings.Lines(textOf(path))), slices.Sorted(strings.Lines(b.String()+appended.String())))
}

func TestAKillAtAnyStepLosesNothing(t *testing.T) {
	if path := os.Getenv("CCASSAY_TEST_TRANSCRIPT"); path != "" {
		expect.NoError(repairWith(t, path, func(step string) error {
			if step == "linked" {
				appendTo(path, lateRow)
			}
			if step == os.Getenv("CCASSAY_TEST_STEP") {
				expect.NoError(syscall.Kill(os.Getpid(), syscall.SIGKILL))
				time.Sleep(time.Minute)
			}
			return nil
		}))
		return
	}
	b := transcripttest.Edited(t)
	old, repaired := b.String(), nulled(b.String(), "3", "5")
	for i, want := range []string{old, old, old + lateRow, repaired, repaired + lateRow} {
		path, late := b.Save(), ""
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "CCASSAY_TEST_TRANSCRIPT="+path, "CCASSAY_TEST_STEP="+steps[i])
		expect.Error(t, child.Run(), "killed")
		expect.Equal(t, textOf(path), want)
		if i >= slices.Index(steps, "linked") {
			late = lateRow
		}
		repair(t, path)
		expect.Equal(t, textOf(path), repaired+late)
		expect.Must(Restore(t.Context(), path))
		expect.Equal(t, textOf(path), old+late)
	}
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	b := transcripttest.Edited(t)
	for _, failing := range steps[:3] {
		path := b.Save()
		expect.Error(t, repairWith(t, path, func(step string) error {
			if step == failing {
				return syscall.ENOSPC
			}
			return nil
		}), "no space")
		expect.Equal(t, textOf(path), b.String())
		expect.Equal(t, expect.Must(filepath.Glob(path+storeSuffix+"/*.[tb]*")), nil)
		expect.Equal(t, repair(t, path).Records, 2)
	}
}

func TestAChangeUnderTheRepairStopsItAndIsKept(t *testing.T) {
	b := transcripttest.Edited(t)
	original := b.String()
	for i := range 1000 { // so that the changes lie far from the end
		original += fmt.Sprintf(`{"type":"late","n":%d}`+"\n", i)
	}
	inPlace := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	byRename := func(path, text string) error {
		return errors.Join(inPlace(path+".new", text), os.Rename(path+".new", path))
	}
	for _, c := range []struct {
		name, text string
		write      func(path, text string) error
		steps      []string
	}{
		{"a row removed", strings.Replace(original, b.Lines[0]+"\n", "", 1) + strings.Repeat(lateRow, 99), inPlace, []string{"opened", "planned", "copied", "linked"}},
		{"cut short", original[:len(original)-len(lateRow)], inPlace, []string{"opened", "planned", "copied", "linked"}},
		{"a timestamp to repair", strings.Replace(original, "09:00:03", "09:00:04", 1), inPlace, []string{"planned", "copied", "linked"}},
		{"one word", strings.Replace(original, "private answer", "changed answer", 1), inPlace, []string{"copied", "linked"}},
		{"replaced", original + lateRow, byRename, []string{"opened", "copied", "linked"}},
	} {
		for _, when := range c.steps {
			t.Run(c.name+"/"+when, func(t *testing.T) {
				path := transcripttest.Save(t, original)
				expect.Error(t, repairWith(t, path, func(step string) error {
					if step == when {
						return c.write(path, c.text)
					}
					return nil
				}), "rewrote the transcript")
				expect.Equal(t, textOf(path), c.text)
			})
		}
	}
}

func TestAChangeBetweenTheScanAndThePlanStopsIt(t *testing.T) {
	b := transcripttest.Edited(t)
	from := expect.Must(takeSnapshot(b.Save()))
	defer from.file.Close()
	var reader treeReader
	expect.NoError(from.scan(t.Context(), &reader))
	_, _, err := newPlanner(readstate.New(&reader.tree, from.reader(), ""), strings.NewReader(b.String()[1:])).plan()
	expect.Error(t, err, "rewrote the transcript")
}

func TestLinks(t *testing.T) {
	b := transcripttest.Edited(t)
	path, link := b.Save(), filepath.Join(t.TempDir(), "link.jsonl")
	expect.NoError(os.Link(path, link))
	_, err := Repair(t.Context(), path, Options{Write: true})
	expect.Error(t, err, "another hard link")
	expect.Equal(t, textOf(path), b.String())

	expect.NoError(os.Remove(link))
	expect.NoError(os.Symlink(path, link))
	repair(t, link)
	expect.Equal(t, expect.Must(os.Readlink(link)), path)
	expect.Equal(t, textOf(path), nulled(b.String(), "3", "5"))
	expect.Equal(t, expect.Must(Restore(t.Context(), path)).Records, 2)
}

func TestTheStoreIsPrivateAndHoldsNoConversation(t *testing.T) {
	path := transcripttest.Edited(t).Save()
	expect.NoError(os.Chmod(path, 0o644))
	owner := os.Geteuid()
	if owner == 0 {
		owner = 12345
		expect.NoError(os.Chown(path, owner, owner))
	}
	repair(t, path)
	for _, name := range append(expect.Must(filepath.Glob(path+storeSuffix+"/*")), path+storeSuffix, path) {
		info := expect.Must(os.Stat(name))
		expect.Equal(t, int(info.Sys().(*syscall.Stat_t).Uid), owner)
		if name != path && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	expect.Equal(t, len(inspect(t, filepath.Dir(path)).Conversations), 1)
}
