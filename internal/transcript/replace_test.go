//go:build unix

package transcript

import (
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
)

const lateRow = `{"type":"late"}` + "\n"

var steps = []string{"copied", "recorded", "linked", "renamed", "carried"}

// repairWith calls interfere at each step of a repair.
func repairWith(t *testing.T, path string, interfere func(step string) error) error {
	s := must(storeOf(path))
	s.reached = interfere
	_, err := Home{}.repair(t.Context(), s, RepairOptions{Write: true})
	return err
}

func TestRowsAppendedBeforeTheRenameAreKept(t *testing.T) {
	b := transcripttest.Edited(t)
	path, want := b.Save(), nulled(b.String(), "3", "5")
	check(repairWith(t, path, func(step string) error {
		if slices.Contains(steps[:3], step) {
			appendTo(path, lateRow)
			want += lateRow
		}
		return nil
	}))
	expectEqual(t, textOf(path), want)
}

func TestRowsWrittenToTheOldFileAfterTheRenameAreKept(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	var writer *os.File
	var writing sync.WaitGroup
	check(repairWith(t, path, func(step string) error {
		switch step {
		case "linked":
			writer = must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0))
			must(writer.WriteString(lateRow[:5]))
		case "renamed":
			writing.Go(func() {
				time.Sleep(3 * quietWhenSeen)
				must(writer.WriteString(lateRow[5:]))
				check(writer.Close())
			})
		}
		return nil
	}))
	writing.Wait()
	expectEqual(t, textOf(path), nulled(b.String(), "3", "5")+lateRow)
}

func TestRowsThatReachTheBackupAfterwardsAreCarriedByTheNextRun(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	appendTo(repair(t, path).Backup, lateRow)
	for range 2 {
		repair(t, path)
		expectEqual(t, textOf(path), nulled(b.String(), "3", "5")+lateRow)
	}
}

func TestAFileHeldOpenForWritingIsLeftAlone(t *testing.T) {
	t.Parallel()
	b := transcripttest.Edited(t)
	path := b.Save()
	writer, reader := must(os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)), must(os.Open(path))
	defer writer.Close()
	defer reader.Close()
	if _, known := hasWriter(reader); !known {
		t.Skip("this system does not show writers")
	}
	_, err := Home{}.Repair(t.Context(), path, RepairOptions{Write: true})
	expectError(t, err, "open for writing")
	expectEqual(t, textOf(path), b.String())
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
				must(Restore(t.Context(), path))
			}
		})
	}
	runs.Wait()
	stop.Store(true)
	writer.Wait()
	must(Restore(t.Context(), path))
	expectEqual(t, slices.Sorted(strings.Lines(textOf(path))), slices.Sorted(strings.Lines(b.String()+appended.String())))
}

func TestAKillAtAnyStepLosesNothing(t *testing.T) {
	if path := os.Getenv("CCASSAY_TEST_TRANSCRIPT"); path != "" {
		check(repairWith(t, path, func(step string) error {
			if step == "linked" {
				appendTo(path, lateRow)
			}
			if step == os.Getenv("CCASSAY_TEST_STEP") {
				check(syscall.Kill(os.Getpid(), syscall.SIGKILL))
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
		expectError(t, child.Run(), "killed")
		expectEqual(t, textOf(path), want)
		if i >= slices.Index(steps, "linked") {
			late = lateRow
		}
		repair(t, path)
		expectEqual(t, textOf(path), repaired+late)
		must(Restore(t.Context(), path))
		expectEqual(t, textOf(path), old+late)
	}
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	b := transcripttest.Edited(t)
	for _, failing := range steps[:3] {
		path := b.Save()
		expectError(t, repairWith(t, path, func(step string) error {
			if step == failing {
				return syscall.ENOSPC
			}
			return nil
		}), "no space")
		expectEqual(t, textOf(path), b.String())
		expectEqual(t, must(filepath.Glob(path+storeSuffix+"/*.[tb]*")), nil)
		expectEqual(t, repair(t, path).Records, 2)
	}
}

func TestARewriteMeanwhileIsNotUndone(t *testing.T) {
	b := transcripttest.Edited(t)
	path, shorter := b.Save(), strings.Join(slices.Delete(slices.Clone(b.Lines), 7, 8), "\n")+"\n"+strings.Repeat(lateRow, 99)
	expectError(t, repairWith(t, path, func(step string) error {
		if step == "copied" {
			return os.WriteFile(path, []byte(shorter), 0o600)
		}
		return nil
	}), "rewrote the transcript")
	expectEqual(t, textOf(path), shorter)
}

func TestLinks(t *testing.T) {
	b := transcripttest.Edited(t)
	path, link := b.Save(), filepath.Join(t.TempDir(), "link.jsonl")
	check(os.Link(path, link))
	_, err := Home{}.Repair(t.Context(), path, RepairOptions{Write: true})
	expectError(t, err, "another hard link")
	expectEqual(t, textOf(path), b.String())

	check(os.Remove(link))
	check(os.Symlink(path, link))
	repair(t, link)
	expectEqual(t, must(os.Readlink(link)), path)
	expectEqual(t, textOf(path), nulled(b.String(), "3", "5"))
	expectEqual(t, must(Restore(t.Context(), path)).Records, 2)
}

func TestTheStoreIsPrivateAndHoldsNoConversation(t *testing.T) {
	path := transcripttest.Edited(t).Save()
	check(os.Chmod(path, 0o644))
	owner := os.Geteuid()
	if owner == 0 {
		owner = 12345
		check(os.Chown(path, owner, owner))
	}
	repair(t, path)
	for _, name := range append(must(filepath.Glob(path+storeSuffix+"/*")), path+storeSuffix, path) {
		info := must(os.Stat(name))
		expectEqual(t, int(info.Sys().(*syscall.Stat_t).Uid), owner)
		if name != path && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	expectEqual(t, len(inspect(t, filepath.Dir(path)).Conversations), 1)
}
