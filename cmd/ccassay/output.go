package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	doc "ccassay/reports/document"
)

const formatsAnnotation = "formats"

// withFormats gives a command its --format flag. The first format is the default.
func withFormats(command *cobra.Command, formats ...doc.Format) *cobra.Command {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = string(format)
	}
	command.Annotations = map[string]string{formatsAnnotation: strings.Join(names, "|")}
	command.Flags().String("format", names[0], "output `format`: "+strings.Join(names, ", "))
	completeFlag(command, "format", names)
	return command
}

// proseFormats gives a command the formats that every result has.
func proseFormats(command *cobra.Command) *cobra.Command {
	return withFormats(command, doc.Text, doc.Markdown, doc.JSON)
}

// tableFormats adds CSV, for a result that is a table.
func tableFormats(command *cobra.Command) *cobra.Command {
	return withFormats(command, doc.Text, doc.Markdown, doc.CSV, doc.JSON)
}

func completeFlag(command *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// acceptFlags runs the checks that cobra would leave until after the command has started.
func (a *app) acceptFlags(command *cobra.Command) error {
	if allowed, ok := command.Annotations[formatsAnnotation]; ok {
		format := strings.ToLower(command.Flag("format").Value.String())
		if !slices.Contains(strings.Split(allowed, "|"), format) {
			return fmt.Errorf("%s has no format %q; use --format %s", command.Name(), format, allowed)
		}
		a.format = doc.Format(format)
	}
	return errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
}

// output is stdout, in the format that was asked for.
func (a *app) output() doc.Output {
	const widthOfAPipe = 120
	width, takesEscapeCodes := a.terminal(a.stdout)
	return doc.Output{
		Writer: a.stdout, Format: a.format, Tool: "ccassay " + toolVersion(),
		Width: cmp.Or(width, widthOfAPipe), Colour: takesEscapeCodes && a.getenv("NO_COLOR") == "",
	}
}

// terminal gives a width of 0 for a stream that is no terminal.
func (a *app) terminal(stream io.Writer) (width int, takesEscapeCodes bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 || a.getenv("TERM") == "dumb" {
		return max(width, 0), false
	}
	return width, enableEscapeCodes(file)
}

// version is set by the linker in release archives.
var version string

func toolVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
