package list

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"ccassay/finders"
	"ccassay/finders/query"
)

// modelID matches claude-opus-4-1, claude-3-5-haiku and claude-2.1, each with an optional date.
var modelID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^claude-([a-z]+-\d([-.]\d{1,2})?|\d(-\d)?-[a-z]+|\d\.\d)(-20\d{6}|-latest|-100k)?$`)
})

func modelsKind() Kind {
	return Kind{
		Name:   Models,
		About:  "model IDs",
		read:   readModels,
		caveat: "It does not show which models are in the catalogue.",
		spot: func(text string) []string {
			if isModelID(text) {
				return []string{text}
			}
			return nil
		},
	}
}

func isModelID(text string) bool {
	return strings.HasPrefix(text, "claude-") && modelID().MatchString(text)
}

func readModels(_ *query.Build, code query.Code, found *tally) finders.Unknown {
	literals, unknown := code.Literals(isModelID)
	catalogued := map[string]string{}
	for _, literal := range literals {
		found.add(literal.Written(), literal.Location())
		if _, key, stored := literal.StoredIn(); stored && (key == "firstParty" || key == "first_party") {
			catalogued[literal.Written()] = "catalogue"
		}
	}
	for name, model := range found.entries {
		model.note("role", cmp.Or(catalogued[name], "mentioned"))
	}
	return unknown
}
