package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"ccassay/finders/recording"
)

const (
	maxRuns, maxSteps, maxBlocks, maxTimes, maxFiles, maxServers = 8, 64, 64, 64, 64, 8

	maxNameBytes = 64
)

// Validate says what is wrong with a scenario, and where.
func (s *Scenario) Validate() error {
	if err := s.checkSize(); err != nil {
		return err
	}
	err := cmp.Or(
		validName("name", s.Name, ""),
		each("needs", s.Needs, func(program string) error { return validName("program", program, "._+") }),
		oneOf("driver", s.Driver, Print, SDK, Terminal),
		oneOf("provider", s.Provider, Providers()...),
		each("unpinned", s.Unpinned, func(choice string) error { return oneOf("choice", choice, ModelChoice, ToolSearchChoice) }),
		validEnvironment(slices.Collect(maps.Keys(s.Env))),
		validEnvironment(slices.Collect(maps.Keys(gjson.Get(string(s.Settings), "env").Map()))),
		validFiles(s.Files),
		within("mcp", len(s.Servers), 0, maxServers),
		each("mcp", slices.Sorted(maps.Keys(s.Servers)), func(name string) error { return validName("server", name, "_") }),
		within("runs", len(s.Runs), 1, maxRuns),
	)
	return cmp.Or(err, each("runs", s.Runs, s.validRun))
}

func (s *Scenario) validRun(run Run) error {
	return cmp.Or(
		oneOf("start", run.Start, New, Resume, Continue, Fork),
		oneOf("driver", run.Driver, Print, SDK, Terminal),
		validEnvironment(slices.Collect(maps.Keys(run.Env))),
		validFiles(run.Files),
		each("without", run.Without, s.hasServer),
		each("hold", run.Hold, s.hasServer),
		within("steps", len(run.Steps), 1, maxSteps),
		each("steps", run.Steps, s.validStep),
	)
}

func (s *Scenario) validStep(step Step) error {
	actions := count(step.Prompt != "", step.Write != nil, step.Connect != "", step.Interrupt, step.Kill, step.Mode != "", step.Model != "")
	awaited, argument := step.Awaited()
	_, badWitness := regexp.Compile(step.WitnessNew)
	switch {
	case actions > 1:
		return errors.New("a step does one of prompt, write, connect, interrupt, kill, mode and model")
	case actions == 0 && step.Await == "":
		return errors.New("the step neither does nor awaits anything")
	case step.Replies != nil && step.MainCue() == "":
		return errors.New("the replies need a cue, since no prompt gives one")
	case awaited == AwaitFile && !fs.ValidPath(argument):
		return errors.New("await: file needs the name of a file in the workspace")
	case awaited == AwaitMCP && s.hasServer(argument) != nil:
		return s.hasServer(argument)
	case step.Connect != "" && s.hasServer(step.Connect) != nil:
		return s.hasServer(step.Connect)
	case badWitness != nil:
		return fmt.Errorf("witness_new: %w", badWitness)
	}
	return cmp.Or(
		oneOf("await", awaited, AwaitTurn, AwaitNothing, AwaitReplies, AwaitFile, AwaitMCP),
		validFiles(step.Write),
		each("intended", slices.Concat(step.Intended, step.IntendedWithoutToolSearch), func(kind string) error {
			return oneOf("kind", recording.BreakKind(kind), recording.BreakKinds()...)
		}),
		each("replies", step.Replies, validReply),
		each("agents", step.Agents, func(agent Thread) error {
			if agent.Cue == "" {
				return errors.New("an agent needs a cue")
			}
			return each("replies", agent.Replies, validReply)
		}),
	)
}

func validReply(reply Reply) error {
	const lowestError, highestError = 400, 599
	switch {
	case count(reply.Block != Block{}, reply.Blocks != nil, reply.Load != nil, reply.Status != 0) != 1:
		return errors.New("a reply has one of say, think, redacted, call, blocks, load and status")
	case reply.Status != 0 && (reply.Status < lowestError || reply.Status > highestError):
		return errors.New("status must be an HTTP error, from 400 to 599")
	}
	return cmp.Or(oneOf("cut", reply.Cut, CutClose, CutError, CutStall), within("blocks", len(reply.Blocks), 0, maxBlocks), each("blocks", reply.Content(), validBlock))
}

func validBlock(block Block) error {
	if count(block.Say != nil, block.Think != nil, block.Redacted, block.Call != "") != 1 {
		return errors.New("a block has one of say, think, redacted and call")
	}
	return within("times", block.Times, 0, maxTimes)
}

func (s *Scenario) hasServer(name string) error {
	if _, declared := s.Servers[name]; !declared {
		return fmt.Errorf("mcp declares no server %q", name)
	}
	return nil
}

func validEnvironment(names []string) error {
	slices.Sort(names)
	for _, name := range names {
		switch {
		case !IsVariableName(name):
			return fmt.Errorf("env: %q cannot name a variable", name)
		case IsReserved(name):
			return fmt.Errorf("env: only the probe sets %s", name)
		case slices.ContainsFunc(Providers(), func(p Provider) bool { return p.Variable() == name }):
			return fmt.Errorf("env: write provider instead of %s", name)
		}
	}
	return nil
}

func validFiles(files map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if inside := strings.TrimPrefix(name, "~/"); !fs.ValidPath(inside) || inside == "." {
			return fmt.Errorf("%q is not a file inside the workspace or the home", name)
		}
	}
	return within("files", len(files), 0, maxFiles)
}

// validName keeps a name fit for a file, a check's ID and a command.
func validName(what, name, alsoAllowed string) error {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	if name == "" || len(name) > maxNameBytes || !strings.Contains(alphanumeric, name[:1]) || strings.Trim(name, alphanumeric+"-"+alsoAllowed) != "" {
		return fmt.Errorf("%s %q must be 1 to %d small letters, digits and dashes", what, name, maxNameBytes)
	}
	return nil
}

// oneOf lets the empty value through, which stands for the default.
func oneOf[Word ~string](key string, value Word, allowed ...Word) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s %q is not one of %v", key, value, allowed)
}

func within(key string, n, least, most int) error {
	if n < least || n > most {
		return fmt.Errorf("%s: there must be %d to %d, not %d", key, least, most, n)
	}
	return nil
}

// each validates the items of a list, and names the first that fails by its number from 1.
func each[Item any](key string, items []Item, validate func(Item) error) error {
	for i, item := range items {
		if err := validate(item); err != nil {
			return fmt.Errorf("%s, item %d: %w", key, i+1, err)
		}
	}
	return nil
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}
