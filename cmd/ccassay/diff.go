package main

import (
	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/internal/assay"
	"ccassay/internal/history/diff"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) diffCommand() *cobra.Command {
	var kindNames []string
	var probing probeFlags
	var all bool
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what was added, removed and changed between two releases",
		Long: `Show the checks whose verdicts or facts changed, and the items that were added,
removed or changed in each of the lists. Edited prompts are shown as word diffs.

A change of packaging is not a change of the program: an item that only one
release lists is unconfirmed unless the other shows it absent.`,
		Example: `  ccassay diff 2.1.107 2.1.108
  ccassay diff previous latest --kind env,gates
  ccassay diff previous latest --format markdown`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			kinds, err := list.Select(kindNames...)
			if err != nil {
				return usageError{err}
			}
			var checks check.Set
			if len(kindNames) == 0 {
				checks = builtin.Checks()
			}
			return a.withPair(command, arguments, &probing, func(before, after assay.Subject, sent *assay.RequestDiff) error {
				result := diff.Result{Releases: []finders.Identity{before.Identity, after.Identity}, Kinds: map[string]*diff.KindDiff{}}
				if !before.IsKept() && !after.IsKept() {
					result = diff.Between(before.Build, after.Build, kinds, checks)
				}
				return doc.Write(a.output(), assay.Diff{Result: result, Requests: sent}, layout.DiffWithRequests(layout.Diff, all))
			})
		},
	}
	command.Flags().StringSliceVar(&kindNames, "kind", nil, "compare only these `kinds`, and run no checks")
	command.Flags().BoolVar(&all, "all", false, "show every change")
	probing.register(command, "also run both releases in a sandbox, and compare their first requests")
	completeFlag(command, "kind", list.KindNames())
	return proseFormats(command)
}
