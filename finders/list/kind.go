// Package list lists what a release holds: its variables, gates, tools, prompts and more.
// Each kind has one rule, written against package query.
package list

import (
	"strings"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/choose"
)

// Kind is one of the things that a release can be asked to list.
type Kind struct {
	Name  string
	About string

	// read lists the kind from what the code does.
	read func(b *query.Build, code query.Code, found *tally) finders.Unknown
	// spot names the items in one string. It serves where there is no read, or the code cannot be read.
	spot func(text string) []string
	// certain, if set, tells the strings that can be nothing but an item from those that are only spelled like one.
	certain func(text string) bool
	// caveat says what spot cannot know.
	caveat string
	// whole replaces the fields above for a kind whose items are texts rather than names.
	whole func(b *query.Build) Listing
}

// The names of the kinds.
const (
	Env         = "env"
	Gates       = "gates"
	Events      = "events"
	Betas       = "betas"
	Models      = "models"
	Endpoints   = "endpoints"
	Commands    = "commands"
	Flags       = "flags"
	Hooks       = "hooks"
	Settings    = "settings"
	Tools       = "tools"
	Attachments = "attachments"
	Prompts     = "prompts"
	Strings     = "strings"
)

// Kinds returns every kind, in the order in which they are shown.
func Kinds() []Kind {
	return []Kind{
		envKind(), gatesKind(), eventsKind(), betasKind(), modelsKind(), endpointsKind(), commandsKind(),
		flagsKind(), hooksKind(), settingsKind(), toolsKind(), attachmentsKind(), promptsKind(), stringsKind(),
	}
}

// KindNames returns the name of every kind.
func KindNames() []string {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

// Select returns the kinds with those names, in the usual order, and all of them for none.
func Select(names ...string) ([]Kind, error) {
	return choose.Named("kind", Kinds(), KindNames(), names)
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
)

func consistsOf(text, characters string) bool {
	return text != "" && strings.TrimLeft(text, characters) == ""
}
