package finders

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"ccassay/internal/jseval"
	"ccassay/internal/jsindex"
	"ccassay/internal/jsnav"
	"ccassay/internal/program"
)

const headerPrefix = "x-anthropic-billing-header"

// billingHeader is the code that spells the header. Its template is not found in a release that has none.
type billingHeader struct {
	template jsnav.Node
	builder  jsnav.Function
	// prefixes are the other literals that start like the header.
	prefixes []jsnav.Node
}

func (in *Inspection) findBillingHeader() (billingHeader, error) {
	hits, err := in.code.Find(headerPrefix)
	if err != nil {
		return billingHeader{}, err
	}
	var header billingHeader
	for _, hit := range hits {
		literal := hit.Literal()
		if builder, ok := hit.Enclosing(); ok && literal.Start == hit.Start-1 && bytes.Contains(literal.Bytes(), []byte("cc_version=${")) {
			header.template, header.builder = literal, builder
		} else if literal.Start == hit.Start-1 {
			header.prefixes = append(header.prefixes, literal)
		}
	}
	if header.template.Found() {
		return header, nil
	}
	// The header could have another name, or be put together in another way.
	if hits, err = in.code.Find("cc_version"); err == nil && len(hits) > 0 {
		err = errors.New("cc_version is mentioned, but the code that builds the header was not found")
	}
	return header, err
}

// suffix returns the code for what follows the version in cc_version.
func (h billingHeader) suffix() jsnav.Node {
	value := h.template
	for _, before := range []string{"cc_version=", "."} {
		m := value.Module
		template, ok := m.LiteralAt(value.Start)
		if !ok || template.Kind != jsindex.Template {
			return jsnav.Node{}
		}
		texts, slots := m.TemplateParts(template)
		i := slices.IndexFunc(texts[:len(slots)], func(text jsindex.Range) bool { return bytes.HasSuffix(m.Text(text), []byte(before)) })
		switch {
		case i < 0:
			return jsnav.Node{}
		case i+1 < len(slots) && string(m.Text(texts[i+1])) == ".":
			return m.At(slots[i+1])
		}
		value = m.At(slots[i]).Resolve()
	}
	return value
}

// HeaderField is one name=value of the billing header.
type HeaderField struct {
	Name string `json:"name"`
	// When is "always", or the condition in JavaScript with minified names replaced.
	When string `json:"when"`
}

// Always is the condition of a field that has none.
const Always = "always"

// HeaderFields returns the billing header's fields in order. The error says why they are unknown.
func (in *Inspection) HeaderFields() ([]HeaderField, error) {
	if !in.code.Program.HasSource() {
		return nil, errors.New("the build has no source")
	}
	header, err := in.header()
	if err != nil || !header.template.Found() {
		return nil, err
	}
	common := map[jsnav.Guard]bool{}
	for _, guard := range header.template.Guards() {
		common[guard] = true
	}
	return fieldsOf(header.template, common, true), nil
}

// fieldsOf reads the fields in a literal's text and, for the header's own template, behind its slots.
func fieldsOf(literal jsnav.Node, common map[jsnav.Guard]bool, followSlots bool) []HeaderField {
	m := literal.Module
	texts, slots := []jsindex.Range{literal.Range}, []jsindex.Range(nil)
	if whole, _ := m.LiteralAt(literal.Start); whole.Kind == jsindex.Template {
		texts, slots = m.TemplateParts(whole)
	}
	own := slices.DeleteFunc(literal.Guards(), func(g jsnav.Guard) bool { return common[g] })
	var fields []HeaderField
	for i, text := range texts {
		for _, name := range fieldNames(string(m.Text(text))) {
			fields = append(fields, HeaderField{name, describeGuards(own, slots, m)})
		}
		if !followSlots || i == len(slots) {
			continue
		}
		value := m.At(slots[i]).Resolve()
		for _, inner := range value.Module.LiteralsIn(value.Range) {
			if inner.Kind != jsindex.Regexp {
				fields = append(fields, fieldsOf(value.Module.At(inner.Range()), common, false)...)
			}
		}
	}
	return fields
}

