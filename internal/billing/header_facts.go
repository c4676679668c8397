package billing

import (
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/source"
)

// Describe gives the facts of a release's billing header, without counting the placeholder.
func Describe(b *query.Build) check.Header {
	var found finders.Finding
	fields, unknown := headerFields(b)
	if unknown == "" {
		describeHeader(b, fields, &found)
	} else {
		for _, name := range []string{"fields", "cache_scope", "off_switches"} {
			found.Add(finders.UnknownFact(name, unknown))
		}
	}
	if b.Basis() == query.BasisStrings {
		found.Add(fieldsInStrings(b))
	}
	found.Add(recipeFacts(b)...)
	const note = "The bytes show where the cch placeholder occurs, but cannot show whether the runtime rewrites it before sending."
	return check.Header{Release: b.Version, Platform: b.Platform, Fields: fields, Facts: found.Facts, Note: note, Evidence: found.Evidence}
}

func describeHeader(b *query.Build, fields []check.HeaderField, found *finders.Finding) {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	found.Add(finders.ListFact("fields", names))
	header, _ := query.Shared(b, findBillingHeader)
	if !header.template.Found() {
		return
	}
	found.Cite(source.Cite(b, "builds the header", header.template))
	found.Add(cacheScopeFact(b, header, found))
	// An ordinary caller leaves out the options that override a switch.
	ordinary := source.Evaluator()
	ordinary.OmitArguments = true
	guards, _ := header.template.Guards() // the fields could not have been read without them
	switches := ordinary.Switches(guards)
	found.Add(source.OffSwitches(switches))
	if len(switches) > 0 {
		found.Add(finders.BoolFact("caller_can_override_off_switch", len(source.Evaluator().Switches(guards)) < len(switches)))
		found.Cite(source.Cite(b, "turns the header off", source.CalleeOrSelf(switches[0].Guard.Condition)))
	}
	gate, _ := source.GateFacts(switches)
	found.Add(gate...)
}

// fieldsInStrings lists what looks like a field among the strings of a build without source.
func fieldsInStrings(b *query.Build) finders.Fact {
	const name, longest = "field_names_in_strings", 80
	matches := b.Search(query.BasisStrings, []query.Pattern{query.Literal(" cc")}, query.KeepAll)[0]
	if matches.Unknown != "" {
		return finders.UnknownFact(name, matches.Unknown)
	}
	var names []string
	for _, match := range matches.First {
		if len(match.In) <= longest {
			names = append(names, slices.DeleteFunc(fieldNames(string(match.In)), func(name string) bool { return !strings.HasPrefix(name, "cc") })...)
		}
	}
	return finders.ListFact(name, slices.Compact(slices.Sorted(slices.Values(names))))
}

func recipeFacts(b *query.Build) finders.Facts {
	hashing, unknown := HashingOf(b)
	recipe := hashing.Recipe
	if unknown != "" {
		return finders.Facts{finders.UnknownFact("salt", unknown), finders.UnknownFact("indices", unknown)}
	}
	if recipe == nil {
		return nil
	}
	facts := finders.Facts{finders.TextFact("salt", recipe.Salt), finders.NumbersFact("indices", recipe.Indices)}
	if hashing.Inferred {
		return append(facts, finders.BoolFact("recipe_inferred", true))
	}
	return append(facts, finders.TextFact("fallback", recipe.Fallback), finders.NumberFact("digest_length", recipe.Length))
}

// DescribeWithPlaceholders is Describe with a count of the cch placeholder in each part of the release, which takes a pass over most of the file.
func DescribeWithPlaceholders(b *query.Build) check.Header {
	parts := []query.Basis{b.Basis()}
	if b.Layout == finders.Bundle || b.Layout == finders.Chunks {
		parts = append(parts, query.BasisBytecode)
	}
	if b.Layout != finders.Script {
		parts = append(parts, query.BasisRuntime)
	}
	// These come first, as they need no index and another core may be building that.
	var counts finders.Facts
	for _, part := range parts {
		name := "cch_in_" + string(part)
		if part == query.BasisSource {
			name = "cch_in_program"
		}
		matches := b.Search(part, []query.Pattern{query.Literal(Placeholder)}, 0)[0]
		if matches.Absent() && part == query.BasisStrings {
			matches.Unknown = b.Incomplete()
		}
		if matches.Unknown == "" {
			counts = append(counts, finders.NumberFact(name, matches.Count))
		} else {
			counts = append(counts, finders.UnknownFact(name, matches.Unknown))
		}
	}
	header := Describe(b)
	header.Facts = append(header.Facts, counts...)
	return header
}
