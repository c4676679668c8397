package main

import (
	"context"

	"github.com/spf13/cobra"

	"ccassay/internal/layout"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/locate"
	doc "ccassay/reports/document"
)

func (a *app) transcriptInspectCommand() *cobra.Command {
	var options transcript.Options
	command := proseFormats(&cobra.Command{
		Use:   "inspect CONVERSATION|FOLDER",
		Short: "Show cache rebuilds, re-injected files and damage in conversations",
		Long: `Reads one conversation, or all under a folder, and shows the versions that wrote
them, the tokens used, each cache rebuild with its cause, the files that a resume
would report as modified, and broken links between rows.

The output holds no conversation text, folder or user name, so it can be pasted
into a bug report.`,
		Example: `  ccassay transcript inspect 11111111-2222-4333-8444-555555555555
  ccassay transcript inspect ~/.claude/projects --format json`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			result, err := a.inspectTranscript(command.Context(), arguments[0], options)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), result, layout.InspectionLayout{Level: 1, All: options.All}.Document)
		},
	})
	command.Flags().BoolVar(&options.Paths, "paths", false, "show whole paths, which may name the user")
	command.Flags().BoolVar(&options.All, "all", false, "list every finding, not only the first or costliest 50 of a kind")
	return command
}

// inspectTranscript inspects a file, a folder or an id.
func (a *app) inspectTranscript(ctx context.Context, argument string, options transcript.Options) (*transcript.Inspection, error) {
	home := locate.NewHome(a.getenv)
	path, err := home.Resolve(argument)
	if err != nil {
		return nil, err
	}
	return transcript.Inspect(ctx, home, path, options)
}
