package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/finders/check/rules"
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
			resumer, err := a.readStateVerdict(command, resuming, &probing)
			if err != nil {
				return err
			}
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
		},
	})
	command.Flags().BoolVar(&options.Write, "write", false, "make the change")
	command.Flags().StringVar(&resuming, "release", "", "the `RELEASE` that will resume it; if that one is not affected, nothing is changed")
	probing.register(command, "run that release in a sandbox, as one without source needs")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("release", a.completeReleases))
	return command
}

// readStateVerdict is the verdict of read-state-rebuild on the release of --release, or nil without that flag.
func (a *app) readStateVerdict(command *cobra.Command, argument string, probing *probeFlags) (resumer *transcript.Resumer, err error) {
	if argument == "" {
		if probing.wanted {
			return nil, usageError{errors.New("--probe needs --release, which names the release to run")}
		}
		_, err = a.runner(command, probing, false)
		return nil, err
	}
	lib := a.library()
	examiner, err := a.examiner(command, lib, probing, &checkChoice{Choice: rules.Choice{Only: []string{builtin.ReadStateRebuild}}}, []string{argument})
	if err != nil {
		return nil, err
	}
	err = assay.With(command.Context(), lib, argument, func(subject assay.Subject) error {
		examined, err := examiner.Examine(command.Context(), subject)
		if err == nil && examined.Probe != nil && examined.Probe.NotRun != "" {
			a.note(examined.Probe.NotRun)
		}
		if err == nil {
			resumer = &transcript.Resumer{Release: subject.Identity, ReadState: examined.Findings[0].Verdict}
		}
		return err
	})
	return resumer, err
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
