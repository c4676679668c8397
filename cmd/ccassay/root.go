package main

import (
	"github.com/spf13/cobra"

	"ccassay/internal/cache"
	doc "ccassay/reports/document"
)

// app is the state that all commands share.
type app struct {
	process
	// started is set once the command line has been accepted.
	started  bool
	format   doc.Format
	offline  bool
	registry string
	cacheDir string
	cache    *cache.Cache
	// progress is nil unless stderr is a terminal that shows downloads.
	progress *progressLine
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ccassay",
		Short: "Analyse published Claude Code releases",
		Long: `ccassay says what changed between Claude Code releases, which release changed
it, and whether yours is affected, with evidence for a bug report.

A RELEASE is a version (2.1.84, 2.1.358@darwin-arm64), a tag (latest, stable), previous,
installed, or the path of an executable, cli.js, npm tarball, package folder or extracted
folder. A..B is every published version from A to B.

Exit codes: 0 fine, 1 error, 2 usage, 3 affected or regressed, 4 inconclusive.`,
		Example: `  ccassay compare 2.1.68 2.1.69 2.1.84
  ccassay check installed
  ccassay diff previous latest`,
		Version:       toolVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			err := a.acceptFlags(command)
			if err != nil {
				return err
			}
			a.started = true
			a.cache, err = cache.New(a.cacheDir, a.getenv)
			return err
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.offline, "offline", false, "use only what is cached")
	flags.StringVar(&a.registry, "registry", "", "npm registry `URL` (default: the one that npm would use)")
	flags.StringVar(&a.cacheDir, "cache-dir", "", "`folder` for downloads (default: CCASSAY_CACHE_DIR, else the user's cache folder)")
	root.AddCommand(
		a.compareCommand(), a.infoCommand(), a.extractCommand(), a.suffixCommand(), a.showCommand(),
		a.checkCommand(), a.driftCommand(), a.probeCommand(),
		a.listCommand(), a.diffCommand(), a.bisectCommand(), a.historyCommand(), a.reportCommand(),
		a.transcriptCommand(), a.versionsCommand(), a.cacheCommand(),
	)
	return root
}
