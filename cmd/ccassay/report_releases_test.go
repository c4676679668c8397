//go:build releases

package main

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestProbeSettlesABuildWithoutSource(t *testing.T) {
	result := newRealSession(t).expect(4, "check", "2.1.358", "--probe", "--format", "json").stdout
	if got := gjson.Get(result, "findings.#.verdict|@ugly").Raw; got != `["clear","clear","clear","clear","clear","unknown"]` {
		t.Error(got)
	}
}

func TestReportShowsADisagreement(t *testing.T) {
	result := newRealSession(t).expect(0, "report", "2.1.94", "2.1.150", "--probe", "--only", "resume-prefix", "--format", "json").stdout
	const want = `[["affected","affected"],["affected"],["clear"]]`
	if got := gjson.Get(result, "[findings.#.verdict,disagreements.#.read.verdict,disagreements.#.observed.verdict]|@ugly").Raw; got != want {
		t.Error(got)
	}
}
