package probe

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/probe/driver"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
	"ccassay/internal/quote"
)

// SessionID is the id of every scripted conversation.
const SessionID = "cca55a70-0000-4000-8000-000000000001"

// GivenUp starts a failure that the probe itself explains. Any other can quote the release.
const GivenUp = "was given up: "

// Session is one conversation with a release, over any number of runs.
type Session struct {
	// Scratch is where the release sees Files.
	Scratch string
	// Files is the home and the workspace. Each run starts from it and replaces it.
	Files sandbox.Files
	// Deadline limits each run.
	Deadline time.Duration

	sandbox *sandbox.Sandbox
	// launch starts the release, and baseline the release of --baseline.
	launch, baseline launch
	// programs is the shell and whatever else the scenario needs.
	programs      []sandbox.Mount
	scenario      *scenario.Scenario
	configuration Configuration
	server        *standin.Server
}

// Exchange is what happened in one run.
type Exchange struct {
	recording.Run
	// Failure says how the run went wrong, as the rest of a sentence about it.
	Failure string
	// CPU is the processor time that the release took.
	CPU time.Duration
}

// NewSession prepares a conversation in an empty home and an empty workspace, with the release's default model.
func (p *Prober) NewSession(ctx context.Context, target Target) (*Session, error) {
	launch, err := p.launchOf(ctx, target)
	if err != nil {
		return nil, err
	}
	return p.newSession(launch, &scenario.Scenario{Unpinned: []string{scenario.ModelChoice, scenario.ToolSearchChoice}}), nil
}

func (p *Prober) newSession(launch launch, played *scenario.Scenario) *Session {
	session := &Session{
		Scratch:  path.Dir(scenario.Workspace),
		Files:    sandbox.Files{driver.HomeFolder: {Folder: true}, driver.WorkspaceFolder: {Folder: true}},
		Deadline: cmp.Or(p.Deadline, DefaultDeadline),
		sandbox:  p.sandbox, launch: launch, scenario: played, configuration: p.Configuration, server: standin.NewServer(),
	}
	for _, name := range append([]string{"sh", "bash"}, played.Needs...) {
		if mount, found := sandbox.SystemProgram(name); found && !slices.Contains(session.programs, mount) {
			session.programs = append(session.programs, mount)
		}
	}
	return session
}

// Path returns where the release sees a file of the workspace.
func (s *Session) Path(name string) string { return path.Join(s.Scratch, driver.WorkspaceFolder, name) }

// put sets a file that is named as in a scenario.
func (s *Session) put(name, content string) {
	s.Files[driver.Place(name)] = sandbox.File{Data: []byte(content)}
}

func (s *Session) putAll(files map[string]string) {
	for name, content := range files {
		s.put(name, s.server.Expand(content))
	}
}

// Play runs the release once. The run must state its start and its driver.
func (s *Session) Play(ctx context.Context, run scenario.Run) (Exchange, error) {
	user, err := driver.New(run.Driver, run.Steps, s.server)
	if err != nil {
		return Exchange{}, err
	}
	s.Files = maps.Clone(s.Files)
	s.putAll(run.Files)
	if run.Driver == scenario.Terminal {
		s.skipOnboarding()
	}
	started := s.launch
	if run.Baseline {
		started = s.baseline
	}
	job := s.job(slices.Concat(started.command, user.Flags(), s.flags(run)), run)
	job.Mounts = slices.Concat(job.Mounts, started.mounts)
	job.Terminal, job.Watcher, job.Drive = run.Driver == scenario.Terminal, user, user.Drive

	s.server.Begin(run, s.scenario.Servers)
	outcome, err := s.sandbox.Run(ctx, job)
	received := s.server.End()
	exchange := Exchange{CPU: outcome.CPU, Run: recording.Run{
		Resumed: run.Start != scenario.New, Requests: received.Requests, Side: received.Side, Unused: received.Unused, Output: outcome.Output,
	}}
	if errors.Is(err, sandbox.ErrFiles) {
		exchange.Failure = GivenUp + err.Error()
		return exchange, nil
	}
	if err != nil {
		return exchange, err
	}
	exchange.Failure, exchange.Workspace = s.failureOf(run, outcome, received), changedFiles(s.Files, outcome.Files)
	s.Files = outcome.Files
	if name, saved := s.TranscriptName(); saved {
		exchange.Transcript = s.Files[name].Data
	}
	return exchange, nil
}

func (s *Session) job(command []string, run scenario.Run) sandbox.Job {
	return sandbox.Job{
		Command: command, Environment: s.environment(run), Mounts: s.programs,
		Scratch: s.Scratch, Files: s.Files, Directory: s.Path(""), Handler: s.server, Deadline: s.Deadline,
	}
}

func (s *Session) failureOf(run scenario.Run, outcome sandbox.Outcome, received standin.Received) string {
	// A release exits with an error after a last turn that the scenario made fail.
	wasKilled := slices.ContainsFunc(run.Steps, func(step scenario.Step) bool { return step.Kill })
	wasRefused := len(received.Requests) > 0 && received.Requests[len(received.Requests)-1].Error != 0
	switch {
	case outcome.TimedOut:
		return fmt.Sprintf("was stopped at its deadline of %s", s.Deadline)
	case received.Refused != nil:
		return GivenUp + received.Refused.Error()
	case outcome.ExitCode != 0 && !wasKilled && !wasRefused && !run.Steps[len(run.Steps)-1].Interrupt:
		return fmt.Sprintf("ended with exit code %d%s", outcome.ExitCode, complaint(outcome.Output))
	case len(received.Requests) == 0:
		return "sent no conversation to the stand-in" + complaint(outcome.Output)
	}
	return ""
}

// complaint picks from a release's output the line most likely to say what went wrong.
func complaint(output string) string {
	const width = 200
	if output == "" {
		return ""
	}
	lines := strings.Split(output, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		word, _, _ := strings.Cut(line, " ")
		return strings.HasSuffix(strings.ToLower(strings.TrimSuffix(word, ":")), "error")
	})
	if at < 0 {
		at = len(lines) - 1
	}
	return ": " + quote.Shorten(strings.TrimSpace(lines[at]), width)
}

// changedFiles returns the small files that a run made or changed in the workspace itself.
func changedFiles(before, after sandbox.Files) map[string][]byte {
	const small = 4 << 10
	changed := map[string][]byte{}
	for name, file := range after {
		if path.Dir(name) == driver.WorkspaceFolder && !file.Folder && len(file.Data) <= small && !bytes.Equal(file.Data, before[name].Data) {
			changed[path.Base(name)] = file.Data
		}
	}
	return changed
}

// TranscriptName returns the name in Files of the conversation's transcript.
func (s *Session) TranscriptName() (string, bool) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if matched, _ := path.Match(driver.HomeFolder+"/.claude/projects/*/"+SessionID+".jsonl", name); matched {
			return name, true
		}
	}
	return "", false
}
