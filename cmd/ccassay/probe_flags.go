package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccassay/internal/assay"
	"ccassay/internal/library"
	"ccassay/internal/probe"
	doc "ccassay/reports/document"
)

// probeFlags say whether a command runs releases, and how.
type probeFlags struct {
	wanted bool
	// isOptional lets the command go on without a sandbox.
	isOptional bool

	variables                         []string
	model, settings, provider, driver string
	deadline                          time.Duration
	fresh                             bool
}

// register adds --probe, with its help, and the flags that go with it.
func (f *probeFlags) register(command *cobra.Command, help string) {
	command.Flags().BoolVar(&f.wanted, "probe", false, help)
	f.registerConfiguration(command)
}

func (f *probeFlags) registerConfiguration(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.variables, "env", nil, "run releases with this `NAME=VALUE`; repeatable")
	flags.StringVar(&f.model, "model", "", "run releases with this `model`")
	flags.StringVar(&f.settings, "settings", "", "run releases with this settings.json `file`")
	flags.StringVar(&f.provider, "provider", "", "run releases as for this `cloud`: bedrock, vertex or foundry")
	flags.StringVar(&f.driver, "driver", "", "run releases through this `interface`: terminal or sdk")
	flags.DurationVar(&f.deadline, "deadline", probe.DefaultDeadline, "longest `time` that one run of a release may take")
	flags.BoolVar(&f.fresh, "fresh", false, "run releases even where the cache has their recordings")
	completeFlag(command, "provider", providers())
	completeFlag(command, "driver", drivers())
}

func providers() []string { return []string{"bedrock", "vertex", "foundry"} }
func drivers() []string   { return []string{"terminal", "sdk"} }

func (a *app) configuration(f *probeFlags) (c probe.Configuration, err error) {
	c.Model, c.Provider, c.Driver = strings.TrimSpace(f.model), strings.ToLower(f.provider), strings.ToLower(f.driver)
	switch {
	case f.deadline <= 0:
		return c, usageError{errors.New("--deadline must be more than zero")}
	case c.Provider != "" && !slices.Contains(providers(), c.Provider):
		return c, usageError{fmt.Errorf("there is no provider %q; use %s", f.provider, strings.Join(providers(), ", "))}
	case c.Driver != "" && !slices.Contains(drivers(), c.Driver):
		return c, usageError{fmt.Errorf("there is no driver %q; use %s", f.driver, strings.Join(drivers(), ", "))}
	}
	for _, variable := range f.variables {
		// The sandbox has no such folder, and outputs repeat the value.
		if home := a.getenv("HOME"); len(home) > len("/") {
			variable = strings.ReplaceAll(variable, home+"/", "~/")
		}
		if err := c.SetVariable(variable); err != nil {
			return c, usageError{err}
		}
	}
	if f.settings == "" {
		return c, nil
	}
	text, err := a.readText(f.settings)
	if err != nil {
		return c, err
	}
	leftOut, err := c.SetSettings([]byte(text))
	if err != nil {
		return c, fmt.Errorf("%s: %w", f.settings, err)
	}
	if leftOut != nil {
		a.note("left out of the settings, so that releases talk only to the stand-in: " + strings.Join(leftOut, ", "))
	}
	return c, nil
}

// runner makes a sandbox if it is wanted and there is a release to run. Ask for it before opening one, which can mean a long download.
func (a *app) runner(command *cobra.Command, f *probeFlags, hasRelease bool) (runner assay.Runner, err error) {
	for _, flag := range []string{"env", "model", "settings", "provider", "driver", "deadline", "fresh"} {
		if command.Flags().Changed(flag) && !f.wanted {
			return runner, usageError{fmt.Errorf("--%s says how to run a release; add --probe", flag)}
		}
	}
	configuration, err := a.configuration(f)
	runner.Configuration = configuration.Configuration
	if err != nil || !f.wanted || !hasRelease {
		return runner, err
	}
	prober, err := assay.NewProber(command.Context(), a.getenv)
	if errors.Is(err, probe.ErrNoSandbox) && f.isOptional {
		a.note("nothing is run: " + err.Error())
		runner.NoSandbox = err
		return runner, nil
	}
	if err != nil {
		return runner, err
	}
	prober.Configuration, prober.Deadline, prober.Cache, prober.Fresh, prober.Progress = configuration, f.deadline, a.cache, f.fresh, a.showPlayed
	runner.Prober = prober
	return runner, nil
}

func (a *app) showPlayed(release string, done, total int) {
	if a.progress == nil {
		return
	}
	if done < total {
		a.progress.lead(fmt.Sprintf("running %s: %d of %d scenarios played", doc.Visible(release), done, total))
		return
	}
	a.progress.lead("")
	a.progress.clear()
}

// countKept counts the arguments that are folders of recordings.
func countKept(command *cobra.Command, lib *library.Library, arguments []string) int {
	return len(slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool { return !assay.IsKept(command.Context(), lib, argument) }))
}

// examiner chooses the checks, and how to run the releases among some arguments.
func (a *app) examiner(command *cobra.Command, lib *library.Library, f *probeFlags, choice *checkChoice, arguments []string) (examiner assay.Examiner, err error) {
	if err := choice.load(); err != nil {
		return examiner, err
	}
	if err := choice.Validate(); err != nil {
		return examiner, usageError{err}
	}
	kept := countKept(command, lib, arguments)
	examiner.Runner, err = a.runner(command, f, kept < len(arguments))
	if err != nil {
		return examiner, err
	}
	examiner.Checks, err = choice.checks(examiner.Prober != nil || kept > 0)
	return examiner, err
}

// withPair opens two releases or folders of recordings. It compares their first requests if they are to be run, or have been.
func (a *app) withPair(command *cobra.Command, pair []string, f *probeFlags, work func(before, after assay.Subject, sent *assay.RequestDiff) error) error {
	ctx, lib := command.Context(), a.library()
	kept := countKept(command, lib, pair)
	runner, err := a.runner(command, f, kept < len(pair))
	if err != nil {
		return err
	}
	return assay.With(ctx, lib, pair[0], func(before assay.Subject) error {
		return assay.With(ctx, lib, pair[1], func(after assay.Subject) (err error) {
			var sent *assay.RequestDiff
			if f.wanted || kept > 0 {
				sent, err = runner.CompareRequests(ctx, before, after)
			}
			if err != nil {
				return err
			}
			return work(before, after, sent)
		})
	})
}
