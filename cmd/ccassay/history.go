package main

import (
	"errors"
	"fmt"
	"strings"

	"ccassay"

	"github.com/spf13/cobra"

	"ccassay/finders/check/builtin"
	"ccassay/finders/list"
	"ccassay/finders/marker"
	"ccassay/internal/history/rules"
	"ccassay/internal/history/timeline"
	"ccassay/internal/layout"
	"ccassay/internal/library"
	doc "ccassay/reports/document"
)

type historyFlags struct {
	markers markerFlags
	kind    string
	choice  checkChoice
}

func (a *app) historyCommand() *cobra.Command {
	var flags historyFlags
	command := &cobra.Command{
		Use:   "history [A..B]...",
		Short: "Show which releases have a marker, an item of a list or a fault",
		Long: `Prints the spans of versions that have each marker among their strings, names and
text assets. Each release is downloaded once and kept in an index, from which later
questions are answered at once. Without a range it covers what is indexed.

With --kind it follows a list's items and their facts, and markers choose among them.
KIND is one of:

  ` + strings.Join(list.KindNames(), ", ") + `

A ? means that the releases cannot show it, as with a marker that is code. It never
means absent.`,
		Example: `  ccassay history 2.1.68..latest -m cache_touch
  ccassay history --kind gates -m prompt_cache
  ccassay history 2.1.68..2.1.97 --check deferred-tools-delta --format html > history.html`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, arguments []string) error {
			question, err := a.historyQuestion(flags)
			if err != nil {
				return err
			}
			history, err := a.archive(a.library()).History(command.Context(), arguments, question)
			a.progress.clear()
			if err != nil {
				return err
			}
			return a.writeHistory(history)
		},
	}
	flags.markers.registerPatterns(command, "follow")
	command.Flags().StringVar(&flags.kind, "kind", "", "follow the items of this `kind`")
	flags.choice.register(command, "check", "follow the verdicts that reading gives the check with this `ID`; repeatable")
	completeFlag(command, "kind", list.KindNames())
	return withFormats(command, doc.Text, doc.Markdown, doc.CSV, doc.JSON, doc.HTML)
}

func (a *app) historyQuestion(flags historyFlags) (question timeline.Question, err error) {
	question.Markers, err = a.patterns(&flags.markers)
	if err != nil {
		return question, err
	}
	question.Checks, err = flags.choice.followed()
	if err != nil {
		return question, err
	}
	if flags.kind == "" {
		if question.Markers == nil && question.Checks == nil {
			question.Markers = marker.Defaults()
		}
		return question, nil
	}
	kinds, err := list.Select(flags.kind)
	if err != nil {
		return question, usageError{err}
	}
	question.Kind = &kinds[0]
	if timeline.IsWording(kinds[0]) && question.Markers == nil {
		return question, usageError{errors.New("say which " + kinds[0].Name + " to follow: -m TEXT, -e REGEX or --markers FILE")}
	}
	return question, nil
}

func (a *app) writeHistory(history timeline.History) error {
	laidOut := layout.History
	switch a.format {
	case doc.HTML:
		laidOut = layout.HistoryPage
	case doc.CSV:
		laidOut = layout.HistoryBare
	}
	if err := doc.Write(a.output(), history, laidOut); err != nil {
		return err
	}
	for _, failure := range history.Failures {
		a.note(failure)
	}
	if history.Failures != nil {
		return exitError
	}
	return nil
}

// archive opens the index of releases.
func (a *app) archive(lib *library.Library) *timeline.Archive {
	return &timeline.Archive{Library: lib, Code: rules.New(ccassay.Source), Checks: builtin.Checks(), Progress: func(release string, done, all int) {
		text := fmt.Sprintf("indexed %s (%d of %d)", release, done, all)
		if a.progress == nil {
			a.note(text)
		} else {
			a.progress.lead(text)
		}
	}}
}
