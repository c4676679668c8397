package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ccassay/finders/check/rules"
	"ccassay/internal/layout"
	doc "ccassay/reports/document"
)

func (a *app) rulesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rules",
		Short: "Test your own checks, written as YAML files",
		Long: `A rule is a check in a YAML file. check, probe, bisect, history and report load
rules with --rules, from a file, a folder or the built-in set gateway.

  id: task-tools-gone
  fault: The task tools are no longer offered to the model.
  affected_when:
    not: {request: {path: "tools.#.name", contains: TaskCreate}}
  examples: {affected: [2.1.233], clear: [2.1.232]}

The conditions are text, regex, item and function, which are read from the release;
request, header and break, which need --probe; change and growth, which also need
--baseline; and all, any and not.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.rulesTestCommand(), a.rulesShowCommand(), &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a rule, for an editor",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := io.WriteString(a.stdout, rules.Schema)
			return err
		},
	})
	return command
}

func (a *app) rulesTestCommand() *cobra.Command {
	var probing probeFlags
	command := &cobra.Command{
		Use:   "test FILE|FOLDER|NAME...",
		Short: "Try each rule on the releases under its examples",
		Long: `Gives each rule the releases that it lists as examples, and compares the verdicts.

The exit code is 3 if a verdict contradicts an example, else 4 if one is unknown or
untested, or a rule has no examples.`,
		Example: `  ccassay rules test ours.yaml
  ccassay rules test gateway --probe`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(command *cobra.Command, sources []string) error {
			loaded, err := rules.Load(sources...)
			if err != nil {
				return err
			}
			runner, err := a.runner(command, &probing, true)
			if err != nil {
				return err
			}
			result, err := runner.TestRules(command.Context(), a.library(), loaded)
			if err != nil {
				return err
			}
			if err := doc.Write(a.output(), result, layout.RuleTest); err != nil {
				return err
			}
			return outcomeExit(result.Outcome)
		},
	}
	probing.register(command, "also run the releases in a sandbox, for the rules on what they send")
	return proseFormats(command)
}

func (a *app) rulesShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "show NAME",
		Short:             "Print a built-in set of rules, to read or to copy",
		Example:           `  ccassay rules show gateway > ours.yaml`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRules,
		RunE: func(_ *cobra.Command, names []string) error {
			file := rules.File(names[0])
			if file == nil {
				return usageError{fmt.Errorf("there is no built-in set %q; choose from %s", names[0], strings.Join(rules.Names(), ", "))}
			}
			_, err := a.stdout.Write(file)
			return err
		},
	}
}
