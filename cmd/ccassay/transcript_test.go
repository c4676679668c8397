package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccassay/internal/testkit/transcripttest"
	"ccassay/internal/transcript/locate"
)

func writeTranscriptFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readTranscriptFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTranscriptCommandsTakeAnID(t *testing.T) {
	s, b := newSession(t), transcripttest.Edited(t)
	path := strings.TrimSpace(s.expect(0, "transcript", "path", b.Folder, transcripttest.ID).stdout)
	assertContains(t, path, filepath.Join(s.env["HOME"], ".claude", "projects"), transcripttest.ID+".jsonl")
	assertContains(t, s.expect(1, "transcript", "inspect", transcripttest.ID).stderr, "no project has a conversation")
	writeTranscriptFile(t, path, b.String())

	assertContains(t, s.expect(0, "transcript", "inspect", transcripttest.ID).stdout, "2.1.84", "2 files would be re-injected", "false: 1 own edit since its Write")
	assertContains(t, s.expect(0, "transcript", "repair", transcripttest.ID).stdout, "Would change 2 timestamps")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 || readTranscriptFile(t, path) != b.String() {
		t.Fatal("the preview wrote something")
	}
	assertContains(t, s.expect(0, "transcript", "repair", "--write", strings.ToUpper(transcripttest.ID)).stdout, "Changed 2 timestamps", "000001.backup")
	if again := s.expect(0, "transcript", "repair", "--write", transcripttest.ID); again.stdout != "Nothing to repair.\n" || again.stderr != "" {
		t.Errorf("a second repair says %+v", again)
	}
	assertContains(t, s.expect(0, "transcript", "inspect", s.env["HOME"]).stdout, "Conversation "+transcripttest.ID, "No API errors")
	if repaired := s.expect(0, "transcript", "inspect", transcripttest.ID).stdout; strings.Contains(repaired, "re-injected") {
		t.Errorf("after the repair:\n%s", repaired)
	}
	assertContains(t, s.expect(0, "transcript", "restore", transcripttest.ID, "--format", "json").stdout, `"records": 2`, `"releases": []`)
	if readTranscriptFile(t, path) != b.String() {
		t.Error("restore did not give the original")
	}
	assertContains(t, s.expect(0, "transcript", "restore", path).stdout, "Nothing to restore.")
}

func TestInspectWithoutAnArgumentTakesTheCurrentProject(t *testing.T) {
	s, b := newSession(t), transcripttest.Edited(t)
	t.Chdir(b.Folder)
	assertContains(t, s.expect(1, "transcript", "inspect").stderr, "no conversation was held in this folder")
	project := strings.TrimSpace(s.expect(0, "transcript", "path").stdout)
	writeTranscriptFile(t, filepath.Join(project, transcripttest.ID+".jsonl"), b.String())
	writeTranscriptFile(t, filepath.Join(project, transcripttest.ID, "subagents", "agent-a.jsonl"), "")
	writeTranscriptFile(t, filepath.Join(project+"-other", "other.jsonl"), b.String())
	assertContains(t, s.expect(0, "transcript", "inspect").stdout, "2 conversations\n")
	assertContains(t, s.expect(0, "transcript", "inspect", transcripttest.ID).stdout, ".jsonl and 1 subagent\n")
	assertContains(t, s.expect(0, "transcript", "inspect", filepath.Join(project, transcripttest.ID+".jsonl")).stdout, "This leaves out 1 subagent.")
}

func TestRepairAsksTheReleaseThatWillResume(t *testing.T) {
	for _, test := range []struct {
		release, verdict string
		changed          bool
	}{
		{faultyScript, "affected", true},
		{editedScript(t, faultyScript, "part.name === WRITE", "(part.name === WRITE || part.name === EDIT)"), "clear", false},
		{editedScript(t, faultyScript, "tool_use", "tool_call"), "unknown", true},
	} {
		b := transcripttest.Edited(t)
		path := b.Save()
		output := newSession(t).expect(0, "transcript", "repair", "--write", "--release", test.release, path, "--format", "json").stdout
		assertContains(t, output, `"verdict": "`+test.verdict+`"`, `"version": "9.0.0"`)
		if changed := readTranscriptFile(t, path) != b.String(); changed != test.changed {
			t.Errorf("%s: changed is %t", test.verdict, changed)
		}
	}
}

