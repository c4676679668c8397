package main

import (
	"context"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"ccassay/finders/query"
	"ccassay/finders/release"
	"ccassay/finders/show"
	"ccassay/reports"
	doc "ccassay/reports/document"
)

func (a *app) showCommand() *cobra.Command {
	var options show.Options
	var at string
	var isRegexp bool
	command := &cobra.Command{
		Use:   "show PATTERN RELEASE [RELEASE]",
		Short: "Print the function around each match, or its diff between two releases",
		Long: `Prints the function around each match of PATTERN, laid out for reading with no
token changed. Of a build without source it prints what that function uses.

With two releases it prints a diff in which renamed minified names are no change.
With --at there is no PATTERN. Put -- before a PATTERN that starts with a dash.`,
		Example: `  ccassay show x-anthropic-billing-header 2.1.84
  ccassay show -e 'cch=[0-9]+' 2.1.84
  ccassay show tengu_prompt_cache_1h_config 2.1.107 2.1.108
  ccassay show --at cli.js:1000000 2.1.84`,
		ValidArgsFunction: a.completeReleases,
		Args: func(command *cobra.Command, arguments []string) error {
			switch hasLocation := command.Flags().Changed("at"); {
			case options.Limit < 0 || options.Size < 0:
				return errors.New("--limit and --size cannot be negative")
			case hasLocation && len(arguments) != 1:
				return errors.New("--at takes one release and no pattern")
			case !hasLocation && (len(arguments) < 2 || len(arguments) > 3):
				return errors.New("give a pattern, and one release or two")
			}
			return nil
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			for _, limit := range []*int{&options.Limit, &options.Size} {
				if *limit == 0 || *limit > math.MaxInt32 {
					*limit = math.MaxInt32
				}
			}
			if len(arguments) == 1 {
				return a.showAt(command.Context(), at, arguments[0], options)
			}
			pattern, err := query.NewPattern(arguments[0], isRegexp)
			if err != nil {
				return usageError{err}
			}
			return a.show(command.Context(), pattern, arguments[1:], options)
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&isRegexp, "regex", "e", false, "read PATTERN as a regular expression")
	flags.StringVar(&at, "at", "", "show what is at `MODULE:OFFSET`, as evidence gives it")
	flags.StringSliceVar(&options.Follow, "follow", nil, "also show the definition of a `NAME` in the code shown; repeatable")
	flags.IntVar(&options.Limit, "limit", 10, "most `places` to show, or 0 for all")
	flags.IntVar(&options.Size, "size", 8000, "most `bytes` of source in one place, or 0 for no limit")
	command.MarkFlagsMutuallyExclusive("at", "regex")
	return proseFormats(command)
}

func (a *app) showAt(ctx context.Context, at, argument string, options show.Options) error {
	location, err := show.ParseLocation(at)
	if err != nil {
		return usageError{err}
	}
	return a.library().With(ctx, argument, func(r *release.Release) error {
		shown, err := show.At(query.New(&r.Program), location, options)
		if err != nil {
			return err
		}
		return doc.Write(a.output(), shown, reports.Show)
	})
}

func (a *app) show(ctx context.Context, pattern query.Pattern, releases []string, options show.Options) error {
	lib := a.library()
	return lib.With(ctx, releases[0], func(first *release.Release) error {
		if len(releases) == 1 {
			shown, err := show.Matches(query.New(&first.Program), pattern, options)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), shown, reports.Show)
		}
		return lib.With(ctx, releases[1], func(second *release.Release) error {
			difference, err := show.Diff(query.New(&first.Program), query.New(&second.Program), pattern, options)
			if err != nil {
				return err
			}
			return doc.Write(a.output(), difference, reports.ShowDiff)
		})
	})
}
