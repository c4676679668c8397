//go:build unix

package npm

import (
	"errors"
	"syscall"
	"testing"

	"ccassay/internal/testkit/npmtest"
)

// A cap on the size of files fails a write just as a full disk does.
func TestFullDiskLeavesNoEntryAndIsNotRetried(t *testing.T) {
	registry := npmtest.NewRegistry(t)
	registry.PublishScript("1.0.0", noise(6<<20))
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 2 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	s := newStore(registry.URL, t.TempDir())
	_, err := read(t, s, "1.0.0")
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if _, downloads := registry.Counts(); !errors.Is(err, syscall.EFBIG) || downloads != 1 {
		t.Errorf("%v, after %d downloads", err, downloads)
	}
	assertHolds(t, s.Cache)
}
