package old

import (
	"bytes"
	"errors"
	"slices"

	"ccassay/internal/js/jsindex"
	"ccassay/internal/js/jsnav"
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
