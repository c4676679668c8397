package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/release"
	"ccassay/internal/assay"
	"ccassay/internal/layout"
	"ccassay/internal/probe"
	doc "ccassay/reports/document"
)

func (a *app) probeCommand() *cobra.Command {
	var options probe.Options
	command := &cobra.Command{
		Use:   "probe RELEASE",
		Short: "Run a release in a sandbox and compare its fresh and resumed requests",
		Long: `Run a release against a stand-in for the Messages API, play a short
conversation, resume it, and compare the requests in cache-prefix order.

The release runs under bubblewrap, with no network, an empty environment and an
empty home. It needs Linux, and Node for a cli.js, but no account. There is no
unsandboxed mode.

Exit code 3 means that a finding is affected, and 4 that one is unknown.`,
		Example: `  ccassay probe latest
  ccassay probe 2.1.84 --keep requests
  ccassay probe ./cli.js --format json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			if options.Deadline <= 0 {
				return usageError{errors.New("--deadline must be more than zero")}
			}
			if command.Flags().Changed("keep") && options.Keep == "" {
				return usageError{errors.New("--keep needs the name of a folder")}
			}
			ctx := command.Context()
			// Before the release is opened, which can mean a long download.
			prober, err := probe.New(ctx, a.getenv)
			if err != nil {
				return err
			}
			var result assay.Probed
			err = a.library().With(ctx, arguments[0], func(r *release.Release) error {
				played, err := prober.Play(ctx, probe.Target{Identity: r.Identity, Path: r.Path}, options)
				if err == nil {
					result = assay.Observe(r.Identity, played)
				}
				return err
			})
			if err != nil {
				return err
			}
			if err := doc.Write(a.output(), result, layout.Probe); err != nil {
				return err
			}
			return outcomeExit(check.OutcomeOf(result.Findings, false))
		},
	}
	command.Flags().StringVar(&options.Keep, "keep", "", "save the requests and the transcript in a new or empty `folder`")
	command.Flags().DurationVar(&options.Deadline, "deadline", probe.DefaultDeadline, "longest `time` that each of the two runs may take")
	return proseFormats(command)
}
