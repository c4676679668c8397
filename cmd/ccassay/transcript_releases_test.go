//go:build releases

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ccassay/finders"
	"ccassay/finders/scenario"
	"ccassay/internal/messages"
	"ccassay/internal/probe"
	"ccassay/internal/testkit/probetest"
	"ccassay/internal/testkit/releasetest"
	"ccassay/internal/transcript"
)

// liveConversation is a conversation with a real release about the files a, b, c and d.
type liveConversation struct {
	*probetest.Session
	t       *testing.T
	started bool
}

var liveFiles = []string{"a.txt", "b.txt", "c.txt", "d.txt"}

func liveSession(t *testing.T, version string) *probetest.Session {
	t.Helper()
	return probetest.NewSession(t, probe.TargetOf(releasetest.Open(t, version)))
}

func newLiveConversation(t *testing.T, version string) *liveConversation {
	t.Helper()
	c := &liveConversation{Session: liveSession(t, version), t: t}
	for _, name := range liveFiles[1:] {
		writeTranscriptFile(t, c.Path(name), "one\ntwo\nthree\n")
	}
	return c
}

func (c *liveConversation) turn(prompt string, flags []string, replies ...scenario.Reply) messages.Request {
	for i := range replies {
		replies[i].Delay = 30 * time.Millisecond // file times are coarser than timestamps
	}
	request := c.Run(probetest.Turn{Prompt: prompt, Resume: c.started, Flags: flags, Replies: replies})
	c.started = true
	return request
}

func (c *liveConversation) write(name string) scenario.Block {
	return probetest.Write(c.Path(name), "one\ntwo\nthree\n")
}
func (c *liveConversation) read(name string) scenario.Block { return probetest.Read(c.Path(name)) }
func (c *liveConversation) edit(name string) scenario.Block {
	return probetest.Edit(c.Path(name), "two", "TWO")
}

func oneByOne(calls ...scenario.Block) (replies []scenario.Reply) {
	for _, call := range calls {
		replies = append(replies, probetest.Use(call))
	}
	return replies
}

func (c *liveConversation) inParallel() {
	c.turn("Change four files", nil,
		probetest.Use(c.read("b.txt"), c.read("c.txt"), c.read("d.txt")), probetest.Use(c.write("a.txt")),
		probetest.Use(c.edit("a.txt"), c.edit("b.txt"), c.edit("c.txt"), c.edit("d.txt")))
}

// resume returns the history that the release sends, and the files that it reports as modified.
func (c *liveConversation) resume() (history, reported []string) {
	request := c.turn("Carry on", nil)
	for _, name := range liveFiles {
		if len(request.ModifiedNotices(c.Path(name))) > 0 {
			reported = append(reported, name)
		}
	}
	for _, block := range request.Messages {
		if !strings.Contains(block.Text, " was modified, either by the user") {
			history = append(history, block.Role+" "+block.JSON)
		}
	}
	return history, reported
}

func TestRepairStopsTheDiffsOfRealReleases(t *testing.T) {
	scenarios := map[string]func(*liveConversation){
		"one turn": func(c *liveConversation) {
			c.turn("Change two files", nil, oneByOne(c.write("a.txt"), c.read("b.txt"), c.edit("a.txt"), c.edit("b.txt"))...)
		},
		"several turns": func(c *liveConversation) {
			c.turn("Start", nil, oneByOne(c.write("a.txt"), c.read("b.txt"), c.read("d.txt"), c.write("e.txt"))...)
			c.turn("Change one", nil, oneByOne(c.edit("a.txt"), c.read("b.txt"))...)
			c.turn("Change more", nil, oneByOne(c.edit("b.txt"), c.read("c.txt"), c.edit("c.txt"))...)
		},
		"two parallel calls": func(c *liveConversation) {
			c.turn("Change two files", nil, probetest.Use(c.read("b.txt"), c.read("c.txt")), probetest.Use(c.edit("b.txt"), c.edit("c.txt")))
		},
		"many parallel calls": (*liveConversation).inParallel,
		"compaction": func(c *liveConversation) {
			c.turn("Start", nil, oneByOne(c.read("b.txt"), c.edit("b.txt"))...)
			c.turn("/compact", nil)
			if text := readTranscriptFile(c.t, c.Transcript()); !strings.Contains(text, `"compact_boundary"`) {
				c.t.Fatalf("no compaction in:\n%s", text)
			}
			c.turn("Go on", nil, oneByOne(c.write("a.txt"), c.read("c.txt"), c.edit("a.txt"), c.edit("c.txt"))...)
		},
		"stopped on an Edit's result": func(c *liveConversation) {
			c.turn("Start", []string{"--max-turns", "2"}, oneByOne(c.read("b.txt"), c.edit("b.txt"))...)
		},
		"stopped on a Read's result": func(c *liveConversation) {
			c.turn("Start", []string{"--max-turns", "3"}, oneByOne(c.read("b.txt"), c.edit("b.txt"), c.read("c.txt"))...)
		},
	}
	for _, version := range []string{"2.1.71", "2.1.84"} {
		for name, play := range scenarios {
			t.Run(version+"/"+name, func(t *testing.T) {
				t.Parallel()
				c := newLiveConversation(t, version)
				play(c)
				checkLiveRepair(t, c, strings.Contains(name, "parallel") && version == "2.1.71")
			})
		}
	}
}

