package main

import (
	"github.com/spf13/cobra"

	"ccassay/finders/release"
	"ccassay/internal/library"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) infoCommand() *cobra.Command {
	var withHash bool
	command := &cobra.Command{
		Use:   "info RELEASE...",
		Short: "Identify a release and account for every byte of it",
		Example: `  ccassay info latest
  ccassay info installed --hash
  ccassay info 2.1.358@darwin-arm64 --format json`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			described, err := library.Map(command.Context(), a.library(), arguments, func(r *release.Release) (release.Description, error) {
				return r.Describe(withHash)
			})
			if err != nil {
				return err
			}
			return doc.Write(a.output(), release.Info{Releases: described}, reports.Info)
		},
	}
	command.Flags().BoolVar(&withHash, "hash", false, "add the file's SHA-256")
	return proseFormats(command)
}
