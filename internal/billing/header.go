// Package billing reads how a release makes its billing header, and predicts that header for a conversation.
package billing

import (
	"bytes"
	"slices"

	"ccassay/finders"
	"ccassay/finders/query"
	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
	"ccassay/internal/source"
)

const (
	// HeaderName opens the billing block, which is the first block of the system prompt and no HTTP header.
	HeaderName = "x-anthropic-billing-header"
	// Placeholder is the cch field as the program spells it. An executable can replace it as it sends.
	Placeholder = "cch=00000"
)

// billingHeader is the code that spells the header. Its template is not found in a release that has none.
type billingHeader struct {
	template jsnav.Node
	builder  jsnav.Function
	// prefixes are the other literals that start like the header.
	prefixes []jsnav.Node
}

func findBillingHeader(b *query.Build) (billingHeader, finders.Unknown) {
	code, unknown := source.Of(b)
	if unknown != "" {
		return billingHeader{}, unknown
	}
	hits, unknown := code.Find(HeaderName)
	if unknown != "" {
		return billingHeader{}, unknown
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
		return header, ""
	}
	// The header could have another name, or be put together in another way.
	hits, unknown = code.Find("cc_version")
	if unknown == "" && len(hits) > 0 {
		unknown = "cc_version is mentioned, but the code that builds the header was not found"
	}
	return header, unknown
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
