package old

import (
	"errors"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/internal/js/jseval"
	"ccassay/internal/parallel"
	"ccassay/internal/search"
)

const cchPlaceholder = "cch=00000"

// HeaderFacts describes a release's billing header, without a verdict.
type HeaderFacts struct {
	// Release is the release's version.
	Release  string `json:"release"`
	Platform string `json:"platform"`
	// Fields is empty where there is no header or the fact "fields" is unknown.
	Fields   finders.List[HeaderField]      `json:"fields"`
	Facts    finders.Facts                  `json:"facts"`
	Note     string                         `json:"note"`
	Evidence finders.List[finders.Evidence] `json:"evidence"`
}

// HeaderFacts fails only if the release's file cannot be read any more.
func (in *Inspection) HeaderFacts() (HeaderFacts, error) {
	p := in.code.Program
	d := &draft{release: p.Argument}
	placeholders, err := placeholderFacts(p) // first, as it needs no index and another core may be building that
	if err != nil {
		return HeaderFacts{}, err
	}
	fields, err := in.HeaderFields()
	if errors.Is(err, parallel.ErrFileChanged) {
		return HeaderFacts{}, err
	}
	if err != nil {
		for _, name := range []string{"fields", "cache_scope", "off_switches"} {
			d.add(finders.UnknownFact(name, err.Error()))
		}
	} else {
		in.describeHeader(fields, d)
	}
	if !p.HasSource() {
		in.describeFieldStrings(d)
	}
	in.describeRecipe(d)
	d.add(placeholders...)
	const note = "The bytes show where the cch placeholder occurs, but cannot show whether the runtime rewrites it before sending."
	return HeaderFacts{Release: p.Version, Platform: p.Platform, Fields: fields, Facts: d.Facts, Note: note, Evidence: d.Evidence}, nil
}

func (in *Inspection) describeHeader(fields []HeaderField, d *draft) {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	d.add(finders.ListFact("fields", names))
	header, _ := in.header()
	if !header.template.Found() {
		return
	}
	d.cite("builds the header", header.template)
	d.add(in.cacheScopeFact(header, d))

	// An ordinary caller leaves out the options that override a switch.
	ordinary := jseval.New()
	ordinary.OmitArguments = true
	switches := ordinary.Switches(header.template.Guards())
	d.add(finders.ListFact("off_switches", variableSettings(switches)))
	if len(switches) > 0 {
		d.add(finders.BoolFact("caller_can_override_off_switch", len(jseval.New().Switches(header.template.Guards())) < len(switches)))
		d.cite("turns the header off", calleeOrSelf(switches[0].Guard.Condition))
	}
	if gate := slices.IndexFunc(switches, func(s jseval.Switch) bool { return s.Kind == jseval.Gate }); gate >= 0 {
		d.add(finders.TextFact("gate", switches[gate].Name), gateDefaultFact("gate_default", switches[gate].Default))
	}
}

// describeFieldStrings lists what looks like a field among the strings of a build without source.
func (in *Inspection) describeFieldStrings(d *draft) {
	const longest = 80
	tables, err := in.code.Program.Tables()
	if err != nil {
		return
	}
	entries, err := entriesHolding(tables, " cc")
	if err != nil {
		d.add(finders.UnknownFact("field_names_in_strings", err.Error()))
		return
	}
	var names []string
	for _, entry := range entries {
		if len(entry.Text) <= longest {
			names = append(names, slices.DeleteFunc(fieldNames(strings.Clone(entry.Text)), func(name string) bool { return !strings.HasPrefix(name, "cc") })...)
		}
	}
	d.add(finders.ListFact("field_names_in_strings", slices.Compact(slices.Sorted(slices.Values(names)))))
}

func (in *Inspection) describeRecipe(d *draft) {
	hashing, err := in.hashing()
	switch recipe := hashing.Recipe; {
	case err != nil:
		d.add(finders.UnknownFact("salt", err.Error()), finders.UnknownFact("indices", err.Error()))
	case hashing.Inferred:
		d.add(finders.TextFact("salt", recipe.Salt), finders.NumbersFact("indices", recipe.Indices), finders.BoolFact("recipe_inferred", true))
	case recipe != nil:
		d.add(finders.TextFact("salt", recipe.Salt), finders.NumbersFact("indices", recipe.Indices),
			finders.TextFact("fallback", recipe.Fallback), finders.NumberFact("digest_length", recipe.Length))
	}
}

// placeholderFacts counts the cch placeholder in each part of the release.
func placeholderFacts(p *finders.Program) (facts finders.Facts, err error) {
	placeholder, only := &MarkerSet{Markers: []Marker{{Text: cchPlaceholder}}, regexes: make([]*search.Regex, 1)}, []int{0}
	for _, part := range []struct {
		name    string
		applies bool
		count   func() ([]Count, error)
	}{
		{"cch_in_program", p.HasSource(), func() ([]Count, error) { return placeholder.countIn(sourceOf(p), only) }},
		{"cch_in_strings", !p.HasSource(), func() ([]Count, error) { return placeholder.countInTables(p, only) }},
		{"cch_in_bytecode", p.HasSource() && p.Layout != finders.Script, func() ([]Count, error) {
			return placeholder.countIn(rawBytes(p, BasisFile, p.Bytes(finders.RegionBytecode)), only)
		}},
		{"cch_in_runtime", p.Layout != finders.Script, func() ([]Count, error) {
			return placeholder.countIn(rawBytes(p, BasisRuntime, p.Bytes(finders.RegionRuntime)), only)
		}},
	} {
		if !part.applies {
			continue
		}
		switch counts, err := part.count(); {
		case err != nil:
			return nil, err
		case counts[0].Number == nil:
			facts = append(facts, finders.UnknownFact(part.name, counts[0].Reason))
		default:
			facts = append(facts, finders.NumberFact(part.name, *counts[0].Number))
		}
	}
	return facts, nil
}
