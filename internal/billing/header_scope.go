package billing

import (
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// cacheScopes follows "if (block.startsWith(prefix)) header = block" to each {text: header, cacheScope}.
func (h billingHeader) cacheScopes() (scopes []jsnav.Node, unknown finders.Unknown) {
	for _, prefix := range h.prefixes {
		tests := []jsnav.Node{prefix}
		if constant, ok := prefix.AssignedTo(); ok {
			tests, unknown = constant.References()
			if unknown != "" {
				return nil, unknown
			}
		}
		for _, test := range tests {
			branch := test.Around().Around().Statement()
			variable, ok := test.Module.At(test.Module.Next(branch.Start).Range).Definition()
			if !ok || variable.TopLevel || test.Module.Next(test.Module.Next(branch.Start).End).Text != "=" {
				continue
			}
			for _, use := range variable.Uses() {
				if scope := use.Around().Member("cacheScope"); use.IsValueOf("text") && scope.Found() {
					scopes = append(scopes, scope)
				}
			}
		}
	}
	return scopes, ""
}

func cacheScopeFact(b *query.Build, header billingHeader, finding *finders.Finding) finders.Fact {
	const name = "cache_scope"
	scopes, unknown := header.cacheScopes()
	if unknown != "" {
		return finders.UnknownFact(name, unknown)
	}
	if len(scopes) == 0 {
		if b.Search(query.BasisSource, []query.Pattern{query.Literal("cacheScope")}, 0)[0].Absent() {
			return finders.ListFact(name, nil)
		}
		return finders.UnknownFact(name, "the code that gives the header its scope was not found")
	}
	var values []string
	for _, scope := range scopes {
		value, ok := source.Evaluator().Evaluate(scope).Scalar()
		if !ok {
			return finders.UnknownFact(name, "it is decided at run time")
		}
		values = append(values, value)
	}
	finding.Cite(source.Cite(b, "gives the header its cache scope", scopes[0].Around()))
	return finders.ListFact(name, slices.Compact(slices.Sorted(slices.Values(values))))
}
