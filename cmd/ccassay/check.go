package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// checkFlags are the choices of check.
type checkFlags struct {
	probing       probeFlags
	only, explain []string
	baseline      string
	all           bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check RELEASE...",
		Short: "Say whether releases have faults, or got worse",
		Long: `Reads what a release's code does, and gives each check a verdict: affected, clear,
unknown or untested. It shows what is affected; --all shows every fact and all the
evidence. Several releases give a table.

--probe also runs each release in a sandbox, through the scenarios of ccassay probe.
A fault that either method finds counts. A folder from probe --keep can stand for a
release, on any system.

The exit code is 3 if anything is affected, else 4 if anything is unknown. With
--baseline it is 3 only if something got worse.`,
		Example: `  ccassay check 2.1.84
  ccassay check 2.1.84 2.1.92 2.1.108
  ccassay check latest --baseline previous --probe
  ccassay check latest --probe --env ENABLE_TOOL_SEARCH=false
  ccassay check --explain resume-prefix`,
		ValidArgsFunction: a.completeReleases,
		Args: func(_ *cobra.Command, releases []string) error {
			if (len(flags.explain) > 0) == (len(releases) > 0) {
				return errors.New("give either releases to check or --explain ID")
			}
			return nil
		},
		RunE: func(command *cobra.Command, releases []string) error {
			if len(flags.explain) == 0 {
				return a.check(command, releases, &flags)
			}
			checks, err := builtin.Select(flags.explain, false)
			if err != nil {
				return usageError{err}
			}
			return doc.Write(a.output(), check.Explanation{Checks: []check.Check(checks)}, reports.Explanation)
		},
	}
	command.Flags().StringSliceVar(&flags.only, "only", nil, "run only the check with this `ID`; can be repeated")
	command.Flags().StringSliceVar(&flags.explain, "explain", nil, "say whom the check with this `ID` affects, at what cost, and the workaround")
	command.Flags().StringVar(&flags.baseline, "baseline", "", "fail only on what got worse since this `RELEASE`")
	command.Flags().BoolVar(&flags.all, "all", false, "show every check, with its facts and evidence")
	flags.probing.register(command, "also run each release in a sandbox, to settle what reading cannot")
	command.MarkFlagsMutuallyExclusive("explain", "probe")
	command.MarkFlagsMutuallyExclusive("explain", "only")
	command.MarkFlagsMutuallyExclusive("explain", "baseline")
	completeChecks(command, "only")
	completeChecks(command, "explain")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("baseline", a.completeReleases))
	return tableFormats(command)
}

// completeChecks lists the IDs only when a shell asks for them.
func completeChecks(command *cobra.Command, flag string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return builtin.IDs(), cobra.ShellCompDirectiveNoFileComp
	}))
}

func (a *app) check(command *cobra.Command, releases []string, flags *checkFlags) error {
	ctx, lib := command.Context(), a.library()
	hasBaseline, named := command.Flags().Changed("baseline"), command.Flags().Changed("only")
	subjects := releases
	if hasBaseline {
		subjects = append([]string{flags.baseline}, releases...)
	}
	examiner, err := a.examiner(command, lib, &flags.probing, flags.only, subjects)
	if err != nil {
		return err
	}
	// The header's facts cost a pass over the whole file.
	examiner.Header = !named && (a.format == doc.JSON || flags.all && a.format != doc.CSV)
	judging := check.Judging{Named: named}
	var examined []check.Report
	if hasBaseline {
		judging.Baseline = new(check.Report)
		*judging.Baseline, examined, err = examiner.ExamineAgainst(ctx, lib, flags.baseline, releases)
	} else {
		examined, err = examiner.ExamineAll(ctx, lib, releases)
	}
	if err != nil {
		return err
	}
	result, layout := check.Judge(examined, judging), reports.Check
	if a.format == doc.CSV {
		layout = reports.CheckBare
	} else if flags.all || named && len(examined) == 1 {
		layout = reports.CheckInFull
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
