package assay_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/release"
	"ccassay/finders/scenario"
	"ccassay/internal/assay"
	"ccassay/internal/probe"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/testkit/probetest"
)

// verdicts spells the suffix, prefix, delta and read-state verdicts, with - for one left out.
func verdicts(result assay.Probed) string {
	var words []string
	for _, id := range []string{builtin.SuffixDrift, builtin.ResumePrefix, builtin.DeferredToolsDelta, builtin.ReadStateRebuild} {
		word := "-"
		for _, finding := range result.Findings {
			if finding.Check == id && finding.Method == finders.Observed {
				word = string(finding.Verdict)
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// assertSays looks in a result's reasons, excerpts and facts, which it spells name=JSON.
func assertSays(t *testing.T, result assay.Probed, wanted ...string) {
	t.Helper()
	var said strings.Builder
	facts := result.Facts
	for _, finding := range result.Findings {
		facts = append(facts, finding.Facts...)
		fmt.Fprintln(&said, finding.Reason)
		for _, evidence := range finding.Evidence {
			fmt.Fprintln(&said, evidence.Excerpt)
		}
	}
	for _, fact := range facts {
		fmt.Fprintf(&said, "%s=%s\n", fact.Name, fact.JSON)
	}
	for _, want := range wanted {
		if !strings.Contains(said.String(), want) {
			t.Errorf("missing %q in:\n%s", want, &said)
		}
	}
}

// tryProbe probes for the known faults, or for the checks that are named.
func tryProbe(t *testing.T, prober *probe.Prober, path string, only ...string) (assay.Probed, error) {
	t.Helper()
	r, err := release.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	checks, err := builtin.Select(only, false)
	if err != nil {
		t.Fatal(err)
	}
	return assay.Probing{Runner: assay.Runner{Prober: prober}, Checks: checks}.Probe(t.Context(), assay.SubjectOf(r))
}

func run(t *testing.T, prober *probe.Prober, path string, only ...string) assay.Probed {
	t.Helper()
	result, err := tryProbe(t, prober, path, only...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const (
	allClear   = "clear clear clear clear"
	allUnknown = "unknown unknown unknown unknown"
)

func TestVerdictsFollowBehaviour(t *testing.T) {
	for _, test := range []struct {
		faults, verdicts string
		says             []string
	}{
		{"", allClear, []string{
			`predicted_from="first prompt"`, "prediction_matches=true", "cch_replaced=false", "cch_in_text_altered=false",
			`cache_ttl_fresh=["1h","5m"]`, `breakpoints_fresh=["system[1]","messages[0].content[1]"]`, `breakpoints_resumed=["system[1]","messages[10].content[0]"]`,
		}},
		{"lose-delta hash-opening", "affected affected affected clear", []string{`predicted_from="opening block"`, "prediction_matches=true", "-These deferred", "+Please explain"}},
		{"lose-delta", "clear affected affected clear", []string{`first_change="messages[0].content[0]"`, "saved_rows=0"}},
		{"repeat-delta", "clear clear affected clear", nil},
		{"renamed-row", "clear clear unknown clear", nil},
		{"no-delta no-header", "- clear - clear", []string{"deferred_tools_delta=null", "suffix_drift=null", "header_fresh=[]"}},
		{"new-salt", allClear, []string{"prediction_matches=false"}},
		{"new-system", "clear affected clear clear", []string{`changed=["system"]`, "-Be brief.\n+Be thorough."}},
		{"new-tool", "clear affected clear clear", []string{`changed=["tools"]`, `first_change="tools[1]"`}},
		{"new-model", "clear affected clear clear", []string{`changed=["model"]`}},
		{"cut-history", "clear affected clear unknown", []string{"lacks some of the tool calls"}},
		{"report-edits", "clear clear clear affected", []string{`reported_files=["read.txt"]`}},
		{"reworded-notice", "clear clear clear unknown", []string{"Heads up"}},
		{"refuse-edit", "clear clear clear unknown", []string{"not allowed"}},
		{"skip-edit", "clear clear clear unknown", []string{"did not reach"}},
		{"one-request", "clear unknown clear unknown", []string{"answered 0 of the 4", "result of the call of Write"}},
		{"replace-cch", allClear, []string{"cch_replaced=true", "cch_in_text_altered=false"}},
		{"alter-text", allClear, []string{"cch_replaced=false", "cch_in_text_altered=true"}},
		{"no-cch", allClear, []string{"cch_replaced=null", "cch_in_text_altered=null"}},
		{"forget", "unknown affected unknown unknown", []string{"did not resume", `changed=["history"]`}},
		{"git-status", "clear affected clear clear", []string{`scenarios=["git"]`, "+Last commit: Start the notes. Two files changed."}},
		{"crash", allUnknown, []string{"The fresh run ended with exit code 1: Error: out of"}},
		{"crash-on-resume", allUnknown, []string{"The resumed run ended with exit code 1"}},
		{"silent", allUnknown, []string{"sent no conversation"}},
		{"huge-request", allUnknown, []string{"over 4 MiB"}},
		{"litter", allUnknown, []string{"over 4096 entries"}},
	} {
		t.Run(test.faults, func(t *testing.T) {
			t.Parallel()
			if _, hasGit := sandbox.SystemProgram("git"); !hasGit && test.faults == "git-status" {
				t.Skip("there is no git")
			}
			result := run(t, probetest.Prober(t), probetest.Fake(t, strings.Fields(test.faults)...).Path)
			if got := verdicts(result); got != test.verdicts {
				t.Errorf("verdicts %q, want %q: %+v", got, test.verdicts, result.Findings)
			}
			assertSays(t, result, test.says...)
		})
	}
}

func TestAHungReleaseIsUnknown(t *testing.T) {
	prober := probetest.Prober(t)
	prober.Deadline = 300 * time.Millisecond
	result := run(t, prober, probetest.Fake(t, "hang").Path)
	if got := verdicts(result); got != allUnknown {
		t.Errorf("verdicts %q", got)
	}
	assertSays(t, result, "deadline of 300ms")
}

func TestNoBubblewrapIsRefused(t *testing.T) {
	_, err := probe.New(t.Context(), func(string) string { return "" })
	if !errors.Is(err, sandbox.ErrUnavailable) || !strings.Contains(err.Error(), "bubblewrap") {
		t.Errorf("got %v", err)
	}
}

// proberOnPath returns a prober whose PATH holds bubblewrap and the given shell scripts.
func proberOnPath(t *testing.T, scripts map[string]string) (*probe.Prober, error) {
	t.Helper()
	probetest.Prober(t)
	folder := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if _, scripted := scripts["bwrap"]; !scripted {
		bubblewrap, _ := sandbox.LookPath(os.Getenv("PATH"), "bwrap")
		if err := os.Symlink(bubblewrap, filepath.Join(folder, "bwrap")); err != nil {
			t.Fatal(err)
		}
	}
	return probe.New(t.Context(), func(string) string { return folder })
}

func TestBrokenBubblewrapIsRefusedInItsOwnWordsWithARemedy(t *testing.T) {
	for complaint, remedy := range map[string]string{"setting up uid map: Permission denied": "user namespaces", "Cannot mount proc on /newroot/proc": "systempaths=unconfined"} {
		_, err := proberOnPath(t, map[string]string{"bwrap": "echo '" + complaint + "' >&2; exit 1"})
		if !errors.Is(err, sandbox.ErrUnavailable) || !strings.Contains(err.Error(), complaint) || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got %v", err)
		}
	}
}

func TestNodeIsFoundThroughAShimOrReportedMissing(t *testing.T) {
	target := probetest.Fake(t)
	node, _ := sandbox.LookPath(os.Getenv("PATH"), "node")
	prober, err := proberOnPath(t, map[string]string{"node": fmt.Sprintf(`PATH=%q HOME=%q exec %q "$@"`, os.Getenv("PATH"), os.Getenv("HOME"), node)})
	if err != nil {
		t.Fatal(err)
	}
	if got := verdicts(run(t, prober, target.Path)); got != allClear {
		t.Errorf("through a shim: %s", got)
	}
	prober, err = proberOnPath(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := tryProbe(t, prober, target.Path); !errors.Is(err, probe.ErrCannotRun) || !strings.Contains(err.Error(), "needs node") {
		t.Errorf("without node: %v", err)
	}
}

func TestOneConversationCanBeResumedTwice(t *testing.T) {
	session := probetest.NewSession(t, probetest.Fake(t))
	one, two := session.Path("one"), session.Path("two")
	session.Run(probetest.Turn{Prompt: "write two files at the same time", Replies: []scenario.Reply{probetest.Use(probetest.Write(one, "1"), probetest.Write(two, "2"))}})
	if data, err := os.ReadFile(two); err != nil || string(data) != "2" {
		t.Fatalf("the second parallel call wrote %q, %v", data, err)
	}
	saved := session.Snapshot()
	first := session.Run(probetest.Turn{Prompt: "go on", Resume: true})
	session.Restore(saved)
	second := session.Run(probetest.Turn{Prompt: "go on", Resume: true})
	if first.Body != second.Body {
		t.Errorf("the two resumptions differ:\n%s\n%s", first.Body, second.Body)
	}
	if _, err := os.Stat(session.Transcript()); err != nil {
		t.Error(err)
	}
}
