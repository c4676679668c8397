package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"ccassay/finders/recording"
	"ccassay/finders/scenario"
	"ccassay/internal/probe/driver"
	"ccassay/internal/probe/sandbox"
	"ccassay/internal/probe/standin"
)

// stage is one scenario, and all that is needed to play it with one release.
type stage struct {
	*Prober
	scenario *scenario.Scenario
	digest   string
	// baseline has no command where there is no baseline that can be run.
	launch, baseline launch
	// cpu adds up the release's processor time over all plays.
	cpu time.Duration
}

// record plays the scenario, and plays it again for as long as the prober is asked to.
func (s *stage) record(ctx context.Context) (*recording.Recording, error) {
	first, err := s.playWithinOneDay(ctx, time.Now)
	for err == nil && s.Again != nil && s.Again(first) {
		var repeat *recording.Recording
		repeat, err = s.playWithinOneDay(ctx, time.Now)
		first.Repeats = append(first.Repeats, repeat)
	}
	return first, err
}

// playWithinOneDay plays again if midnight fell in between, since a release puts the date in its requests.
func (s *stage) playWithinOneDay(ctx context.Context, now func() time.Time) (*recording.Recording, error) {
	today := func() string { return now().UTC().Format(time.DateOnly) }
	played, err := s.play(ctx, today())
	if err != nil || today() == played.Date {
		return played, err
	}
	return s.play(ctx, today())
}

func (s *stage) play(ctx context.Context, date string) (*recording.Recording, error) {
	played := &recording.Recording{Scenario: s.scenario.Name, Digest: s.digest, StartsBaseline: startsBaseline(s.scenario), Date: date, Skipped: s.obstacle()}
	if played.Skipped != "" {
		return played, nil
	}
	session := s.newSession(s.launch, s.scenario)
	session.baseline = s.baseline
	failure, err := session.setUp(ctx)
	if failure != "" || err != nil {
		played.Failure = failure
		return played, err
	}
	for i := range s.scenario.Runs {
		exchange, err := session.Play(ctx, s.run(i))
		if err != nil {
			return played, err
		}
		exchange.Name = scenario.RunName(i)
		s.cpu += exchange.CPU
		played.Runs = append(played.Runs, exchange.Run)
		if exchange.Failure != "" {
			played.Failure = fmt.Sprintf("The %s run %s.", exchange.Name, strings.TrimSuffix(exchange.Failure, "."))
			break
		}
	}
	for _, text := range s.scenario.Occasion {
		played.Witnesses = append(played.Witnesses, recording.Witness{From: 1, Text: text, Occasion: true})
	}
	played.Witnesses = append(played.Witnesses, session.server.Witnesses()...)
	return played, nil
}

// run returns a run of the scenario, with its start and its driver settled.
func (s *stage) run(index int) scenario.Run {
	run := s.scenario.Runs[index]
	run.Start = s.scenario.StartOf(index)
	run.Driver = cmp.Or(run.Driver, scenario.Driver(s.Configuration.Driver), s.scenario.Driver, scenario.SDK)
	return run
}

// obstacle says why the scenario cannot be played here, if it cannot.
func (s *stage) obstacle() string {
	for _, program := range s.scenario.Needs {
		if _, found := sandbox.SystemProgram(program); !found {
			return "It needs " + program + ", which is in neither /usr/bin nor /bin."
		}
	}
	if startsBaseline(s.scenario) && s.baseline.command == nil {
		return "It needs a --baseline that can be run."
	}
	for i := range s.scenario.Runs {
		if _, err := driver.New(s.run(i).Driver, s.run(i).Steps, standin.NewServer()); err != nil {
			return "It cannot be played with this driver: " + err.Error() + "."
		}
	}
	return ""
}

func startsBaseline(s *scenario.Scenario) bool {
	return slices.ContainsFunc(s.Runs, func(run scenario.Run) bool { return run.Baseline })
}

// setUp writes the scenario's files and runs its script. It says how that failed, if it did.
func (s *Session) setUp(ctx context.Context) (failure string, err error) {
	s.putAll(s.scenario.Files)
	if s.scenario.Settings != "" {
		s.put("~/.claude/settings.json", scenario.Expand(string(s.scenario.Settings), nil))
	}
	if s.scenario.Setup == "" {
		return "", nil
	}
	job := s.job([]string{"/bin/sh", "-ec", s.scenario.Setup}, scenario.Run{})
	job.Handler = http.NotFoundHandler()
	outcome, err := s.sandbox.Run(ctx, job)
	switch {
	case errors.Is(err, sandbox.ErrFiles):
		return "The scenario's setup was given up: " + err.Error() + ".", nil
	case err == nil && (outcome.ExitCode != 0 || outcome.TimedOut):
		return "The scenario's setup failed" + complaint(outcome.Output) + ".", nil
	}
	s.Files = outcome.Files
	return "", err
}
