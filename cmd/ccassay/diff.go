package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"ccassay/finders/old"
	"ccassay/finders/release"
	"ccassay/internal/history"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) diffCommand() *cobra.Command {
	var kindNames []string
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
			kinds, err := old.SelectKinds(kindNames...)
			if err != nil {
				return usageError{err}
			}
			var checks []old.Check
			if len(kindNames) == 0 {
				checks = old.Checks()
			}
			lib := a.library()
			return lib.With(command.Context(), arguments[0], func(before *release.Release) error {
				return lib.With(command.Context(), arguments[1], func(after *release.Release) error {
					defer limitMemory(before, after)()
					result, err := history.Diff(&before.Program, &after.Program, kinds, checks)
					if err != nil {
						return err
					}
					return doc.Write(a.output(), result, layout.Diff)
				})
			})
		},
	}
	command.Flags().StringSliceVar(&kindNames, "kind", nil, "compare only these `kinds`, and run no checks")
	completeFlag(command, "kind", old.KindNames())
	return proseFormats(command)
}

// limitMemory holds the heap near what the indexes need. They live to the end,
// so collecting each time the heap doubles would cost time early and memory late.
func limitMemory(releases ...*release.Release) (restore func()) {
	const base, perSourceByte, perCompiledBuild = 64 << 20, 4, 100 << 20
	limit := int64(base)
	for _, r := range releases {
		for _, module := range r.Modules {
			limit += perSourceByte * int64(len(module.Source))
		}
		if !r.HasSource() {
			limit += perCompiledBuild
		}
	}
	oldLimit, oldPercent := debug.SetMemoryLimit(limit), debug.SetGCPercent(-1)
	return func() {
		debug.SetGCPercent(oldPercent)
		debug.SetMemoryLimit(oldLimit)
	}
}
