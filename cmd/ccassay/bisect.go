package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/marker"
	"ccassay/internal/assay"
	"ccassay/internal/history/bisect"
	"ccassay/internal/history/timeline"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) bisectCommand() *cobra.Command {
	var markers markerFlags
	var probing probeFlags
	var choice checkChoice
	var baseline string
	var search assay.Search
	command := &cobra.Command{
		Use:   "bisect A..B",
		Short: "Find the release where a marker or a check changes",
		Long: `Finds the adjacent published versions between which each marker or check changes,
in about log2(n) downloads. It assumes one change, except among the releases that
history has indexed; --all looks at every release.

The exit code is 3 if a check becomes or stays affected, else 4 if the result is in
doubt: releases could not answer, or the ends agree and those between were not seen.`,
		Example: `  ccassay bisect 2.1.30..2.1.84 -m deferred_tools_delta
  ccassay bisect 2.1.89..2.1.112 --check suffix-drift --check unsaved-attachments
  ccassay bisect 2.1.337..2.1.358 --rules gateway --check gateway/model --probe
  ccassay bisect 2.1.107..2.1.110 -e 'tengu_glacier_\w+' --all`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			search.Examiner.Checks, err = choice.followed()
			if err != nil {
				return err
			}
			checks := search.Examiner.Checks
			if len(checks) == 0 && (len(markers.given) == 0 || probing.wanted) {
				return usageError{errors.New("say what to follow: -m TEXT, -e REGEX, --markers FILE, --check ID or --rules FILE; --probe needs one of the last two")}
			}
			if search.Markers, err = a.markerSet(&markers, nil); err != nil {
				return err
			}
			if at := slices.IndexFunc(checks, func(c check.Check) bool { return c.Read == nil }); at >= 0 && !probing.wanted {
				return usageError{fmt.Errorf("only running a release can answer %s; add --probe", checks[at].ID)}
			}
			search.Examiner.Runner, err = a.runner(command, &probing, true)
			if err != nil {
				return err
			}
			return a.bisect(command, arguments[0], baseline, search)
		},
	}
	markers.register(command)
	probing.register(command, "also run each release in a sandbox, as check --probe does")
	choice.register(command, "check", "follow the check with this `ID`; repeatable")
	command.Flags().BoolVar(&search.All, "all", false, "look at every release, and find each change")
	a.registerBaseline(command, &baseline, "hold the rules that compare two releases against this `RELEASE` (default: A)")
	return proseFormats(command)
}

func (a *app) bisect(command *cobra.Command, span, baseline string, search assay.Search) error {
	lib := a.library()
	releases, err := lib.ResolvePublished(command.Context(), span)
	if err != nil {
		return err
	}
	if len(releases) < 2 {
		return usageError{fmt.Errorf("%s names one release; bisect needs a range such as 2.1.30..2.1.84", span)}
	}
	// The index holds the program's texts, and the verdicts of reading alone.
	markers, checks := search.Markers.Markers, search.Examiner.Checks
	if search.Markers.Scope != marker.ScopeProgram {
		markers = nil
	}
	if search.Examiner.Prober != nil {
		checks = nil
	}
	search.Memory = a.archive(lib).Recall(command.Context(), releases, markers, checks)
	if baseline == "" && search.Examiner.Prober != nil && search.Examiner.Checks.NeedsBaseline() {
		baseline = releases[0].Published.Argument()
	}
	var result bisect.Result
	err = search.Examiner.Against(command.Context(), lib, baseline, func(examiner assay.Examiner, _ *check.Report) (err error) {
		search.Examiner = examiner
		result, err = search.Bisect(command.Context(), lib, releases)
		return err
	})
	if err != nil {
		return err
	}
	if len(markers)+len(checks) == len(result.Questions) {
		result.IndexCommand = timeline.IndexCommand(span, timeline.Question{Checks: checks})
	}
	if err := doc.Write(a.output(), result, layout.Bisection); err != nil {
		return err
	}
	return outcomeExit(result.Outcome)
}
