package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/assay"
	"ccassay/internal/library"
	"ccassay/internal/probe"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) checkCommand() *cobra.Command {
	var only, explain []string
	var baseline string
	var probing probeFlag
	command := &cobra.Command{
		Use:   "check RELEASE...",
		Short: "Say whether releases have known faults",
		Long: `Reads what a release's code does, and gives each check a verdict with facts and
evidence: affected, clear or unknown. Several releases give a table.

--probe also runs each release in a sandbox, as ccassay probe does. That settles
unknown verdicts, and a fault that either method finds counts.

The exit code is 3 if anything is affected, else 4 if anything is unknown. With
--baseline it is 3 only if something got worse.`,
		Example: `  ccassay check 2.1.84
  ccassay check 2.1.84 2.1.92 2.1.108
  ccassay check --baseline 2.1.68 2.1.69
  ccassay check latest --probe
  ccassay check --explain resume-prefix`,
		ValidArgsFunction: a.completeReleases,
		Args: func(_ *cobra.Command, releases []string) error {
			if (len(explain) > 0) == (len(releases) > 0) {
				return errors.New("give either releases to check or --explain ID")
			}
			return nil
		},
		RunE: func(command *cobra.Command, releases []string) error {
			checks, err := builtin.Checks().Only(append(only, explain...)...)
			if err != nil {
				return usageError{err}
			}
			if len(explain) > 0 {
				return doc.Write(a.output(), check.Explanation{Checks: []check.Check(checks)}, reports.Explanation)
			}
			prober, err := a.prober(command.Context(), probing)
			if err != nil {
				return err
			}
			return a.check(command, releases, baseline, assay.Examiner{Checks: checks, Prober: prober})
		},
	}
	command.Flags().StringSliceVar(&only, "only", nil, "run only the check with this `ID`; can be repeated")
	command.Flags().StringSliceVar(&explain, "explain", nil, "say whom the check with this `ID` affects, at what cost, and the workaround")
	command.Flags().StringVar(&baseline, "baseline", "", "fail only on what got worse since this `RELEASE`")
	probing.register(command)
	command.MarkFlagsMutuallyExclusive("explain", "probe")
	command.MarkFlagsMutuallyExclusive("explain", "only")
	command.MarkFlagsMutuallyExclusive("explain", "baseline")
	completeFlag(command, "only", builtin.Checks().IDs())
	completeFlag(command, "explain", builtin.Checks().IDs())
	cobra.CheckErr(command.RegisterFlagCompletionFunc("baseline", a.completeReleases))
	return tableFormats(command)
}

// probeFlag is --probe.
type probeFlag bool

func (f *probeFlag) register(command *cobra.Command) {
	command.Flags().BoolVar((*bool)(f), "probe", false, "also run each release in a sandbox, to settle what reading cannot")
}

// prober is nil without --probe. Ask for it before opening a release, which can mean a long download.
func (a *app) prober(ctx context.Context, wanted probeFlag) (prober *probe.Prober, err error) {
	if wanted {
		prober, err = probe.New(ctx, a.getenv)
	}
	return prober, err
}

func (a *app) check(command *cobra.Command, releases []string, baseline string, examiner assay.Examiner) error {
	ctx, lib := command.Context(), a.library()
	var before *check.Report
	if command.Flags().Changed("baseline") {
		err := lib.With(ctx, baseline, func(r *release.Release) error {
			examined, err := examiner.Examine(ctx, query.New(&r.Program), r.Path)
			before = &examined
			return err
		})
		if err != nil {
			return err
		}
	}
	// A table has no room for the header's facts, which cost a pass over the whole file.
	alone := len(releases) == 1 && a.format != doc.CSV
	examiner.Header = !command.Flags().Changed("only") && (alone || a.format == doc.JSON)
	examined, err := library.Map(ctx, lib, releases, func(r *release.Release) (check.Report, error) {
		return examiner.Examine(ctx, query.New(&r.Program), r.Path)
	})
	if err != nil {
		return err
	}
	result, layout := check.Judge(examined, check.Judging{Baseline: before, Named: command.Flags().Changed("only")}), reports.Check
	if a.format == doc.CSV {
		layout = reports.CheckBare
	}
	if err := doc.Write(a.output(), result, layout); err != nil {
		return err
	}
	return outcomeExit(result.Outcome)
}

func outcomeExit(outcome check.Outcome) error {
	switch outcome {
	case check.Affected, check.Regressed:
		return exitAffected
	case check.Inconclusive:
		return exitInconclusive
	}
	return nil
}
