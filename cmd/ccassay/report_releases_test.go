//go:build releases

package main

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestReportShowsADisagreement(t *testing.T) {
	result := newRealSession(t).expect(0, "report", "2.1.94", "2.1.113", "--probe", "--only", "unsaved-attachments", "--format", "json").stdout
	const want = `[["affected","clear"],["affected"],["clear"]]`
	if got := gjson.Get(result, "[findings.#.verdict,disagreements.#.read.verdict,disagreements.#.observed.verdict]|@ugly").Raw; got != want {
		t.Error(got)
	}
}
