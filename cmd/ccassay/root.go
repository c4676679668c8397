package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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
		Example: `  ccassay diff previous latest
  ccassay check latest --baseline previous --probe --rules gateway
  ccassay compare 2.1.68 2.1.69 2.1.84`,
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
	for _, job := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Check a new release", []*cobra.Command{a.diffCommand(), a.checkCommand(), a.probeCommand(), a.rulesCommand()}},
		{"Compare versions", []*cobra.Command{a.compareCommand(), a.historyCommand(), a.bisectCommand()}},
		{"Support a bug report, or explain a bill", []*cobra.Command{a.reportCommand(), a.transcriptCommand(), a.driftCommand(), a.suffixCommand()}},
		{"Look inside a release", []*cobra.Command{a.listCommand(), a.showCommand(), a.infoCommand(), a.extractCommand()}},
		{"Manage releases", []*cobra.Command{a.versionsCommand(), a.cacheCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: job.title, Title: job.title + ":"})
		for _, command := range job.commands {
			command.GroupID = job.title
			root.AddCommand(command)
			acceptOtherSpellings(command.Flags())
		}
	}
	return root
}

// acceptOtherSpellings lets a flag be spelled as it is on any other command.
func acceptOtherSpellings(flags *pflag.FlagSet) {
	meant := map[string]string{}
	for _, spellings := range [][2]string{{"only", "check"}, {"check", "only"}, {"regexp", "regex"}} {
		if flags.Lookup(spellings[1]) != nil {
			meant[spellings[0]] = spellings[1]
		}
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(meant[name], name))
	})
}
