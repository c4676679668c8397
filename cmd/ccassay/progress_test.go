package main

import (
	"strings"
	"testing"

	"ccassay/internal/npm"
)

func TestProgressFitsOneLineAndIsErased(t *testing.T) {
	var terminal strings.Builder
	p := &progressLine{terminal: &terminal, width: 44}
	linux, windows := npm.Build{Version: "2.0.0", Platform: "linux-x64"}, npm.Build{Version: "2.0.0", Platform: "win32-x64"}
	p.Advance(windows, 5_000_000, -1)
	p.clear()
	p.Advance(linux, 10_000_000, 40_000_000)
	p.Finish(linux)
	want := eraseLine + "downloading 2.0.0 5.0 MB" + eraseLine + eraseLine + "downloading 2.0.0 25% of 40 MB, 2.0.0 5.0 M" + eraseLine
	if terminal.String() != want {
		t.Errorf("%q", terminal.String())
	}
}