// checkLiveRepair resumes with and without a repair. A release that drops parallel results reports fewer files than predicted.
func checkLiveRepair(t *testing.T, c *liveConversation, dropsResults bool) {
	s, path := newSession(t), c.Transcript()
	var inspection transcript.Inspection
	if err := json.Unmarshal([]byte(s.expect(0, "transcript", "inspect", path, "--format", "json").stdout), &inspection); err != nil {
		t.Fatal(err)
	}
	var predicted []string
	for _, file := range inspection.Conversations[0].Reinjected {
		predicted = append(predicted, file.File)
	}
	original, before := readTranscriptFile(t, path), c.Snapshot()
	wantHistory, reported := c.resume()
	if len(reported) == 0 {
		t.Fatal("the control injected no diff")
	}
	if dropsResults {
		predicted = slices.DeleteFunc(predicted, func(name string) bool { return !slices.Contains(reported, name) })
	}
	if !slices.Equal(predicted, reported) {
		t.Errorf("inspect predicted %q, and the release reported %q", predicted, reported)
	}

	c.Restore(before)
	s.expect(0, "transcript", "repair", "--write", path)
	history, reported := c.resume()
	if len(reported) > 0 {
		t.Errorf("after the repair, the release still reported %q", reported)
	}
	if diff := cmp.Diff(wantHistory, history); diff != "" {
		t.Errorf("the repair changed the history:\n%s", diff)
	}
	s.expect(0, "transcript", "restore", path)
	if restored := readTranscriptFile(t, path); !strings.HasPrefix(restored, original) || !strings.Contains(restored, "Carry on") {
		t.Error("restore did not give the original and the rows added since")
	}
}

func TestLaterReleasesResumeARepairedConversationWhole(t *testing.T) {
	for _, version := range []string{"2.1.97", "2.1.200", "2.1.358"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			c := newLiveConversation(t, version)
			c.inParallel()
			before := c.Snapshot()
			var inspection transcript.Inspection
			must(t, json.Unmarshal([]byte(newSession(t).expect(0, "transcript", "inspect", c.Transcript(), "--format", "json").stdout), &inspection))
			if got := inspection.Conversations[0]; got.ReadState != finders.Clear || len(got.Problems) > 0 || got.Loaded != got.Tree {
				t.Errorf("a sound conversation of a release without the fault gave %+v", got)
			}
			want, _ := c.resume()
			c.Restore(before)
			assertContains(t, newSession(t).expect(0, "transcript", "repair", "--write", c.Transcript()).stdout, "null in", "a later time in")
			if got, _ := c.resume(); !slices.Equal(got, want) {
				t.Errorf("the repair changed the history:\n%s", cmp.Diff(want, got))
			}
		})
	}
}

// This is why repair postdates such results.
func TestNullInParallelResultsBreaksTheResume(t *testing.T) {
	c := newLiveConversation(t, "2.1.84")
	c.inParallel()
	var nulled []byte
	for line := range bytes.Lines([]byte(readTranscriptFile(t, c.Transcript()))) {
		if bytes.Contains(line, []byte(`"numLines"`)) {
			line = regexp.MustCompile(`"timestamp":"[^"]+"`).ReplaceAll(line, []byte(`"timestamp":null`))
		}
		nulled = append(nulled, line...)
	}
	if err := os.WriteFile(c.Transcript(), nulled, 0o600); err != nil {
		t.Fatal(err)
	}
	exchange := c.Try(probetest.Turn{Prompt: "Carry on", Resume: true})
	if !strings.Contains(exchange.Failure, "exit code") || len(exchange.Requests) > 0 {
		t.Errorf("the run %s, after %d requests; want a failed resume", exchange.Failure, len(exchange.Requests))
	}
	t.Log(exchange.Output)
}
