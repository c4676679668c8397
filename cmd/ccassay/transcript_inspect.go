package main

import (
	"context"

	"github.com/spf13/cobra"

	"ccassay/internal/assay"
	"ccassay/internal/layout"
	"ccassay/internal/probe"
	"ccassay/internal/transcript"
	"ccassay/internal/transcript/locate"
	doc "ccassay/reports/document"
)

func (a *app) transcriptInspectCommand() *cobra.Command {
	var options transcript.Options
	var resuming string
	var probing probeFlags
	command := proseFormats(&cobra.Command{
		Use:   "inspect [CONVERSATION|FOLDER]",
		Short: "Explain what conversations cost, and why one is stuck",
		Long: `Shows the tokens, hit rate and API errors of each version and model, each cache
miss with its cause and cost, and what the API refuses or a resume loses.

It reads the conversations of the current project, or all under FOLDER, or one.
An id includes the conversation's subagents, and a file does not.

The output holds no conversation text, folder or user name, so it can be pasted
into a bug report.`,
		Example: `  ccassay transcript inspect
  ccassay transcript inspect 11111111-2222-4333-8444-555555555555 --release installed
  ccassay transcript inspect ~/.claude/projects --format json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			target, err := a.conversationOrProject(arguments)
			if err != nil {
				return err
			}
			if probing.wanted {
				options.HistoryUpTo = probe.MaxResumed
			}
			return a.withResumer(command, resuming, &probing, func(resumer *transcript.Resumer, runner assay.Runner, subject assay.Subject) error {
				options.Resumer = resumer
				result, err := a.inspectTranscript(command.Context(), target, options)
				if err == nil && probing.wanted {
					result.Resumed, err = runner.Resume(command.Context(), subject, result.History)
				}
				if err != nil {
					return err
				}
				return doc.Write(a.output(), result, layout.InspectionLayout{Level: 1, All: options.All}.Document)
			})
		},
	})
	command.Flags().BoolVar(&options.Paths, "paths", false, "show whole paths, which may name the user")
	command.Flags().BoolVar(&options.All, "all", false, "list every finding, not only the first or costliest 50 of a kind")
	command.Flags().StringVar(&resuming, "release", "", "the `RELEASE` that will resume the conversation")
	probing.register(command, "resume a copy with that release in a sandbox, and judge the request")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("release", a.completeReleases))
	return command
}

func (a *app) conversationOrProject(arguments []string) (string, error) {
	if len(arguments) > 0 {
		return arguments[0], nil
	}
	return locate.NewHome(a.getenv).CurrentProject()
}

// inspectTranscript inspects a file, a folder or an id.
func (a *app) inspectTranscript(ctx context.Context, argument string, options transcript.Options) (*transcript.Inspection, error) {
	return transcript.Inspect(ctx, locate.NewHome(a.getenv), argument, options)
}
