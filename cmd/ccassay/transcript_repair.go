package main

import (
	"context"

	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/layout"
	"ccassay/internal/transcript/locate"
	"ccassay/internal/transcript/repair"
	doc "ccassay/reports/document"
)

func (a *app) transcriptRepairCommand() *cobra.Command {
	var options repair.Options
	var resumer string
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
			var releases []finders.Identity
			if resumer != "" {
				identity, verdict, err := a.readStateVerdict(command.Context(), resumer)
				if err != nil {
					return err
				}
				releases, options.Verdict = []finders.Identity{identity}, verdict
			}
			options.Home = home.Folder()
			result, err := repair.Repair(command.Context(), path, options)
			if err != nil {
				return err
			}
			result.Releases = releases
			return doc.Write(a.output(), result, layout.TranscriptRepair)
		},
	})
	command.Flags().BoolVar(&options.Write, "write", false, "make the change")
	command.Flags().StringVar(&resumer, "release", "", "the `release` that will resume it; if that one is not affected, nothing is changed")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("release", a.completeReleases))
	return command
}

func (a *app) readStateVerdict(ctx context.Context, argument string) (identity finders.Identity, verdict finders.Verdict, err error) {
	checks, err := builtin.Checks().Only(builtin.ReadStateRebuild)
	if err != nil {
		return identity, verdict, err
	}
	err = a.library().With(ctx, argument, func(r *release.Release) error {
		identity, verdict = r.Identity, checks[0].Reading(query.New(&r.Program)).Verdict
		return nil
	})
	return identity, verdict, err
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
