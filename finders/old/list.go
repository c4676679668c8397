package old

import (
	"strings"

	"ccassay/internal/js/jsnav"
)

// Kind is one of the things that a release can be asked to list.
type Kind struct {
	Name  string
	About string

	// anchor picks the literals that read starts from, by their text as it is written.
	anchor func(raw string) bool
	// read lists the kind from source. An error makes the list unknown.
	read func(in *Inventory, anchors []jsnav.Node, found *tally) error
	// spot names the items in one string of a build without source. It is nil where strings cannot tell.
	spot func(text string) []string
	// certain, if set, tells the strings that can be nothing but an item from those that are only spelled like one.
	certain func(text string) bool
	// caveat says what spot cannot know.
	caveat string
	// whole replaces the fields above for a kind whose items are texts rather than names.
	whole func(in *Inventory) (Listing, error)
}

// The kinds that diff treats in a way of their own.
const (
	KindStrings = "strings"
	KindPrompts = "prompts"
	KindEnv     = "env"
	KindGates   = "gates"
	KindEvents  = "events"
)

// Kinds returns every kind, in the order in which they are shown.
func Kinds() []Kind {
	return []Kind{
		envKind(),
		gatesKind(),
		eventsKind(),
		betasKind(),
		modelsKind(),
		endpointsKind(),
		commandsKind(),
		flagsKind(),
		hooksKind(),
		settingsKind(),
		toolsKind(),
		attachmentsKind(),
		promptsKind(),
		stringsKind(),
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

// SelectKinds returns the kinds with those names, in the usual order, and all of them for none.
func SelectKinds(names ...string) ([]Kind, error) {
	return selectNamed("kind", Kinds(), KindNames(), names)
}

// spelledKind is a kind whose rule is the same for a literal in source and a string in a table.
func spelledKind(name, about, caveat string, spot func(text string) []string) Kind {
	return Kind{
		Name: name, About: about, caveat: caveat, spot: spot,
		read: func(_ *Inventory, anchors []jsnav.Node, found *tally) error {
			for _, literal := range anchors {
				for _, name := range spot(literalValue(literal)) {
					found.add(name, literal)
				}
			}
			return nil
		},
	}
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
)

func consistsOf(text, characters string) bool {
	return text != "" && strings.TrimLeft(text, characters) == ""
}
