package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ccassay/finders/list"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) listCommand() *cobra.Command {
	var markers markerFlags
	command := &cobra.Command{
		Use:   "list KIND RELEASE",
		Short: "List a release's variables, gates, flags, tools, prompts or strings",
		Long: `List what a release holds, with the place of each item. KIND is one of:

  ` + strings.Join(list.KindNames(), ", ") + `

A build without source is listed from its machine code. A kind that cannot be
read is reported as unknown, with the reason.`,
		Example: `  ccassay list env 2.1.300
  ccassay list gates 2.1.108 -m cache
  ccassay list strings latest -e '^cc_' --format json`,
		Args: cobra.ExactArgs(2),
		ValidArgsFunction: func(command *cobra.Command, arguments []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(arguments) == 0 {
				return list.KindNames(), cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeReleases(command, arguments, typed)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			kinds, err := list.Select(arguments[0])
			if err != nil {
				return usageError{err}
			}
			filter, err := a.patterns(&markers)
			if err != nil {
				return err
			}
			return a.library().With(command.Context(), arguments[1], func(r *release.Release) error {
				listing := kinds[0].List(query.New(&r.Program)).Filter(filter)
				if a.format == doc.Text || a.format == doc.CSV {
					for _, note := range listing.Notes {
						a.note(note)
					}
				}
				return reports.WriteList(a.output(), r.Identity, listing)
			})
		},
	}
	markers.registerPatterns(command, "keep the items that hold")
	return tableFormats(command)
}
