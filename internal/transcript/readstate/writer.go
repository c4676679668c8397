package readstate

import (
	"bytes"

	"ccassay/internal/transcript/rows"
)

// Writer gathers what a transcript shows of the release that wrote its last rows.
//
// No release with the fault saves attachments, apart from the output of hooks,
// or records its requests. So either kind of row clears the release that wrote
// it. Nothing in a transcript shows that a release has the fault.
type Writer struct {
	// Version serves only to tell where another release takes over.
	Version []byte
	Cleared bool
}

// Add takes every row of a file.
func (w *Writer) Add(r *rows.Row) {
	if len(r.Version) > 0 && !bytes.Equal(r.Version, w.Version) {
		*w = Writer{Version: bytes.Clone(r.Version)}
	}
	if r.Kind == rows.APIRequest || len(r.Attachment) > 0 && !bytes.HasPrefix(r.Attachment, []byte("hook_")) {
		w.Cleared = true
	}
}
