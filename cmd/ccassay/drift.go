package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/internal/assay"
	"ccassay/internal/billing"
	"ccassay/internal/layout"
	"ccassay/internal/transcript"
	doc "ccassay/reports/document"
)

func (a *app) driftCommand() *cobra.Command {
	var prompt, fresh, resumed, conversation string
	command := &cobra.Command{
		Use:   "drift RELEASE",
		Short: "Show the billing header of a fresh and of a resumed conversation",
		Long: `Reads the recipe of the cc_version suffix from a release, and shows the header
that it sends at the start of a conversation and after a resume, and why they differ.

--fresh and --resumed each take a file holding a captured request body, such a
body itself, or else the text to hash. --transcript takes the first prompt from
a conversation's file or id, and prints only the picked characters of it.`,
		Example: `  ccassay drift 2.1.84
  ccassay drift 2.1.97 --prompt "Please explain the build system of this repo"
  ccassay drift 2.1.84 --fresh first.json --resumed second.json
  ccassay drift 2.1.97 --transcript 11111111-2222-4333-8444-555555555555`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			if command.Flags().Changed("transcript") {
				return a.driftOfTranscript(command.Context(), arguments[0], conversation)
			}
			predict := func(b *query.Build) (billing.Drift, error) { return billing.Predict(b, prompt) }
			if command.Flags().Changed("fresh") {
				first, err := billing.ReadInput(fresh)
				if err != nil {
					return err
				}
				second, err := billing.ReadInput(resumed)
				if err != nil {
					return err
				}
				predict = func(b *query.Build) (billing.Drift, error) { return billing.PredictFrom(b, first, second) }
			}
			return a.library().With(command.Context(), arguments[0], func(r *release.Release) error {
				result, err := predict(query.New(&r.Program))
				if err != nil {
					return err
				}
				return doc.Write(a.output(), result, layout.Drift)
			})
		},
	}
	command.Flags().StringVar(&prompt, "prompt", billing.SamplePrompt, "the first `text` that the user types")
	command.Flags().StringVar(&fresh, "fresh", "", "the fresh conversation's `text or request`")
	command.Flags().StringVar(&resumed, "resumed", "", "the resumed conversation's `text or request`")
	command.Flags().StringVar(&conversation, "transcript", "", "take the prompt from this `conversation`, a file or an id")
	command.MarkFlagsRequiredTogether("fresh", "resumed")
	command.MarkFlagsMutuallyExclusive("prompt", "fresh", "transcript")
	return proseFormats(command)
}

func (a *app) driftOfTranscript(ctx context.Context, argument, conversation string) error {
	inspection, err := a.inspectTranscript(ctx, conversation, transcript.Options{FirstPrompt: true})
	if err != nil {
		return err
	}
	if inspection.FirstPrompt == nil {
		return errors.New("the transcript is not one conversation that opens with a prompt; name a single file or id")
	}
	return a.library().With(ctx, argument, func(r *release.Release) error {
		result, err := assay.DriftOf(query.New(&r.Program), inspection)
		if err != nil {
			return err
		}
		return doc.Write(a.output(), result, layout.RecordedDrift)
	})
}
