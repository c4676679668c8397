package old

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"ccassay/internal/js/jsnav"
)

// modelID matches claude-opus-4-1, claude-3-5-haiku and claude-2.1, each with an optional date.
var modelID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^claude-([a-z]+-\d([-.]\d{1,2})?|\d(-\d)?-[a-z]+|\d\.\d)(-20\d{6}|-latest|-100k)?$`)
})

func modelsKind() Kind {
	return Kind{
		Name:   "models",
		About:  "model IDs",
		anchor: isModelID,
		caveat: "It does not show which models are in the catalogue.",
		spot: func(text string) []string {
			if isModelID(text) {
				return []string{text}
			}
			return nil
		},
		read: func(_ *Inventory, anchors []jsnav.Node, found *tally) error {
			catalogued := map[string]string{}
			for _, literal := range anchors {
				found.add(literalValue(literal), literal)
				if isValueOf(literal, "firstParty") || isValueOf(literal, "first_party") {
					catalogued[literalValue(literal)] = "catalogue"
				}
			}
			for name, model := range found.entries {
				model.note("role", cmp.Or(catalogued[name], "mentioned"))
			}
			return nil
		},
	}
}

func isModelID(text string) bool {
	return strings.HasPrefix(text, "claude-") && modelID().MatchString(text)
}
