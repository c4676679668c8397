//go:build releases

package main

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestRealReleasesResumeStuckConversations(t *testing.T) {
	for _, test := range []struct{ conversation, release, want string }{
		{"empty-text.jsonl", "2.1.200", `[false,["a blank text block"],true,[]]`},
		{"empty-text.jsonl", "2.1.358", `[true,[],true,[]]`},
		{"call-without-result.jsonl", "2.1.358", `[true,[],false,[2]]`},
		{"fork-loses-branch.jsonl", "2.1.358", `[true,[],false,[3,4,5,6,7,8,9,10,11,12,13,14]]`},
		{"", "2.1.358", `[null,[],null,[]]`},
	} {
		path := "../../testdata/transcripts/cases/" + test.conversation
		got := newRealSession(t).expect(0, "transcript", "inspect", path, "--release", test.release, "--probe", "--format", "json").stdout
		if answer := gjson.Get(got, `resumed.[valid,violations,whole_history,missing_lines]|@ugly`).Raw; answer != test.want {
			t.Errorf("%s in %s: got %s, want %s", test.conversation, test.release, answer, test.want)
		}
	}
}
