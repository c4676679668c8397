package old

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccassay/internal/js/jsnav"
)

// flagUsage matches what Commander takes as an option: -p, --print or --model <name>.
var flagUsage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-\w+,? )?--[a-z][\w-]*\w(, --[a-z][\w-]*\w)*( [<[][^ ]+[>\]])?$`)
})

func flagsKind() Kind {
	return Kind{
		Name:    "flags",
		About:   "command-line flags",
		anchor:  func(raw string) bool { return raw[0] == '-' },
		read:    readFlags,
		spot:    spotFlags,
		certain: func(usage string) bool { return strings.Contains(usage, " ") },
		caveat:  "Only a flag with a value or a short form is known to be declared; most of the rest are other programs', such as git's.",
	}
}

func spotFlags(text string) []string {
	if text[0] != '-' || !flagUsage().MatchString(text) {
		return nil
	}
	return longFlags(text)
}

func longFlags(usage string) []string {
	words := strings.FieldsFunc(usage, func(r rune) bool { return r == ' ' || r == ',' })
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "--") })
}

func readFlags(_ *Inventory, anchors []jsnav.Node, found *tally) error {
	for _, literal := range anchors {
		if description, ok := declaredOption(literal); ok {
			usage := literalValue(literal)
			for _, name := range longFlags(usage) {
				found.add(name, literal).note("usage", usage).note("description", textOf(description))
			}
		}
	}
	return nil
}

// declaredOption returns the description of the option whose usage is a literal.
func declaredOption(usage jsnav.Node) (description jsnav.Node, ok bool) {
	m := usage.Module
	pair, ok := m.Enclosing(usage.Start)
	if !ok || m.Source[pair.Open] != '(' {
		return jsnav.Node{}, false
	}
	position, callee := 0, m.Previous(int(pair.Open))
	switch callee.Text {
	case "option", "requiredOption", "helpOption", "createOption":
	case "version":
		position = 1
	default:
		if m.Previous(m.ChainStart(callee.End)).Text != "new" || len(spotFlags(literalValue(usage))) == 0 {
			return jsnav.Node{}, false
		}
	}
	call, _ := m.CallOf(pair)
	return call.Argument(position + 1), call.Argument(position) == usage
}
