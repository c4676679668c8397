package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ccassay/finders/old"
	"ccassay/finders/release"
	"ccassay/internal/js/jsnav"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) listCommand() *cobra.Command {
	var texts, patterns []string
	command := &cobra.Command{
		Use:   "list KIND RELEASE",
		Short: "List a release's variables, gates, flags, tools, prompts or strings",
		Long: `List what a release holds, with the place of each item. KIND is one of:

  ` + strings.Join(old.KindNames(), ", ") + `

A build without source is listed by the spelling of its strings. A kind that
cannot be read is reported as unknown, with the reason.`,
		Example: `  ccassay list env 2.1.300
  ccassay list gates 2.1.108 -m cache
  ccassay list strings latest -e '^cc_' --format json`,
		Args: cobra.ExactArgs(2),
		ValidArgsFunction: func(command *cobra.Command, arguments []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(arguments) == 0 {
				return old.KindNames(), cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeReleases(command, arguments, typed)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			kinds, err := old.SelectKinds(arguments[0])
			if err != nil {
				return usageError{err}
			}
			filter, err := old.NewFilter(texts, patterns)
			if err != nil {
				return usageError{err}
			}
			return a.library().With(command.Context(), arguments[1], func(r *release.Release) error {
				listing, err := old.NewInventory(jsnav.New(&r.Program), kinds).List(kinds[0])
				if err != nil {
					return err
				}
				listing = filter.Apply(listing)
				if a.format == doc.Text || a.format == doc.CSV {
					for _, note := range listing.Notes {
						a.note(note)
					}
				}
				return reports.WriteList(a.output(), r.Identity, listing)
			})
		},
	}
	command.Flags().StringArrayVarP(&texts, "marker", "m", nil, "keep the items that contain `text`; can be repeated")
	command.Flags().StringArrayVarP(&patterns, "regex", "e", nil, "keep the items that match `regex`; can be repeated")
	return tableFormats(command)
}
