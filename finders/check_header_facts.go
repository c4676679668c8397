package finders

import (
	"errors"
	"slices"
	"strings"

	"ccassay/internal/jseval"
	"ccassay/internal/jsnav"
	"ccassay/internal/parallel"
	"ccassay/internal/program"
)

const cchPlaceholder = "cch=00000"

// HeaderFacts describes a release's billing header, without a verdict.
type HeaderFacts struct {
	// Release is the release's version.
	Release  string `json:"release"`
	Platform string `json:"platform"`
	// Fields is empty where there is no header or the fact "fields" is unknown.
	Fields   program.List[HeaderField]      `json:"fields"`
	Facts    program.Facts                  `json:"facts"`
	Note     string                         `json:"note"`
	Evidence program.List[program.Evidence] `json:"evidence"`
}

// HeaderFacts fails only if the release's file cannot be read any more.
func (in *Inspection) HeaderFacts() (HeaderFacts, error) {
	p := in.code.Program
	d := &draft{release: p.Argument}
	placeholders := placeholderFacts(p) // first, as it needs no index and another core may be building that
	fields, err := in.HeaderFields()
	if errors.Is(err, parallel.ErrFileChanged) {
		return HeaderFacts{}, err
	}
	if err != nil {
		for _, name := range []string{"fields", "cache_scope", "off_switches"} {
			d.add(program.UnknownFact(name, err.Error()))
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
	d.add(program.ListFact("fields", names))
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
	d.add(program.ListFact("off_switches", variableSettings(switches)))
	if len(switches) > 0 {
		d.add(program.BoolFact("caller_can_override_off_switch", len(jseval.New().Switches(header.template.Guards())) < len(switches)))
		d.cite("turns the header off", calleeOrSelf(switches[0].Guard.Condition))
	}
	if gate := slices.IndexFunc(switches, func(s jseval.Switch) bool { return s.Kind == jseval.Gate }); gate >= 0 {
		d.add(program.TextFact("gate", switches[gate].Name), gateDefaultFact("gate_default", switches[gate].Default))
	}
}

// describeFieldStrings lists what looks like a field among the strings of a build without source.
func (in *Inspection) describeFieldStrings(d *draft) {
	const longest = 80
	tables, err := in.code.Program.Tables()
	if err != nil {
		return
	}
	var names []string
	for _, list := range tables.Lists {
		for _, i := range spansHolding(list, " cc") {
			if text := list.Text(i); len(text) <= longest {
				names = append(names, slices.DeleteFunc(fieldNames(string(text)), func(name string) bool { return !strings.HasPrefix(name, "cc") })...)
			}
		}
	}
	d.add(program.ListFact("field_names_in_strings", slices.Compact(slices.Sorted(slices.Values(names)))))
}

func (in *Inspection) describeRecipe(d *draft) {
	hashing, err := in.hashing()
	switch recipe := hashing.Recipe; {
	case err != nil:
		d.add(program.UnknownFact("salt", err.Error()), program.UnknownFact("indices", err.Error()))
	case hashing.Inferred:
		d.add(program.TextFact("salt", recipe.Salt), program.NumbersFact("indices", recipe.Indices), program.BoolFact("recipe_inferred", true))
	case recipe != nil:
		d.add(program.TextFact("salt", recipe.Salt), program.NumbersFact("indices", recipe.Indices),
			program.TextFact("fallback", recipe.Fallback), program.NumberFact("digest_length", recipe.Length))
	}
}

// placeholderFacts counts the cch placeholder in each part of the release.
func placeholderFacts(p *program.Program) program.Facts {
	count := func(name string, parts ...[]byte) program.Fact {
		total := 0
		for _, part := range parts {
			total += len(jsnav.Occurrences(part, cchPlaceholder))
		}
		return program.NumberFact(name, total)
	}
	if !p.HasSource() {
		return program.Facts{placeholderInStrings(p), count("cch_in_runtime", p.Bytes(program.RegionRuntime)...)}
	}
	sources := make([][]byte, len(p.Modules))
	for i, module := range p.Modules {
		sources[i] = module.Source
	}
	facts := program.Facts{count("cch_in_program", sources...)}
	if p.Layout == program.Script {
		return facts
	}
	return append(facts, count("cch_in_bytecode", p.Bytes(program.RegionBytecode)...), count("cch_in_runtime", p.Bytes(program.RegionRuntime)...))
}

// placeholderInStrings has a name of its own, because strings and source are not counted alike.
func placeholderInStrings(p *program.Program) program.Fact {
	const name = "cch_in_strings"
	tables, err := p.Tables()
	if err != nil {
		return program.UnknownFact(name, err.Error())
	}
	distinct := map[string]bool{}
	for _, list := range tables.Lists {
		for _, i := range spansHolding(list, cchPlaceholder) {
			distinct[string(list.Text(i))] = true
		}
	}
	if len(distinct) == 0 {
		return program.UnknownFact(name, "no string holds it whole, but it can be put together at run time")
	}
	return program.NumberFact(name, len(distinct))
}
