package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccassay/finders/check"
	"ccassay/finders/check/builtin"
	"ccassay/finders/check/rules"
)

// checkChoice is the flags that say which checks a command has.
type checkChoice struct {
	rules.Choice
	sources []string
}

// register adds --rules and --skip, and the flag that names checks, with its help.
func (c *checkChoice) register(command *cobra.Command, only, help string) {
	flags := command.Flags()
	flags.StringSliceVar(&c.Only, only, nil, help)
	flags.StringSliceVar(&c.Skip, "skip", nil, "leave out the check with this `ID`; repeatable")
	flags.StringArrayVar(&c.sources, "rules", nil, "add the rules of this `file`, folder or built-in set, such as gateway; repeatable")
	c.complete(command, only)
	c.complete(command, "skip")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("rules", completeRules))
}

func completeRules(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return rules.Names(), cobra.ShellCompDirectiveDefault
}

// complete lists the IDs only when a shell asks for them.
func (c *checkChoice) complete(command *cobra.Command, flag string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		loaded, _ := rules.Load(c.sources...) // the command itself will report a mistake
		return append(builtin.IDs(), rules.Checks(loaded).IDs()...), cobra.ShellCompDirectiveNoFileComp
	}))
}

// load reads the rule files.
func (c *checkChoice) load() (err error) {
	c.Rules, err = rules.Load(c.sources...)
	return err
}

// checks returns the chosen ones, once the rules are loaded. run says whether releases are to be run.
func (c *checkChoice) checks(run bool) (check.Set, error) {
	checks, err := c.Select(run)
	if err != nil {
		return nil, usageError{err}
	}
	return checks, nil
}

// followed is for a command that has no checks of its own: it returns those that were named, or else the rules.
func (c *checkChoice) followed() (check.Set, error) {
	if err := c.load(); err != nil {
		return nil, err
	}
	if len(c.Only) == 0 && len(c.Rules) > 0 {
		c.Only = []string{rules.EveryRule}
	}
	if len(c.Only) == 0 && len(c.Skip) > 0 {
		return nil, usageError{errors.New("--skip needs --rules or --check to leave something out of")}
	}
	if len(c.Only) == 0 {
		return nil, nil
	}
	return c.checks(false)
}
