package main

import (
	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/internal/assay"
	"ccassay/internal/layout"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/repair"
	doc "ccassay/reports/document"
)

func (a *app) transcriptRepairCommand() *cobra.Command {
	var options repair.Options
	var resuming string
	var probing probeFlags
	command := proseFormats(&cobra.Command{
		Use:   "repair CONVERSATION",
		Short: "Stop a resume from reporting the conversation's own edits as changes",
		Long: `Some releases forget a conversation's Edits when they resume it, and tell the model
each time that someone else modified those files. This changes the timestamps of
the records that mislead them, and no other byte. The history sent to the model
stays the same.

Without --write it only shows what it would do. With it, the file is replaced
atomically and a backup is kept; it is safe to run before every resume.`,
		Example: `  ccassay transcript repair 11111111-2222-4333-8444-555555555555
  ccassay transcript repair --write 11111111-2222-4333-8444-555555555555`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			home := locate.NewHome(a.getenv)
			path, err := home.Resolve(arguments[0])
			if err != nil {
				return err
			}
			return a.withResumer(command, resuming, &probing, func(resumer *transcript.Resumer, _ assay.Runner, _ assay.Subject) error {
				var releases []finders.Identity
				if resumer != nil {
					releases, options.Verdict = []finders.Identity{resumer.Release}, resumer.ReadState
				}
				options.Home = home.Folder()
				result, err := repair.Repair(command.Context(), path, options)
				if err != nil {
					return err
				}
				result.Releases = releases
				return doc.Write(a.output(), result, layout.TranscriptRepair)
			})
		},
	})
	command.Flags().BoolVar(&options.Write, "write", false, "make the change")
	command.Flags().StringVar(&resuming, "release", "", "the `RELEASE` that will resume it; if that one is not affected, nothing is changed")
	probing.register(command, "run that release in a sandbox, as one without source needs")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("release", a.completeReleases))
	return command
}

func (a *app) transcriptRestoreCommand() *cobra.Command {
	return proseFormats(&cobra.Command{
		Use:     "restore CONVERSATION",
		Short:   "Undo every repair of a conversation",
		Long:    `Puts back every timestamp that repair has changed. Rows added since are kept.`,
		Example: `  ccassay transcript restore 11111111-2222-4333-8444-555555555555`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			path, err := locate.NewHome(a.getenv).Resolve(arguments[0])
			if err != nil {
				return err
			}
			result, err := repair.Restore(command.Context(), path)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), result, layout.TranscriptRestore)
		},
	})
}
