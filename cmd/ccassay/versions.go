package main

import (
	"github.com/spf13/cobra"

	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) versionsCommand() *cobra.Command {
	return tableFormats(&cobra.Command{
		Use:   "versions [A..B]",
		Short: "List the published, cached and installed releases",
		Example: `  ccassay versions 2.1.350..latest
  ccassay versions --offline`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, ranges []string) error {
			survey, err := a.library().Survey(command.Context(), ranges)
			if err != nil {
				return err
			}
			if err := doc.Write(a.output(), survey, layout.Versions); err != nil {
				return err
			}
			if survey.PublishedError != "" && !a.offline {
				a.note(survey.PublishedError)
				return exitError
			}
			return nil
		},
	})
}