// fieldNames returns each name in " name=".
func fieldNames(text string) []string {
	var names []string
	for _, word := range strings.Split(text, " ")[1:] {
		if name, _, ok := strings.Cut(word, "="); ok && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
			names = append(names, name)
		}
	}
	return names
}

func describeGuards(guards []jsnav.Guard, values []jsindex.Range, m *jsnav.Module) string {
	if len(guards) == 0 {
		return Always
	}
	var conditions []string
	for _, guard := range guards {
		condition := describeCondition(guard.Condition, func(name jsnav.Node) bool {
			return slices.ContainsFunc(values, func(value jsindex.Range) bool { return sameVariable(name, m.At(value)) })
		}, 0)
		if !guard.Wanted {
			condition = "!(" + condition + ")"
		}
		conditions = append(conditions, condition)
	}
	return strings.Join(conditions, " && ")
}

// describeCondition spells code so that it reads the same in every build. The
// field's own value is "value", a local condition is written out, and any other
// minified name is "provider", "defaultHost" or "_".
func describeCondition(code jsnav.Node, isValue func(jsnav.Node) bool, depth int) string {
	const deepest = 2
	m := code.Module
	var text strings.Builder
	for token := m.Next(code.Start); token.Start < code.End; token = m.Next(token.End) {
		name := m.At(token.Range)
		d, defined := name.Definition()
		held := d.Held()
		switch {
		case token.Text == "&&" || token.Text == "||":
			text.WriteString(" " + token.Text + " ")
		case token.Text == "void" || token.Text == "typeof" || token.Text == "new":
			text.WriteString(token.Text + " ")
		case token.Text == "in" || token.Text == "instanceof":
			text.WriteString(" " + token.Text + " ")
		case !defined || m.IsProperty(token.Start):
			text.WriteString(token.Text)
		case isValue(name):
			text.WriteString("value")
		case depth < deepest && !d.TopLevel && bytes.Contains(held.Bytes(), []byte("==")) && len(held.Find("?")) == len(held.Find("?.")):
			text.WriteString("(" + describeCondition(held, isValue, depth+1) + ")")
		default:
			text.WriteString(roleOf(name))
		}
	}
	return text.String()
}

// roleOf recognises the two functions that most conditions ask.
func roleOf(name jsnav.Node) string {
	if call, ok := name.Called(); ok && len(call.Arguments) == 0 {
		name = call.Node
	}
	call, _ := name.Resolve().Call()
	callee, ok := call.Callee.Function()
	if !ok || len(call.Arguments) > 0 {
		return "_"
	}
	if hasString(callee.Node, "firstParty") && hasString(callee.Node, "bedrock") {
		return "provider"
	}
	evaluator := jseval.New()
	if evaluator.Evaluate(call.Node) == jseval.Bool(true) && slices.ContainsFunc(evaluator.Read, func(r jseval.Reading) bool { return r.Name == "ANTHROPIC_BASE_URL" }) {
		return "defaultHost"
	}
	return "_"
}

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

func (in *Inspection) cacheScopeFact(header billingHeader, d *draft) program.Fact {
	const name = "cache_scope"
	scopes, err := header.cacheScopes()
	if err != nil {
		return program.UnknownFact(name, err.Error())
	}
	if len(scopes) == 0 {
		if mentions, err := in.code.Find("cacheScope"); err == nil && len(mentions) == 0 {
			return program.ListFact(name, nil)
		}
		return program.UnknownFact(name, "the code that gives the header its scope was not found")
	}
	var values []string
	for _, scope := range scopes {
		value, ok := jseval.New().Evaluate(scope).Scalar()
		if !ok {
			return program.UnknownFact(name, "it is decided at run time")
		}
		values = append(values, value)
	}
	d.cite("gives the header its cache scope", around(scopes[0]))
	return program.ListFact(name, slices.Compact(slices.Sorted(slices.Values(values))))
}
