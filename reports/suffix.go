package reports

import "ccassay/internal/suffix"

// Suffix is the value alone, for use in a script.
func Suffix(computed suffix.Computed) Document { return Document{Paragraph{Quote(computed.Value)}} }
