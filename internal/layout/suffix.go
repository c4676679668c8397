package layout

import (
	"ccassay/internal/suffix"
	doc "ccassay/reports/document"
)

// Suffix is the value alone, for use in a script.
func Suffix(computed suffix.Computed) doc.Document {
	return doc.Document{doc.Paragraph{doc.Quote(computed.Value)}}
}
