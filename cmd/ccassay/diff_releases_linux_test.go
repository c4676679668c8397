//go:build releases

package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"ccassay/internal/testkit/releasetest"
)

// peakMemory returns the most bytes that the process held during work, mapped files included.
func peakMemory(t *testing.T, work func()) int {
	t.Helper()
	const resetPeak = "5"
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0); err != nil {
		t.Fatal(err)
	}
	work()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(line, &kibibytes); err != nil {
		t.Fatal(err)
	}
	return kibibytes << 10
}

func TestDiffOfTwoLargeReleasesStaysUnder600MB(t *testing.T) {
	before, after := releasetest.Open(t, "2.1.299@linux-x64").Path, releasetest.Open(t, "2.1.300@linux-x64").Path
	peak := peakMemory(t, func() { newRealSession(t).expect(0, "diff", before, after) })
	if t.Logf("the peak was %d MB", peak/1e6); peak > 600e6 {
		t.Error("that is over the limit")
	}
}
