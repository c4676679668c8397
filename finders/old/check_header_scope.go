package old

import (
	"slices"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsnav"
)

// cacheScopes follows "if (block.startsWith(prefix)) header = block" to each {text: header, cacheScope}.
func (h billingHeader) cacheScopes() (scopes []jsnav.Node, err error) {
	for _, prefix := range h.prefixes {
		tests := []jsnav.Node{prefix}
		if constant, ok := constantFor(prefix); ok {
			if tests, err = constant.References(); err != nil {
				return nil, err
			}
		}
		for _, test := range tests {
			branch := around(around(test)).Statement()
			variable, ok := test.Module.At(test.Module.Next(branch.Start).Range).Definition()
			if !ok || variable.TopLevel || test.Module.Next(test.Module.Next(branch.Start).End).Text != "=" {
				continue
			}
			for _, use := range variable.Uses() {
				if scope := around(use).Member("cacheScope"); isValueOf(use, "text") && scope.Found() {
					scopes = append(scopes, scope)
				}
			}
		}
	}
	return scopes, nil
}

func (in *Inspection) cacheScopeFact(header billingHeader, d *draft) finders.Fact {
	const name = "cache_scope"
	scopes, err := header.cacheScopes()
	if err != nil {
		return finders.UnknownFact(name, err.Error())
	}
	if len(scopes) == 0 {
		if mentions, err := in.code.Find("cacheScope"); err == nil && len(mentions) == 0 {
			return finders.ListFact(name, nil)
		}
		return finders.UnknownFact(name, "the code that gives the header its scope was not found")
	}
	var values []string
	for _, scope := range scopes {
		value, ok := jseval.New().Evaluate(scope).Scalar()
		if !ok {
			return finders.UnknownFact(name, "it is decided at run time")
		}
		values = append(values, value)
	}
	d.cite("gives the header its cache scope", around(scopes[0]))
	return finders.ListFact(name, slices.Compact(slices.Sorted(slices.Values(values))))
}
