package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/internal/layout"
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
