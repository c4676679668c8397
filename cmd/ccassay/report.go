package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/check/rules"
	"ccassay/finders/marker"
	"ccassay/internal/assay"
	"ccassay/internal/layout"
	"ccassay/internal/library"
	"ccassay/internal/transcript"
	doc "ccassay/reports/document"
)

// reportFlags are the choices of report.
type reportFlags struct {
	markers      markerFlags
	probing      probeFlags
	all          bool
	choice       checkChoice
	baseline     string
	conversation string
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	command := &cobra.Command{
		Use:   "report RELEASE...",
		Short: "Write a verification report to paste into a bug",
		Long: `Writes the verdict of each check, the evidence of each fault, marker counts, the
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
			lib := a.library()
			reporter, err := a.reporter(command, lib, releases, &flags)
			if err != nil {
				return err
			}
			return reporter.Against(command.Context(), lib, flags.baseline, func(examiner assay.Examiner, _ *check.Report) error {
				reporter.Examiner = examiner
				parts, err := assay.Map(command.Context(), lib, releases, func(subject assay.Subject) (assay.ReleaseReport, error) {
					return reporter.Read(command.Context(), subject)
				})
				if err != nil {
					return err
				}
				return a.writeReport(reporter.Assemble(parts))
			})
		},
	}
	flags.markers.register(command)
	flags.probing.register(command, "also run each release in a sandbox, where there is one")
	flags.probing.isOptional = true
	command.Flags().BoolVar(&flags.all, "all", false, "also describe the checks that find no fault, with their facts and evidence")
	flags.choice.register(command, "only", "include only the check with this `ID`; repeatable")
	command.Flags().StringVar(&flags.conversation, "transcript", "", "add what this `conversation` shows: a file, an id or a folder")
	a.registerBaseline(command, &flags.baseline, "hold the rules that compare two releases against this `RELEASE`")
	return withFormats(command, doc.Markdown, doc.HTML, doc.Text, doc.JSON)
}

// reporter fails on any flag that will not work before a release is downloaded.
func (a *app) reporter(command *cobra.Command, lib *library.Library, releases []string, flags *reportFlags) (reporter assay.Reporter, err error) {
	reporter.Markers, err = a.markerSet(&flags.markers, marker.Defaults())
	if err != nil {
		return reporter, err
	}
	reporter.Examiner, err = a.examiner(command, lib, &flags.probing, &flags.choice, withBaseline(flags.baseline, releases))
	if err != nil {
		return reporter, err
	}
	for _, rule := range reporter.Checks.Rules() {
		rule.Origin.Source = shareableSource(rule.Origin.Source)
	}
	reporter.Header, reporter.Home, reporter.Skipped = true, a.getenv("HOME"), flags.choice.Skip
	reporter.Named, reporter.All = len(flags.choice.Only) > 0, flags.all || a.format == doc.HTML
	if command.Flags().Changed("transcript") {
		reporter.Transcript, err = a.inspectTranscript(command.Context(), flags.conversation, transcript.Options{FirstPrompt: true, Timeline: true})
	}
	return reporter, err
}

// shareableSource has a name for the reader to replace where rules came from a path, which may name the user.
func shareableSource(source string) string {
	if rules.File(source) != nil {
		return source
	}
	return "rules.yaml"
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
