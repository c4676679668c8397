package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ccassay/finders/check/builtin"
	"ccassay/finders/marker"
	"ccassay/finders/release"
	"ccassay/internal/assay"
	"ccassay/internal/layout"
	"ccassay/internal/library"
	"ccassay/internal/transcript"
	doc "ccassay/reports/document"
)

// reportFlags are the choices of report.
type reportFlags struct {
	markers      markerFlags
	probing      probeFlag
	only         []string
	conversation string
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	command := &cobra.Command{
		Use:   "report RELEASE...",
		Short: "Write a verification report to paste into a bug",
		Long: `Writes the verdict of each check with its facts and evidence, marker counts, the
drift prediction, the files' hashes, what could not be determined, and the
commands that reproduce it all. It names no user and no folder.

Markdown is cut to fit a GitHub issue. HTML is one self-contained file, with a
timeline and a marker chart, and leaves nothing out.`,
		Example: `  ccassay report 2.1.68 2.1.84 2.1.97 > report.md
  ccassay report 2.1.84..2.1.97 --format html > report.html
  ccassay report installed --probe --transcript 11111111-2222-4333-8444-555555555555`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, releases []string) error {
			reporter, err := a.reporter(command, &flags)
			if err != nil {
				return err
			}
			parts, err := library.Map(command.Context(), a.library(), releases, func(r *release.Release) (assay.ReleaseReport, error) {
				return reporter.Read(command.Context(), r)
			})
			if err != nil {
				return err
			}
			return a.writeReport(reporter.Assemble(parts))
		},
	}
	flags.markers.register(command)
	flags.probing.register(command)
	command.Flags().StringSliceVar(&flags.only, "only", nil, "include only the check with this `ID`; can be repeated")
	command.Flags().StringVar(&flags.conversation, "transcript", "", "add what this `conversation` shows: a file, an id or a folder")
	completeFlag(command, "only", builtin.Checks().IDs())
	return withFormats(command, doc.Markdown, doc.HTML, doc.Text, doc.JSON)
}

// reporter fails on any flag that will not work before a release is downloaded.
func (a *app) reporter(command *cobra.Command, flags *reportFlags) (reporter assay.Reporter, err error) {
	reporter.Header, reporter.Home = true, a.getenv("HOME")
	if reporter.Checks, err = builtin.Checks().Only(flags.only...); err != nil {
		return reporter, usageError{err}
	}
	if reporter.Markers, err = a.markerSet(&flags.markers, marker.Defaults()); err != nil {
		return reporter, err
	}
	if reporter.Prober, err = a.prober(command.Context(), flags.probing); err != nil {
		return reporter, err
	}
	if command.Flags().Changed("transcript") {
		reporter.Transcript, err = a.inspectTranscript(command.Context(), flags.conversation, transcript.Options{FirstPrompt: true, Timeline: true})
	}
	return reporter, err
}

func (a *app) writeReport(report assay.Report) error {
	if a.format != doc.Markdown {
		return doc.Write(a.output(), report, layout.Report)
	}
	document, fits := layout.IssueReport(report)
	if !fits {
		a.note(fmt.Sprintf("the report is over a GitHub issue's %d characters even without evidence; attach it as a file, or give fewer markers", layout.IssueLimit))
	}
	return a.output().Render(document)
}
