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
	doc "ccassay/reports/document"
)

func (a *app) transcriptCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "transcript",
		Short: "Find, inspect and repair conversation files",
		Long: `Works on the files in which Claude Code keeps conversations, under
CLAUDE_CONFIG_DIR or else ~/.claude. CONVERSATION is such a file, or its id.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.transcriptPathCommand(), a.transcriptInspectCommand(), a.transcriptRepairCommand(), a.transcriptRestoreCommand())
	return command
}

func (a *app) transcriptPathCommand() *cobra.Command {
	type result struct {
		Releases finders.List[finders.Identity] `json:"releases"`
		locate.Location
	}
	return proseFormats(&cobra.Command{
		Use:   "path [DIR] [ID]",
		Short: "Print where a project's conversations are kept",
		Long: `Prints the folder that holds the conversations of the working folder DIR (default:
the current one), or with ID, that conversation's file. The path is printed
whether or not it exists yet.`,
		Example: `  ccassay transcript path
  ccassay transcript path ~/src/app 11111111-2222-4333-8444-555555555555`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(_ *cobra.Command, arguments []string) error {
			dir, id := ".", ""
			switch {
			case len(arguments) == 2:
				dir, id = arguments[0], arguments[1]
			case len(arguments) == 1 && locate.IsID(arguments[0]):
				id = arguments[0]
			case len(arguments) == 1:
				dir = arguments[0]
			}
			if len(arguments) == 2 && !locate.IsName(id) {
				return usageError{errors.New("ID must be a conversation's id, such as 11111111-2222-4333-8444-555555555555")}
			}
			location, err := locate.NewHome(a.getenv).Locate(dir, id)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), result{Location: location}, func(r result) doc.Document { return layout.TranscriptPath(r.Location) })
		},
	})
}

// withResumer opens the release of --release, and gives work its verdict for read-state-rebuild. Without that flag, work gets nil.
func (a *app) withResumer(command *cobra.Command, argument string, probing *probeFlags, work func(*transcript.Resumer, assay.Runner, assay.Subject) error) error {
	if argument == "" {
		if probing.wanted {
			return usageError{errors.New("--probe needs --release, which names the release to run")}
		}
		runner, err := a.runner(command, probing, false)
		if err != nil {
			return err
		}
		return work(nil, runner, assay.Subject{})
	}
	lib := a.library()
	examiner, err := a.examiner(command, lib, probing, &checkChoice{Choice: rules.Choice{Only: []string{builtin.ReadStateRebuild}}}, []string{argument})
	if err != nil {
		return err
	}
	return assay.With(command.Context(), lib, argument, func(subject assay.Subject) error {
		examined, err := examiner.Examine(command.Context(), subject)
		if err != nil {
			return err
		}
		if examined.Probe != nil && examined.Probe.NotRun != "" {
			a.note(examined.Probe.NotRun)
		}
		return work(&transcript.Resumer{Release: subject.Identity, ReadState: examined.Findings[0].Verdict}, examiner.Runner, subject)
	})
}
