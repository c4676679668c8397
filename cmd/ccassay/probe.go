package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ccassay/internal/assay"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) probeCommand() *cobra.Command {
	var probing assay.Probing
	var choice checkChoice
	var all bool
	flags := probeFlags{wanted: true}
	command := &cobra.Command{
		Use:   "probe RELEASE",
		Short: "Run a release in a sandbox, and judge the requests that it sends",
		Long: `Runs a release against a stand-in for the Messages API, through some sixty scenarios:
resumes, tools, MCP servers, hooks, subagents, retries and interruptions. Each request
must extend what the one before it left in the prompt cache, keep the history, and be
valid. It also sums up the first request.

The release runs under bubblewrap, with no network, an empty environment and an
empty home. It needs Linux, and Node for a cli.js, but no account. There is no
unsandboxed mode.

Exit code 3 means that a finding is affected, and 4 that one is unknown.`,
		Example: `  ccassay probe latest
  ccassay probe latest --env ENABLE_TOOL_SEARCH=false --only run/mcp-slow-start
  ccassay probe 2.1.84 --keep requests
  ccassay probe latest --only run/short --archive prompts`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := checkFolders(command, probing); err != nil {
				return err
			}
			ctx, lib := command.Context(), a.library()
			examiner, err := a.examiner(command, lib, &flags, &choice, arguments)
			if err != nil {
				return err
			}
			probing.Runner, probing.Checks, probing.Named = examiner.Runner, examiner.Checks, len(choice.Only) > 0
			var result assay.Probed
			err = assay.With(ctx, lib, arguments[0], func(subject assay.Subject) (err error) {
				result, err = probing.Probe(ctx, subject)
				return err
			})
			if err != nil {
				return err
			}
			if err := doc.Write(a.output(), result, layout.ProbeLayout{All: all || probing.Named}.Document); err != nil {
				return err
			}
			return outcomeExit(result.Outcome)
		},
	}
	command.Flags().StringVar(&probing.Keep, "keep", "", "save the recordings in a new or empty `folder`, which can then stand for the release")
	command.Flags().StringVar(&probing.Archive, "archive", "", "write the first request's prompts and tools as files in a new or empty `folder`")
	choice.register(command, "only", "play only what the check with this `ID` needs; repeatable")
	command.Flags().BoolVar(&all, "all", false, "show every check, with its facts and evidence")
	flags.registerConfiguration(command)
	return proseFormats(command)
}

// checkFolders fails before any time is spent.
func checkFolders(command *cobra.Command, probing assay.Probing) error {
	for _, flag := range []struct{ name, folder string }{{"keep", probing.Keep}, {"archive", probing.Archive}} {
		if !command.Flags().Changed(flag.name) {
			continue
		}
		if flag.folder == "" {
			return usageError{fmt.Errorf("--%s needs the name of a folder", flag.name)}
		}
		if err := assay.CheckNewFolder(flag.folder); err != nil {
			return fmt.Errorf("--%s: %w", flag.name, err)
		}
	}
	return nil
}
