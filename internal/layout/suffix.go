package layout

import (
	"ccassay/internal/billing"
	doc "ccassay/reports/document"
)

// Suffix is the value alone, for use in a script.
func Suffix(computed billing.Suffix) doc.Document {
	return doc.Document{doc.Paragraph{doc.Quote(computed.Value)}}
}
