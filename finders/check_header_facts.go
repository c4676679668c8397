package finders

import (
	"bytes"
	"errors"
	"slices"

	"ccassay/internal/jseval"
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
	if err := in.describePlaceholder(d); err != nil {
		return HeaderFacts{}, err
	}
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
				names = append(names, fieldNames(string(text))...)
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

// describePlaceholder counts the cch placeholder in each part of the release.
func (in *Inspection) describePlaceholder(d *draft) error {
	p := in.code.Program
	count := func(parts [][]byte) (total int) {
		for _, part := range parts {
			total += bytes.Count(part, []byte(cchPlaceholder))
		}
		return total
	}
	if p.HasSource() {
		hits, err := in.code.Find(cchPlaceholder)
		if err != nil {
			return err
		}
		d.add(program.NumberFact("cch_in_program", len(hits)))
	}
	if p.Layout != program.Script {
		d.add(program.NumberFact("cch_in_bytecode", count(p.Bytes(program.RegionBytecode))), program.NumberFact("cch_in_runtime", count(p.Bytes(program.RegionRuntime))))
	}
	return nil
}
