package main

import (
	"github.com/spf13/cobra"

	"ccassay/finders/marker"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/library"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) compareCommand() *cobra.Command {
	var flags markerFlags
	command := &cobra.Command{
		Use:   "compare RELEASE...",
		Short: "Count markers in releases, side by side",
		Long: `Count markers in the program of each release, and not in the bytecode and
runtime around it. Without -m, -e or --markers, five prompt-cache markers are
counted. A ? means that the release cannot show the count; it never means 0.`,
		Example: `  ccassay compare 2.1.68 2.1.69 2.1.84
  ccassay compare 2.1.107..2.1.110 -m ENABLE_PROMPT_CACHING_1H -e 'tengu_glacier_\w+'
  ccassay compare previous latest --markers markers.txt --format csv
  ccassay compare 2.1.110@linux-x64 --scope file`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			markers, err := a.markerSet(&flags, marker.Defaults())
			if err != nil {
				return err
			}
			counted, err := library.Map(command.Context(), a.library(), arguments, func(r *release.Release) (marker.Column, error) {
				return markers.Count(query.New(&r.Program)), nil
			})
			if err != nil {
				return err
			}
			comparison := marker.Compare(markers, counted)
			if a.format != doc.CSV {
				return doc.Write(a.output(), comparison, reports.Compare)
			}
			for _, note := range reports.CompareNotes(comparison) {
				a.note(note[0].Text)
			}
			return doc.Write(a.output(), comparison, reports.CompareBare)
		},
	}
	flags.register(command)
	return tableFormats(command)
}
