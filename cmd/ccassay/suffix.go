package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ccassay/internal/billing"
	"ccassay/internal/layout"
	"ccassay/internal/npm"
	doc "ccassay/reports/document"
)

func (a *app) suffixCommand() *cobra.Command {
	return proseFormats(&cobra.Command{
		Use:   "suffix VERSION [TEXT]",
		Short: "Compute the cc_version value for a first message",
		Long: `Computes the cc_version value with the known recipe; nothing is downloaded.
Without TEXT, or with -, the message is read from stdin, less one final line
break. To read the recipe from a release itself, use drift.`,
		Example: `  ccassay suffix 2.1.113 hi
  echo 'Please explain the build system of this repo' | ccassay suffix 2.1.97`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, arguments []string) error {
			version := strings.TrimPrefix(strings.ToLower(arguments[0]), "v")
			if !npm.IsVersion(version) {
				return usageError{fmt.Errorf("%q is not a version such as 2.1.84", arguments[0])}
			}
			text := arguments[len(arguments)-1]
			if len(arguments) == 1 || text == "-" {
				piped, err := a.readText("-")
				if err != nil {
					return err
				}
				var endsLine bool
				text, endsLine = strings.CutSuffix(piped, "\r\n")
				if !endsLine {
					text = strings.TrimSuffix(piped, "\n")
				}
			}
			return doc.Write(a.output(), billing.Known().Compute(version, text), layout.Suffix)
		},
	})
}
