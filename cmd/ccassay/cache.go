package main

import (
	"github.com/spf13/cobra"

	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) cacheCommand() *cobra.Command {
	command := tableFormats(&cobra.Command{
		Use:   "cache",
		Short: "Show or clean the download cache",
		Long: `Lists the downloaded releases, and the data derived from them, such as the index of
history. When these pass the cap (CCASSAY_CACHE_MAX, default 10GB), the least recently
used are removed, and the index last. The cache can be deleted at any time.`,
		Example: `  ccassay cache
  ccassay cache clean 2.1.68`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			lib := a.library()
			report, err := lib.CacheReport()
			if err != nil {
				return err
			}
			a.archive(lib).Describe(report.Derived)
			return doc.Write(a.output(), report, layout.Cache)
		},
	})
	command.AddCommand(proseFormats(&cobra.Command{
		Use:   "clean [VERSION...]",
		Short: "Remove the named releases from the cache, or everything",
		Example: `  ccassay cache clean 2.1.68 2.1.358@darwin-arm64
  ccassay cache clean`,
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			report, err := a.library().CleanCache(command.Context(), arguments)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), report, layout.CacheCleaned)
		},
	}))
	return command
}
