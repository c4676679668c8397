package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/internal/assay"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

// checkFlags are the choices of check.
type checkFlags struct {
	probing  probeFlags
	choice   checkChoice
	explain  []string
	baseline string
	all      bool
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

--rules adds checks from YAML files; see ccassay rules --help. As an ID, rules
stands for all of those, and run or gateway for all that start that way.

The exit code is 3 if anything is affected, else 4 if anything is unknown. With
--baseline it is 3 only if something got worse.`,
		Example: `  ccassay check 2.1.84
  ccassay check 2.1.84 2.1.92 2.1.108
  ccassay check latest --baseline previous --probe --rules gateway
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
			flags.choice.Only = flags.explain
			checks, err := flags.choice.followed()
			if err != nil {
				return err
			}
			return doc.Write(a.output(), check.Explanation{Checks: []check.Check(checks)}, reports.Explanation)
		},
	}
	flags.choice.register(command, "only", "run only the check with this `ID`; repeatable")
	command.Flags().StringSliceVar(&flags.explain, "explain", nil, "say whom the check with this `ID` affects, at what cost, and the workaround; repeatable")
	a.registerBaseline(command, &flags.baseline, "fail only on what got worse since this `RELEASE`")
	command.Flags().BoolVar(&flags.all, "all", false, "show every check, with its facts and evidence")
	flags.probing.register(command, "also run each release in a sandbox, to settle what reading cannot")
	command.MarkFlagsMutuallyExclusive("explain", "probe")
	command.MarkFlagsMutuallyExclusive("explain", "only")
	command.MarkFlagsMutuallyExclusive("explain", "baseline")
	flags.choice.complete(command, "explain")
	return tableFormats(command)
}

// registerBaseline refuses an empty value, which is what a script passes when its variable is not set.
func (a *app) registerBaseline(command *cobra.Command, baseline *string, help string) {
	command.Flags().Func("baseline", help, func(release string) error {
		*baseline = release
		if release == "" {
			return errors.New("it needs a release")
		}
		return nil
	})
	cobra.CheckErr(command.RegisterFlagCompletionFunc("baseline", a.completeReleases))
}

func withBaseline(baseline string, releases []string) []string {
	if baseline == "" {
		return releases
	}
	return append([]string{baseline}, releases...)
}

func (a *app) check(command *cobra.Command, releases []string, flags *checkFlags) error {
	ctx, lib := command.Context(), a.library()
	named := command.Flags().Changed("only")
	examiner, err := a.examiner(command, lib, &flags.probing, &flags.choice, withBaseline(flags.baseline, releases))
	if err != nil {
		return err
	}
	// The header's facts cost a pass over the whole file.
	examiner.Header = !named && (a.format == doc.JSON || flags.all && a.format != doc.CSV)
	judging := check.Judging{Named: named, Asked: check.Asked{Checks: examiner.Checks, Skipped: flags.choice.Skip}}
	var examined []check.Report
	err = examiner.Against(ctx, lib, flags.baseline, func(examiner assay.Examiner, baseline *check.Report) (err error) {
		judging.Baseline = baseline
		examined, err = examiner.ExamineAll(ctx, lib, releases)
		return err
	})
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