func TestRepairChangesNothingIfTheReleaseCannotBeRead(t *testing.T) {
	b := transcripttest.Edited(t)
	path := b.Save()
	newSession(t).expect(1, "transcript", "repair", "--write", "--release", filepath.Join(t.TempDir(), "cli.js"), path)
	if readTranscriptFile(t, path) != b.String() {
		t.Error("the transcript was changed")
	}
}

func TestTranscriptUsageErrors(t *testing.T) {
	s := newSession(t)
	assertContains(t, s.expect(2, "transcript", "path", ".", "../../x").stderr, "ID must be")
	assertContains(t, s.expect(2, "transcript", "mend").stderr, "unknown command")
	assertContains(t, s.expect(1, "transcript", "repair", t.TempDir()).stderr, "name one conversation")
}

func TestInspectionNamesNoUserAndQuotesNoText(t *testing.T) {
	s, b := newSession(t), transcripttest.NewBuilder(t)
	home := filepath.Join(t.TempDir(), "Zorblax")
	s.env["HOME"], b.Folder = home, filepath.Join(home, "secretproject")
	writeTranscriptFile(t, b.Path("zorblax-notes.txt"), "private\n")
	b.Model, b.Version = "arn:aws:bedrock:x:123456789012:profile/claude-test", "a private version"
	b.Usage = `"usage":{"cache_creation_input_tokens":5000},"diagnostics":{"cache_miss_reason":"a private reason"}`
	b.Use(b.Read("zorblax-notes.txt"), b.Edit("zorblax-notes.txt", "private", "more private")).Prompt("private cch=00000").Answer().Fail("API Error: 400 private")
	project := filepath.Join(home, ".claude", "projects", locate.ProjectName(b.Folder))
	writeTranscriptFile(t, filepath.Join(project, transcripttest.ID+".jsonl"), b.String()+`{"private`)
	writeTranscriptFile(t, filepath.Join(project, "zorblax.jsonl"), "private")
	writeTranscriptFile(t, filepath.Join(project+"-empty", "other.txt"), "")

	targets := []string{transcripttest.ID, project, home, project + "-empty", project + "-missing", filepath.Join(project, "zorblax.jsonl"), filepath.Join(home, "gone", "Zorblax")}
	for _, target := range targets {
		for _, format := range []string{"text", "markdown", "json"} {
			got := s.run("transcript", "inspect", target, "--format", format)
			for _, secret := range []string{"zorblax", "secretproject", "private", "123456789012"} {
				if output := got.stdout + got.stderr; output == "" || strings.Contains(strings.ToLower(output), secret) {
					t.Errorf("%s as %s shows %q:\n%s", target, format, secret, output)
				}
			}
		}
	}
	assertContains(t, s.expect(0, "transcript", "inspect", project).stdout, "***-notes.txt", "cch=00000 in conversation text", "1 unreadable line")
	assertContains(t, s.expect(0, "transcript", "inspect", project, "--paths").stdout, b.Path("zorblax-notes.txt"))
}

func TestInspectionListsTheCostliestRebuildsUnlessAskedForAll(t *testing.T) {
	s, b := newSession(t), transcripttest.NewBuilder(t)
	b.Usage = `"usage":{"cache_creation_input_tokens":2000}`
	for range 60 {
		b.Answer()
	}
	b.Usage = `"usage":{"cache_creation_input_tokens":7000}`
	path := b.Answer().Answer().Save()
	assertContains(t, s.expect(0, "transcript", "inspect", path).stdout, "61 cache rebuilds", "8,050", "11 more")
	if all := s.expect(0, "transcript", "inspect", path, "--all").stdout; strings.Count(all, "1.25x") != 61 {
		t.Errorf("--all lists too few:\n%s", all)
	}
}
