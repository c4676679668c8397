package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/internal/history"
	"ccassay/internal/jsnav"
	"ccassay/internal/release"
	"ccassay/reports"
)

func (a *app) checkCommand() *cobra.Command {
	var only, explain []string
	var baseline string
	command := &cobra.Command{
		Use:   "check RELEASE...",
		Short: "Say whether releases have known faults",
		Long: `Reads what a release's code does, and gives each check a verdict with facts and
evidence: affected, clear or unknown. Several releases give a table.

The exit code is 3 if anything is affected, else 4 if anything is unknown. With
--baseline it is 3 only if something got worse.`,
		Example: `  ccassay check 2.1.84
  ccassay check 2.1.84 2.1.92 2.1.108
  ccassay check --baseline 2.1.68 2.1.69
  ccassay check --explain resume-prefix`,
		ValidArgsFunction: a.completeReleases,
		Args: func(_ *cobra.Command, releases []string) error {
			if (len(explain) > 0) == (len(releases) > 0) {
				return errors.New("give either releases to check or --explain ID")
			}
			return nil
		},
		RunE: func(command *cobra.Command, releases []string) error {
			checks, err := finders.SelectChecks(append(only, explain...)...)
			if err != nil {
				return usageError{err}
			}
			if len(explain) > 0 {
				return reports.Write(a.output(), history.Explanation{Checks: checks}, reports.Explanation)
			}
			return a.check(command, releases, baseline, checks)
		},
	}
	command.Flags().StringSliceVar(&only, "only", nil, "run only the check with this `ID`; can be repeated")
	command.Flags().StringSliceVar(&explain, "explain", nil, "say whom the check with this `ID` affects, at what cost, and the workaround")
	command.Flags().StringVar(&baseline, "baseline", "", "fail only on what got worse since this `RELEASE`")
	command.MarkFlagsMutuallyExclusive("explain", "only")
	command.MarkFlagsMutuallyExclusive("explain", "baseline")
	completeFlag(command, "only", finders.CheckIDs())
	completeFlag(command, "explain", finders.CheckIDs())
	cobra.CheckErr(command.RegisterFlagCompletionFunc("baseline", a.completeReleases))
	return tableFormats(command)
}

func (a *app) check(command *cobra.Command, releases []string, baseline string, checks []finders.Check) error {
	library := a.library()
	var before *history.Checked
	if command.Flags().Changed("baseline") {
		err := library.With(command.Context(), baseline, func(r *release.Release) error {
			checked, err := history.RunChecks(jsnav.New(&r.Program), checks, false)
			before = &checked
			return err
		})
		if err != nil {
			return err
		}
	}
	// A table has no room for the header's facts, which cost a pass over the whole file.
	alone := len(releases) == 1 && a.format != reports.CSV
	withHeader := !command.Flags().Changed("only") && (alone || a.format == reports.JSON)
	checked, err := release.Map(command.Context(), library, releases, func(r *release.Release) (history.Checked, error) {
		return history.RunChecks(jsnav.New(&r.Program), checks, withHeader)
	})
	if err != nil {
		return err
	}
	result, layout := history.Judge(checked, before), reports.Check
	if a.format == reports.CSV {
		layout = reports.VerdictTable
	}
	if err := reports.Write(a.output(), result, layout); err != nil {
		return err
	}
	return outcomeExit(result.Outcome)
}

func outcomeExit(outcome history.Outcome) error {
	switch outcome {
	case history.OutcomeAffected, history.OutcomeRegressed:
		return exitAffected
	case history.OutcomeInconclusive:
		return exitInconclusive
	}
	return nil
}
