package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ccassay/internal/testkit/buntest"
)

const (
	guideStart = "You are a careful assistant for the "
	guideRest  = " sample. Read the whole of a file before you change it, and say what you are about to do. When a test fails, find the cause first and only then write the fix that the user asked for."
	moreAdvice = "Keep each change as small as the task allows, and do not touch a file that the user has not mentioned. If you are not sure what is wanted, ask one short question and wait for the answer before you go on with the work."
)

func (s *session) diffJSON(before, after string) string {
	s.t.Helper()
	return s.expect(0, "diff", before, after, "--format", "json").stdout
}

func assertNoChange(t *testing.T, document string, kinds ...string) {
	t.Helper()
	for _, kind := range kinds {
		if got := gjson.Get(document, "kinds."+kind+".[added,removed,changed]|@ugly").Raw; got != "[[],[],[]]" {
			t.Errorf("%s changed: %s", kind, got)
		}
	}
}

func TestDiffPassesOverAPromptThatMovedToAnAsset(t *testing.T) {
	joined := "var a = `" + moreAdvice + "${b}" + guideRest + "`;"
	apart := "var a = `${b}" + guideRest + "`, c = " + strconv.Quote(moreAdvice) + ";"
	inAsset := buntest.Source("9.0.1", "var a = `${b}"+guideRest+"`;", buntest.Module{Name: "advice.md", Kind: buntest.Text, Contents: moreAdvice + "\n"}).Write(t)
	s := newSession(t)
	for _, inSource := range []string{
		buntest.Source("9.0.0", apart).Write(t),
		buntest.WriteFile(t, t.TempDir(), "cli.js", []byte(buntest.Script("9.0.0", joined))),
	} {
		assertNoChange(t, s.diffJSON(inSource, inAsset), "prompts")
		assertNoChange(t, s.diffJSON(inAsset, inSource), "prompts")
	}
}

func TestDiffAcrossTheLossOfSource(t *testing.T) {
	source, err := os.ReadFile(listedScript)
	if err != nil {
		t.Fatal(err)
	}
	before := buntest.Source("9.0.0", string(source)).Write(t)
	image := buntest.Image{
		Literals: []string{guideStart + "9.0.1" + guideRest, "tengu_fast", "tengu_started", "tengu_fresh", "tengu_neither", "/v1/samples/", "/api/hello", "SAMPLE_PORT"},
		Names:    []string{"CLAUDE_WRAPPED", "SAMPLE_ALIASED", "SAMPLE_HOME"},
	}
	s := newSession(t)
	document := s.diffJSON(before, buntest.Compiled("9.0.1", image).Write(t))
	assertNames(t, "removed", jsonStrings(document, "kinds.env.removed"), "CLAUDE_DIRECT")
	assertNames(t, "added", jsonStrings(document, "kinds.gates.added"), "tengu_fresh")
	assertNoChange(t, document, "prompts", "endpoints", "tools", "strings")
	if reason := gjson.Get(document, "kinds.tools.unknown").String(); !strings.Contains(reason, "no source") {
		t.Errorf("tools must be unknown, got %q", reason)
	}

	image.Format = 5
	document = s.diffJSON(before, buntest.Compiled("9.0.1", image).Write(t))
	assertNoChange(t, document, "env")
	assertNames(t, "unconfirmed", jsonStrings(document, "kinds.env.maybe_removed"), "CLAUDE_DIRECT")
}
