//go:build releases

package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDefaultMarkersInRealReleases(t *testing.T) {
	for arguments, want := range map[string]string{
		"2.1.68 2.1.69 2.1.84":                                       "0,5,5 1,1,1 1,1,1 5,5,5 4,4,4",
		"2.1.110@linux-x64 --scope file":                             "16 3 2 10 8",
		"2.1.110@linux-x64 --scope runtime":                          "0 0 0 0 0",
		"2.1.110@linux-x64 2.1.113@darwin-arm64 2.1.113@win32-x64":   "5,5,5 1,1,1 1,1,1 5,5,5 4,4,4",
		"2.1.339@linux-x64 2.1.358@darwin-arm64 2.1.358@win32-x64":   "1,1,1 1,1,1 1,1,1 ?,?,? ?,?,?",
		"2.1.339@linux-x64 2.1.358@linux-x64 -m no_such_marker_here": "?,0",
	} {
		out := newRealSession(t).expect(0, strings.Fields("compare --format csv "+arguments)...).stdout
		var got []string
		for line := range strings.FieldsSeq(out[strings.IndexByte(out, '\n'):]) {
			cells := strings.Split(line, ",")
			got = append(got, strings.Join(cells[len(cells)-strings.Count(strings.Fields(want)[0], ",")-1:], ","))
		}
		if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" {
			t.Errorf("%s:\n%s", arguments, diff)
		}
	}
}

func TestLosingTheSourceRemovesNoMarker(t *testing.T) {
	out := newRealSession(t).expect(0, "compare", "2.1.337@linux-x64", "2.1.339@linux-x64", "2.1.358@linux-x64").stdout
	assertContains(t, out, "2.1.358@linux-x64 (strings)")
	if strings.ContainsAny(out, "▲▼") || strings.Contains(out, "removed") {
		t.Errorf("a change is shown:\n%s", out)
	}
}

func TestBisectRealReleases(t *testing.T) {
	for arguments, want := range map[string]string{
		"2.1.30..2.1.84 -m deferred_tools_delta": "0 in 2.1.68, 5 in 2.1.69",
		"2.1.20..2.1.50 -m cch=00000":            "0 in 2.1.34, 1 in 2.1.36",
		"2.1.89..2.1.112 --check suffix-drift":   "affected in 2.1.91, clear in 2.1.92",
	} {
		assertContains(t, newRealSession(t).expect(0, strings.Fields("bisect "+arguments)...).stdout, want)
	}
}
