package billing

import (
	"bytes"
	"slices"
	"strings"

	"ccassay/finders"
	"ccassay/finders/check"
	"ccassay/finders/query"
	"ccassay/internal/js/jseval"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

// Always is the condition of a field that has none.
const Always = "always"

// headerFields returns the billing header's fields in order.
func headerFields(b *query.Build) ([]check.HeaderField, finders.Unknown) {
	header, unknown := query.Shared(b, findBillingHeader)
	if unknown != "" || !header.template.Found() {
		return nil, unknown
	}
	common, unknown := header.template.Guards()
	if unknown != "" {
		return nil, unknown
	}
	return fieldsOf(header.template, common, true)
}

// fieldsOf reads the fields in a literal's text and, for the header's own template, behind its slots.
func fieldsOf(literal jsnav.Node, common []jsnav.Guard, followSlots bool) ([]check.HeaderField, finders.Unknown) {
	m := literal.Module
	texts, slots := []jsindex.Range{literal.Range}, []jsindex.Range(nil)
	if whole, _ := m.LiteralAt(literal.Start); whole.Kind == jsindex.Template {
		texts, slots = m.TemplateParts(whole)
	}
	own, unknown := literal.Guards()
	if unknown != "" {
		return nil, unknown
	}
	own = slices.DeleteFunc(own, func(g jsnav.Guard) bool { return slices.Contains(common, g) })
	var fields []check.HeaderField
	for i, text := range texts {
		for _, name := range fieldNames(string(m.Text(text))) {
			fields = append(fields, check.HeaderField{Name: name, When: describeGuards(own, slots, m)})
		}
		if !followSlots || i == len(slots) {
			continue
		}
		value := m.At(slots[i]).Resolve()
		for _, inner := range value.Module.LiteralsIn(value.Range) {
			if inner.Kind == jsindex.Regexp || !bytes.Contains(value.Module.Text(inner.Range()), []byte("=")) {
				continue
			}
			more, unknown := fieldsOf(value.Module.At(inner.Range()), common, false)
			if unknown != "" {
				return nil, unknown
			}
			fields = append(fields, more...)
		}
	}
	return fields, ""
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
			return slices.ContainsFunc(values, func(value jsindex.Range) bool { return name.SameVariable(m.At(value)) })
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
	if callee.HasString("firstParty") && callee.HasString("bedrock") {
		return "provider"
	}
	evaluator := source.Evaluator()
	if evaluator.Evaluate(call.Node) == jseval.Bool(true) && slices.ContainsFunc(evaluator.Read, func(r jseval.Reading) bool { return r.Name == "ANTHROPIC_BASE_URL" }) {
		return "defaultHost"
	}
	return "_"
}
