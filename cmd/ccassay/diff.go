package main

import (
	"encoding/json"
	"errors"
	"math"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ccassay/finders"
	"ccassay/finders/check/builtin"
	"ccassay/internal/assay"
	"ccassay/internal/history/diff"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

type diffFlags struct {
	kinds   []string
	all     bool
	markers markerFlags
	probing probeFlags
}

func (a *app) diffCommand() *cobra.Command {
	var flags diffFlags
	command := &cobra.Command{
		Use:   "diff OLD NEW | diff OLD..NEW",
		Short: "Say what changed between two releases, as a release note",
		Long: `Write a release note of at most 300 lines: checks, models, tools, settings, text for
the model and code, with what matters most to an upgrade first. It ends with what
it left out. --all, --kind and JSON give everything. A range gives a note for each step.

A change of packaging is not a change of the program: an item that only one
release lists is unconfirmed unless the other shows it absent.`,
		Example: `  ccassay diff previous latest
  ccassay diff previous latest --probe
  ccassay diff 2.1.275 2.1.276 --kind code
  ccassay diff 2.1.353..2.1.358 -m cache --format markdown`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: a.completeReleases,
		RunE: func(command *cobra.Command, arguments []string) error {
			return a.diff(command, arguments, &flags)
		},
	}
	command.Flags().StringSliceVar(&flags.kinds, "kind", nil, "compare only this `kind`, in full, and run no checks; repeatable")
	command.Flags().BoolVar(&flags.all, "all", false, "show every change")
	flags.markers.registerPatterns(command, "keep the changes that hold")
	flags.probing.register(command, "also run both releases in a sandbox, and compare their first requests")
	completeFlag(command, "kind", diff.KindNames())
	return withFormats(command, doc.Text, doc.Markdown, doc.JSON, doc.HTML)
}

func (a *app) diff(command *cobra.Command, arguments []string, flags *diffFlags) error {
	kinds, err := diff.SelectKinds(flags.kinds...)
	if err != nil {
		return usageError{err}
	}
	patterns, err := a.patterns(&flags.markers)
	if err != nil {
		return err
	}
	shown := layout.DiffLayout{All: flags.all || len(flags.kinds) > 0, Filter: flags.markers.arguments()}
	options := diff.Options{Kinds: kinds, Patterns: patterns, Diffs: layout.NoteDiffs}
	if len(flags.kinds) == 0 {
		options.Checks = builtin.Checks()
	}
	if shown.All || a.format == doc.JSON {
		options.Diffs = math.MaxInt
	}
	step := func(pair []string, use func(assay.Diff) error) error {
		return a.withPair(command, pair, &flags.probing, func(before, after assay.Subject, sent *assay.RequestDiff) error {
			result := diff.Result{Releases: []finders.Identity{before.Identity, after.Identity}, Kinds: map[string]*diff.KindDiff{}}
			if !before.IsKept() && !after.IsKept() {
				if options.Diffs == layout.NoteDiffs { // the diffs of all functions need more
					defer limitHeap(before, after)()
				}
				result = diff.Between(before.Build, after.Build, options)
			}
			return use(assay.Diff{Result: result, Requests: sent})
		})
	}
	if len(arguments) == 2 {
		return step(arguments, func(result assay.Diff) error { return doc.Write(a.output(), result, shown.Document) })
	}
	references, err := a.library().Resolve(command.Context(), arguments[0])
	if err != nil {
		return err
	}
	if len(references) < 2 {
		return usageError{errors.New("diff needs two releases, or a range of at least two")}
	}
	var steps diffSteps
	for i := range references[1:] {
		if err := step([]string{references[i].String(), references[i+1].String()}, func(result assay.Diff) error { return steps.add(result, a.output(), shown) }); err != nil {
			return err
		}
	}
	return doc.Write(a.output(), steps, func(steps diffSteps) doc.Document { return steps.notes })
}

// diffSteps is the result for a range. Each step is written out while its releases are open, since it points into them.
type diffSteps struct {
	Releases []finders.Identity `json:"releases"`
	Steps    []json.RawMessage  `json:"steps"`
	notes    doc.Document
}

func (s *diffSteps) add(result assay.Diff, out doc.Output, shown layout.DiffLayout) error {
	s.Releases = append(s.Releases[:max(len(s.Releases)-1, 0)], result.Releases...)
	if out.Format != doc.JSON {
		s.notes = append(s.notes, out.Detach(shown.Document(result)))
		return nil
	}
	encoded, err := json.Marshal(result)
	s.Steps = append(s.Steps, encoded)
	return err
}

// limitHeap makes the collector run sooner. A diff keeps indexes of about three times the size of
// both programs, and the heap would otherwise grow to twice that. The limit is soft: it ends nothing.
func limitHeap(pair ...assay.Subject) (restore func()) {
	const least, perSourceByte = 440 << 20, 5
	const withoutSource = 235 << 20 // two graphs are mapped beside the heap
	size := 0
	for _, subject := range pair {
		if subject.Layout == finders.Compiled {
			// Reading machine code needs more than the limit, under which it would take twice as long. The diff reports a failure.
			_, _ = subject.Build.Graph()
		}
		for _, source := range subject.Build.Sources() {
			size += len(source)
		}
	}
	limit := max(least, perSourceByte*size)
	if size == 0 {
		limit = withoutSource
	}
	previous := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(previous, int64(limit)))
	return func() { debug.SetMemoryLimit(previous) }
}
