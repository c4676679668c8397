package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// exitCodeCommand shows, in a console block, how the command before it ended.
const exitCodeCommand = "echo $?"

// invocation is a shell line that starts ccassay.
type invocation struct {
	arguments []string
	// rest is the pipe or redirection that follows them.
	rest string
}

// parseInvocation returns nil for a line that starts something else.
func parseInvocation(t *testing.T, line string) *invocation {
	t.Helper()
	line, _, _ = strings.Cut(strings.TrimSpace(line), " # ")
	line, isOurs := strings.CutPrefix(strings.TrimPrefix(line, "go run ./cmd/"), "ccassay ")
	if !isOurs {
		return nil
	}
	parser := shellwords.NewParser()
	arguments, err := parser.Parse(line)
	if err != nil {
		t.Fatalf("ccassay %s: %v", line, err)
	}
	if parser.Position < 0 {
		return &invocation{arguments: arguments}
	}
	return &invocation{arguments, string([]rune(line)[parser.Position:])}
}

// refusal is the usage error that ccassay would give before it starts to work.
// A sentence may mention a command or a flag without the values that it needs.
func refusal(arguments []string, inSentence bool) error {
	a := &app{}
	root := a.rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(arguments)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	err = command.ParseFlags(rest)
	_, lacksValue := errors.AsType[*pflag.ValueRequiredError](err)
	switch {
	case inSentence && (lacksValue || err == nil && command.Flags().NArg() == 0):
		return nil
	case err != nil:
		return err
	}
	return errors.Join(command.ValidateArgs(command.Flags().Args()), a.acceptFlags(command))
}

func assertAccepted(t *testing.T, place, line string, inSentence bool) {
	t.Helper()
	started := parseInvocation(t, line)
	if started == nil {
		return
	}
	if err := refusal(started.arguments, inSentence); err != nil {
		t.Errorf("%s: %s: %v", place, line, err)
	}
}

func TestEveryCommandInTheManualIsAccepted(t *testing.T) {
	for _, p := range manualPages(t) {
		for _, span := range codeSpan.FindAllStringSubmatch(p.prose, -1) {
			assertAccepted(t, p.name, span[1], true)
		}
		for _, block := range p.blocks {
			if block.language != "sh" {
				continue
			}
			for _, line := range block.lines {
				assertAccepted(t, p.name, line, false)
			}
		}
		for _, shown := range p.shownCommands() {
			assertAccepted(t, p.name, shown.line, false)
		}
	}
}

func TestEveryExampleInTheHelpIsAccepted(t *testing.T) {
	var walk func(*cobra.Command)
	walk = func(command *cobra.Command) {
		for line := range strings.Lines(command.Example) {
			assertAccepted(t, command.CommandPath(), line, false)
		}
		for _, child := range command.Commands() {
			walk(child)
		}
	}
	walk((&app{}).rootCommand())
}

func TestMistakenCommandsAreRefused(t *testing.T) {
	for _, line := range []string{"chek 2.1.84", "check 2.1.84 --prob", "check", "drift 2.1.84 --format csv", "transcript mend", "extract 2.1.84"} {
		if refusal(strings.Fields(line), false) == nil {
			t.Errorf("ccassay %s was accepted", line)
		}
	}
}

// The test behind the releases tag runs every console block. This one says, without a download, why it could not.
func TestConsoleBlocksCanBeRun(t *testing.T) {
	for _, p := range manualPages(t) {
		for _, shown := range p.shownCommands() {
			if err := whyNotRunnable(t, shown.line); err != nil {
				t.Errorf("%s: %s: %v; put it in a block marked sh", p.name, shown.line, err)
			}
		}
	}
}

func whyNotRunnable(t *testing.T, line string) error {
	started := parseInvocation(t, line)
	switch {
	case line == exitCodeCommand:
		return nil
	case started == nil:
		return errors.New("it does not start ccassay")
	case started.rest != "" && !strings.HasPrefix(started.rest, "> "):
		return errors.New("it needs a shell")
	}
	for _, argument := range started.arguments {
		for end := range strings.SplitSeq(argument, "..") {
			if slices.Contains([]string{"latest", "previous", "stable", "next", "installed"}, end) {
				return fmt.Errorf("%s is not the same release everywhere and always", end)
			}
		}
	}
	return nil
}
