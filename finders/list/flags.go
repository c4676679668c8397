package list

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccassay/finders"
	"ccassay/finders/query"
)

// flagUsage matches what Commander takes as an option: -p, --print or --model <name>.
var flagUsage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-\w+,? )?--[a-z][\w-]*\w(, --[a-z][\w-]*\w)*( [<[][^<>]+[>\]])?$`)
})

func flagsKind() Kind {
	return Kind{
		Name:    Flags,
		About:   "command-line flags",
		read:    readFlags,
		spot:    spotFlags,
		certain: func(usage string) bool { return strings.Contains(usage, " ") },
		caveat:  "Only a flag with a value or a short form is known to be declared; most of the rest are other programs', such as git's.",
	}
}

func spotFlags(text string) []string {
	if !strings.HasPrefix(text, "-") || !flagUsage().MatchString(text) {
		return nil
	}
	return longFlags(text)
}

func longFlags(usage string) []string {
	words := strings.FieldsFunc(usage, func(r rune) bool { return r == ' ' || r == ',' })
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "--") })
}

func readFlags(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	literals, unknown := code.Literals(func(text string) bool { return text[0] == '-' })
	for _, literal := range literals {
		if description, ok := declaredOption(literal); ok {
			usage := literal.Written()
			for _, name := range longFlags(usage) {
				found.add(name, literal.Location()).note("usage", usage).note("description", query.TextOf(description))
			}
		}
	}
	starts, unreadable := code.Mentions(entryCheckpoint)
	for _, literal := range literals {
		name := literal.Written()
		inEntry := slices.ContainsFunc(starts, func(start query.Value) bool {
			entry, ok := start.Enclosing()
			return ok && query.Inside(literal, entry)
		})
		if inEntry && slices.Equal(spotFlags(name), []string{name}) && found.entries[name] == nil {
			found.add(name, literal.Location()).note("usage", name)
		}
	}
	return cmp.Or(unknown, unreadable)
}

// entryCheckpoint is logged by the function that looks through the arguments before any option is declared.
const entryCheckpoint = "cli_entry"

// declaredOption returns the description of the option whose usage is a literal.
func declaredOption(usage query.Value) (description query.Value, ok bool) {
	call, position, passed := usage.PassedTo()
	switch call.Method {
	case "option", "requiredOption", "helpOption", "createOption":
		ok = position == 0
	case "version":
		ok = position == 1
	default:
		ok = call.New && position == 0 && spotFlags(usage.Written()) != nil
	}
	return call.Argument(position + 1), ok && passed
}
