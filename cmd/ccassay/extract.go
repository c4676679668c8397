package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/release"
	"ccassay/internal/extract"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) extractCommand() *cobra.Command {
	var options extract.Options
	command := &cobra.Command{
		Use:   "extract RELEASE -o FOLDER",
		Short: "Write every module and asset to a folder",
		Long: `Writes every module and decoded asset, with a manifest. It works on any Bun
executable. A build without source gives its assets, strings and constant arrays.`,
		Example: `  ccassay extract 2.1.300 -o 2.1.300
  ccassay extract 2.1.84 --pretty -o readable`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			if options.Folder == "" {
				return usageError{errors.New("-o needs a folder")}
			}
			return a.library().With(command.Context(), arguments[0], func(r *release.Release) error {
				result, err := extract.Extract(command.Context(), r, options)
				if err != nil {
					return err
				}
				return doc.Write(a.output(), result, reports.Extraction)
			})
		},
	}
	command.Flags().StringVarP(&options.Folder, "output", "o", "", "the `folder` to write to")
	command.Flags().BoolVar(&options.Pretty, "pretty", false, "lay the source out for reading, changing no token")
	command.Flags().BoolVar(&options.Force, "force", false, "replace files that exist")
	cobra.CheckErr(command.MarkFlagRequired("output"))
	cobra.CheckErr(command.MarkFlagDirname("output"))
	return proseFormats(command)
}
