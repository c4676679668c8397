package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ccassay/internal/layout"
	"ccassay/internal/testkit/npmtest"
	"ccassay/internal/testkit/probetest"
)

// workflow is the part of the example that decides what its main step does.
type workflow struct {
	Defaults struct{ Run struct{ Shell string } }
	Env      map[string]string
	Jobs     struct {
		Check struct{ Steps []struct{ ID, Run string } }
	}
}

// runner plays that step as GitHub does, with the real ccassay, a registry on loopback, and a gh that only takes notes.
type runner struct {
	*session
	folder   string
	command  []string
	registry *npmtest.Registry
}

func newRunner(t *testing.T) *runner {
	r := &runner{session: withSandbox(newSession(t)), folder: t.TempDir(), registry: npmtest.NewRegistry(t)}
	probetest.RequireProgram(t, "jq")
	file, err := os.ReadFile("../../docs/examples/watch-releases.yml")
	must(t, err)
	var example workflow
	must(t, yaml.Unmarshal(file, &example))
	steps := example.Jobs.Check.Steps
	script := steps[slices.IndexFunc(steps, func(step struct{ ID, Run string }) bool { return step.ID == "check" })].Run
	r.command = []string{"-e", "-c", script}
	if example.Defaults.Run.Shell == "bash" {
		r.command = append([]string{"--noprofile", "--norc", "-o", "pipefail"}, r.command...)
	}
	self, err := os.Executable()
	must(t, err)
	for name, program := range map[string]string{
		"ccassay": fmt.Sprintf("IFS='\n'\nCCASSAY_TEST_ARGUMENTS=\"$*\" '%s' -test.run='^%s$' || exit\n"+`[ "$1" != diff ] || yes "é $*" | head -n "${PADDING:-0}"`, self, t.Name()),
		"gh":      `[ -z "$GH_FAILS" ] && echo "$4" >>titles && cp "$6" body`,
	} {
		must(t, os.WriteFile(filepath.Join(r.folder, name), []byte("#!/bin/sh\n"+program+"\n"), 0o700))
	}
	r.env["PATH"], r.env["npm_config_registry"], r.env["GITHUB_STEP_SUMMARY"] = r.folder+":"+r.env["PATH"], r.registry.URL, "summary"
	// The made-up releases cannot play the scenarios of the built-in checks.
	r.env["CHECKS"] = example.Env["CHECKS"] + " --only gateway"
	return r
}

func (r *runner) publish(version string, faults ...string) {
	script, err := os.ReadFile(probetest.Fake(r.t, faults...).Path)
	must(r.t, err)
	r.registry.PublishScript(version, strings.ReplaceAll(string(script), "9.9.9", version))
}

func (r *runner) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.folder, name)) // one that is missing counts as empty
	return string(content)
}

// expect runs the step, and holds it to its exit code, the last release that it checked, and the titles of the issues that it opened.
func (r *runner) expect(code int, lastChecked string, titles ...string) {
	r.t.Helper()
	for _, name := range []string{"titles", "body", "summary"} {
		must(r.t, os.RemoveAll(filepath.Join(r.folder, name)))
	}
	step := exec.CommandContext(r.t.Context(), "bash", r.command...)
	step.Dir, step.Env = r.folder, r.environ()
	output, _ := step.CombinedOutput() // the exit code is compared below
	got := fmt.Sprintf("%d %s %s", step.ProcessState.ExitCode(), strings.TrimSpace(r.file("last-checked")), strings.TrimSpace(r.file("titles")))
	if want := fmt.Sprintf("%d %s %s", code, lastChecked, strings.Join(titles, "\n")); got != want {
		r.t.Fatalf("got %q, want %q\n%s", got, want, output)
	}
}

func TestTheExampleWorkflow(t *testing.T) {
	asProcess(t)
	r := newRunner(t)
	r.expect(1, "") // the registry has no such package

	r.publish("1.0.0")
	r.publish("1.0.1")
	r.expect(0, "1.0.1")
	assertContains(t, r.file("summary"), "Nothing got worse", "1.0.0 to 1.0.1")

	// A release whose issue could not be opened is checked again.
	r.publish("1.0.2", "next-release")
	r.env["GH_FAILS"] = "1"
	r.expect(1, "1.0.1")
	delete(r.env, "GH_FAILS")
	r.expect(1, "1.0.2", "Claude Code 1.0.2 is worse than 1.0.1")
	assertContains(t, r.file("body"), "gateway/model", "1.0.1 to 1.0.2", "kind")
	r.expect(0, "1.0.2")

	r.publish("1.0.3", "crash")
	r.env["PADDING"] = "9000"
	r.expect(1, "1.0.3", "Could not tell whether Claude Code 1.0.3 is worse than 1.0.2")
	if body := r.file("body"); len(body) > layout.IssueLimit || !utf8.ValidString(body) || !strings.HasPrefix(body, "The end is cut off.") {
		t.Errorf("the body has %d bytes, and starts %.80q", len(body), body)
	}

	// The list of versions that the cache still has must not pass for news that there is no new release.
	r.registry.Close()
	r.expect(1, "1.0.3")
}
